package shell

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// Makefile is the rules of a makefile, with its plain variables expanded.
type Makefile struct {
	// Default is the first target.
	Default  string
	Rules    map[string]*Rule
	Includes []string
}

// Rule is what one target needs and runs.
type Rule struct {
	Needs  []string
	Recipe []Step
}

// Step is one line of a recipe.
type Step struct {
	Line string
	// Ignored is true for a line that starts with "-".
	Ignored    bool
	Start, End int
}

// IsMakefile reports whether make, or just, reads a file of this name.
func IsMakefile(file string) bool {
	name := strings.ToLower(path.Base(file))
	return name == "makefile" || name == "gnumakefile" || name == "justfile" || path.Ext(name) == ".mk"
}

var (
	makeAssignment = lazyregexp.New(`^(?:export\s+|override\s+)?([\w.]+)\s*([:?+]*)=\s*(.*)`)
	makeReference  = lazyregexp.New(`\$\$|\$[({]\w+[)}]`)
	asShell        = strings.NewReplacer("(", "{", ")", "}", "$$", "$")
	makeInclude    = lazyregexp.New(`^[-s]?include\s+(.*)`)
)

// maxTargets bounds the targets of one rule, each of which gets a copy of its recipe.
const maxTargets = 64

// ParseMakefile reads what it understands of a makefile, and skips the rest. Asking make would run its $(shell).
func ParseMakefile(source string) Makefile {
	file := Makefile{Rules: map[string]*Rule{}}
	variables := map[string]string{"MAKE": "make"}
	expand := func(text string) string {
		return makeReference.ReplaceAllStringFunc(text, func(reference string) string {
			if value, known := variables[strings.Trim(reference, "$(){}")]; known && len(value) < maxValue {
				return value
			}
			return asShell.Replace(reference)
		})
	}
	var current []*Rule
	end := 0
	// Joining continued lines keeps their length, and so the offsets.
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", "   ", "\\\n", "  ").Replace(source)) {
		start, text := end, strings.TrimSpace(line)
		end += len(line)
		targets, needs, isRule := strings.Cut(text, ":")
		if text == "" || text[0] == '#' {
			continue
		}
		if line[0] == '\t' || line[0] == ' ' && current != nil {
			command := strings.TrimLeft(text, "@+-")
			for _, rule := range current {
				rule.Recipe = append(rule.Recipe, Step{expand(command), strings.Contains(text[:len(text)-len(command)], "-"), start, end})
			}
		} else if match := makeAssignment.FindStringSubmatch(text); match != nil {
			value := expand(match[3])
			if earlier := variables[match[1]]; match[2] == "+" {
				value = earlier[:min(len(earlier), maxValue)] + " " + value
			}
			variables[match[1]] = value
		} else if match := makeInclude.FindStringSubmatch(text); match != nil {
			file.Includes = append(file.Includes, strings.Fields(expand(match[1]))...)
		} else if isRule {
			needs, _, _ = strings.Cut(needs, "#")
			needs, inline, _ := strings.Cut(needs, ";")
			current = file.declare(strings.Fields(expand(targets)), strings.Fields(expand(needs)), Step{Line: expand(inline), Start: start, End: end})
		}
	}
	return file
}

func (m *Makefile) declare(targets, needs []string, inline Step) []*Rule {
	var rules []*Rule
	for _, target := range targets[:min(len(targets), maxTargets)] {
		if m.Rules[target] == nil {
			m.Rules[target] = &Rule{}
		}
		if m.Default == "" && target[0] != '.' {
			m.Default = target
		}
		rule := m.Rules[target]
		if rule.Needs = append(rule.Needs, needs...); inline.Line != "" {
			rule.Recipe = append(rule.Recipe, inline)
		}
		rules = append(rules, rule)
	}
	return rules
}

// Reached lists the targets with a rule that making some targets leads to, prerequisites first.
func (m Makefile) Reached(targets ...string) []string {
	var reached []string
	seen := map[string]bool{}
	var visit func(string)
	visit = func(target string) {
		if rule := m.Rules[target]; rule != nil && !seen[target] {
			seen[target] = true
			for _, need := range rule.Needs {
				visit(need)
			}
			reached = append(reached, target)
		}
	}
	for _, target := range targets {
		visit(target)
	}
	return reached
}

// Steps lists what making the targets runs, in order.
func (m Makefile) Steps(targets ...string) []Step {
	var steps []Step
	for _, target := range m.Reached(targets...) {
		steps = append(steps, m.Rules[target].Recipe...)
	}
	return steps
}

// IsPhony reports whether a target is made even if a file has its name.
func (m Makefile) IsPhony(target string) bool {
	phony := m.Rules[".PHONY"]
	return phony != nil && slices.Contains(phony.Needs, target)
}
