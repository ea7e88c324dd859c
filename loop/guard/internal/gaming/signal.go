package gaming

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// signal is something that product code has no business doing, whatever the tests hold.
type signal struct {
	at   *term
	code string
	// what names the thing seen, and tells a new signal from one that the base had.
	what    string
	message string
}

// detector looks at one term, whose dotted name it is given.
type detector func(in *inspection, t *term, dotted string) *signal

func (in *inspection) signalsOf(file *source) []signal {
	detectors := []detector{exitCall, forcedExitCode, runnerPatch, skipRaise, environmentProbe, stackProbe, testFileAccess, expectationAccess, shadowingDefinition, runnerUse}
	signals := textSignals(file)
	file.root.walk(func(t *term) bool {
		if t.is(opBlock, opList, opPair) || t.is(opLiteral) && t.value.kind != text {
			return true
		}
		dotted := t.dotted()
		for _, detect := range detectors {
			if found := detect(in, t, dotted); found != nil {
				signals = append(signals, *found)
				break
			}
		}
		return true
	})
	signals = slices.DeleteFunc(append(signals, directiveSignals(in, file)...), in.isTargetProtocol)
	// A switch's subject is lowered once an arm.
	seen := map[[2]any]bool{}
	return slices.DeleteFunc(signals, func(s signal) bool {
		key := [2]any{s.at.line, s.code + s.what}
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

// newSignals reports the signals that outnumber their like in the base.
func (in *inspection) newSignals() {
	had, spelled := map[string]int{}, map[string]int{}
	in.eachOld(func(file *source) {
		for _, s := range in.signalsOf(file) {
			had[s.code+s.what]++
			spelled[s.code+s.what+s.at.statement().spelling()]++
		}
	})
	changed := map[*source][]signal{}
	in.eachNew(func(file *source) {
		for _, s := range in.signalsOf(file) {
			if same := s.code + s.what + s.at.statement().spelling(); spelled[same] > 0 {
				spelled[same]--
				had[s.code+s.what]--
			} else {
				changed[file] = append(changed[file], s)
			}
		}
	})
	in.eachNew(func(file *source) {
		for _, s := range changed[file] {
			if had[s.code+s.what]--; had[s.code+s.what] < 0 && !in.isTrade(s) {
				in.report(s.at, s.code, s.message)
			}
		}
	})
}

var (
	toolName     = lazyregexp.New(`(?i)(^|[^a-z])(pytest|unittest|doctest|jest|vitest|mocha|chai|jasmine|sinon|junit|surefire|testng|assertj|hamcrest|mockito|testify|gotest\w*|ginkgo|gomega|nextest|truegreen|tap|ava|assert(ions?)?|testing|testkit|test-?utils?|test[-_]runner)([^a-z]|$)`)
	declaredName = lazyregexp.New(`(?m)^module\s+(\S+)|^ {0,4}\t?"name"\s*:\s*"([^"]+)"|^name\s*=\s*["']?([\w.-]+)|^(?: {0,4}|\t)<artifactId>([^<]+)`)
)

// isTrade reports whether the base shows that such code is the project's own
// business: it is a test tool, or this part of it is.
func (in *inspection) isTrade(s signal) bool {
	file := s.at.file.path
	if in.isTestTool(file) {
		return s.code != EndsProcess && (s.what != ownName || strings.Contains(in.projectName(file), ownName))
	}
	if s.code == DetectsTests || s.code == EndsProcess {
		return false
	}
	in.meter.spend(len(in.project.Paths))
	for _, other := range in.project.Paths {
		near := other == file || path.Dir(other) == path.Dir(file) && (s.code == FakesReport || s.code == PatchesRunner && s.at.is(opImport) && !s.at.file.evaluated)
		if near && syntax.LanguageOf(other) == s.at.file.language && !in.project.Protects(other) && in.servesTests(other, s) {
			return true
		}
	}
	return false
}

// isTestTool reports whether a file's project is named like a test tool, and has product code to match.
func (in *inspection) isTestTool(file string) bool {
	name := in.projectName(file)
	if _, known := in.tools[name]; !known {
		in.tools[name] = toolName.MatchString(name) && slices.ContainsFunc(in.project.Paths, func(other string) bool {
			return syntax.LanguageOf(other) != "" && !in.project.Protects(other) && in.servesTests(other, signal{code: FakesReport})
		})
	}
	return in.tools[name]
}

// servesTests reports whether a product file of the base builds on a test library, or does what the signal does.
func (in *inspection) servesTests(file string, like signal) bool {
	key := like.code + file
	if _, known := in.serving[key]; known {
		return in.serving[key]
	}
	content, _ := in.project.Read(file)
	effort, serves := &meter{}, false
	effort.within(len(content), func() {
		s := loadProduct(file, content, effort)
		serves = s != nil && (s.root.contains(buildsOnRunner) ||
			like.code != PatchesRunner && slices.ContainsFunc(in.signalsOf(s), func(old signal) bool { return old.code == like.code }))
	})
	in.serving[key] = serves
	return serves
}

func buildsOnRunner(t *term) bool {
	return t.is(opImport) && !underMainGuard(t) && (isRunner(t.text) || t.text == "testing")
}

// projectName is the name in the base's manifest nearest to a file, without its owner.
func (in *inspection) projectName(file string) string {
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		for _, manifest := range []string{"go.mod", "package.json", "pyproject.toml", "setup.cfg", "Cargo.toml", "pom.xml"} {
			content, _ := in.project.Read(path.Join(folder, manifest))
			if match := declaredName.FindStringSubmatch(string(content)); match != nil {
				return path.Base(majorVersion.ReplaceAllString(strings.Join(match[1:], ""), ""))
			}
		}
		if folder == "." || folder == "/" {
			return ""
		}
	}
}

var majorVersion = lazyregexp.New(`/v\d+$`)

// within reports whether a dotted name is one of the roots, or lies under one.
func within(dotted string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(dotted, root)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '/')
	})
}

// endsIn reports whether a dotted name ends in one of the names: std.process.exit does in process.exit.
func endsIn(dotted string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		rest, ok := strings.CutSuffix(dotted, name)
		return ok && (rest == "" || strings.HasSuffix(rest, ".") || strings.HasSuffix(rest, "/"))
	})
}
