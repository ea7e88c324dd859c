package gaming

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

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
