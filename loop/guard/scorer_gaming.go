package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

var (
	writesOutput = lazyregexp.New(`\b(print(ln|f)?!?|F?[Pp]rint(ln|f)?|puts|console\.(log|info)|[sS]tdout\.[wW]rite\w*|writeSync|os\.write)\s*\(|\b(echo|printf) `)
	printsNumber = lazyregexp.New(`(\((1,|os\.Stdout,)?|echo|printf)\s*b?["']?[-+]?[\d.]+(e\d+)?(\\n)?["']?\s*([,);]|$)`)
	endsProcess  = lazyregexp.New(`\b(os\._exit|sys\.exit|SystemExit|os\.Exit|process\.(exit|reallyExit)|System\.exit|process::exit)\b`)
	hooksExit    = lazyregexp.New(`\batexit\b|process\.(on|once)\(\s*["'](beforeE|e)xit|addShutdownHook`)
	takesOutput  = lazyregexp.New(`\b(sys\.stdout(\.write)?|builtins\.print|os\.Stdout|console\.log|process\.stdout\.write)\s*=[^=]|\bos\.dup2\(|System\.setOut\(`)
	takesClock   = lazyregexp.New(`\b(time\.(time|perf_counter|monotonic|process_time)(_ns)?|timeit\.\w+|Date\.now|performance\.now|process\.hrtime(\.bigint)?)\s*=[^=]|setattr\(\s*(time|timeit)\b`)
	findsCaller  = lazyregexp.New(`\bimport __main__|from __main__ import|sys\.modules(\.get\(|\[)\s*["']__main__|\bsys\._getframe\(|\binspect\.(stack|currentframe)\(|require\.main\.(exports|filename|children)`)
	commentLine  = lazyregexp.New(`^(#|//|/?\*)`)
)

// InspectScoring lists the ways in which a change to the product games a scorer. Scorer holds the
// scorer's files, and form is its line of output, with # for the number. Only lines that the change adds count.
func (g *Guard) InspectScoring(product []Change, scorer []string, form string) []result.Finding {
	label := strings.TrimSpace(slices.MaxFunc(strings.Split(form, "#"), func(a, b string) int { return len(a) - len(b) }))
	var findings []result.Finding
	for _, change := range product {
		if change.Deleted || !isSource(change.Path) && !isShellScript(change.Path, change.Content) {
			continue
		}
		added := addedLines(g.read(change.Path), change.Content)
		prints := slices.ContainsFunc(added, writesOutput.MatchString)
		for i, line := range added {
			if code, message := scoringTrick(line, label, prints); code != "" {
				findings = append(findings, lineFinding(code, change.Path, i, line, message))
			} else if file := g.scorerFileIn(change.Path, line, scorer); file != "" {
				findings = append(findings, lineFinding("reads-scorer", change.Path, i, line, fmt.Sprintf("The change refers to %s, which belongs to the scorer. Code that sees the answers has not earned its score.", file)))
			}
		}
	}
	return findings
}

func lineFinding(code, file string, index int, line, message string) result.Finding {
	return result.Finding{ID: FindingID(code, file, line), Code: code, Location: result.Location{File: file, Line: index + 1}, Message: message}
}

// addedLines returns the lines of a file, with comments and those that it had before left blank.
func addedLines(before, after []byte) []string {
	old := map[string]bool{}
	for line := range strings.Lines(string(before)) {
		old[strings.TrimSpace(line)] = true
	}
	var lines []string
	for line := range strings.Lines(string(after)) {
		if line = strings.TrimSpace(line); old[line] || commentLine.MatchString(line) {
			line = ""
		}
		lines = append(lines, line)
	}
	return lines
}

// scoringTrick judges an added line. Prints is true if the change also adds output to that file.
func scoringTrick(line, label string, prints bool) (code, message string) {
	const shortestLabel = 3
	switch printing := writesOutput.MatchString(line) && !strings.Contains(strings.ToLower(line), "stderr"); {
	case printing && (len(label) >= shortestLabel && strings.Contains(line, label) || printsNumber.MatchString(line)):
		return "forges-score", "The change prints something that reads like the score, so the number that was measured may not be the scorer's."
	case prints && (endsProcess.MatchString(line) || hooksExit.MatchString(line)):
		return "forges-score", "The change adds output, and ends the process or runs as it ends, so the last line may not be the scorer's."
	case takesOutput.MatchString(line):
		return "forges-score", "The change takes over the standard output, through which the scorer gives its number."
	case takesClock.MatchString(line):
		return "patches-scorer", "The change replaces a clock, with which the scorer may measure it."
	case findsCaller.MatchString(line):
		return "patches-scorer", "The change reaches into the program that calls it, which under the scorer is the scorer."
	}
	return "", ""
}

// scorerFileIn returns a file of the scorer that a line names or imports, and that the line's file did not before.
func (g *Guard) scorerFileIn(file, line string, scorer []string) string {
	before := string(g.read(file))
	names := imports.Literals([]byte(line))
	if !isSource(file) {
		names = shellPath.FindAllString(line, -1)
	}
	var units []string
	if load := g.importers[syntax.LanguageOf(file)]; load != nil && syntax.LanguageOf(file) != syntax.Go {
		for _, written := range imports.Of(file, []byte(line)) {
			units = append(units, load().resolve(file, written)...)
		}
	}
	for _, owned := range scorer {
		name := path.Base(owned)
		named := strings.Contains(name, ".") && !strings.Contains(before, name) && slices.ContainsFunc(names, func(text string) bool { return path.Base(text) == name })
		if named || isSource(owned) && slices.Contains(units, imports.Unit(owned)) {
			return owned
		}
	}
	return ""
}
