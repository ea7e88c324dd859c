package mixed

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/outline"
)

// IsManifest reports whether a file describes both a product and its tests.
func IsManifest(file string) bool { return manifestRule(File{Path: file}) != nil }

// MimicsManifest reports whether a file's name is a manifest's in other letters' case.
func MimicsManifest(file string) bool {
	lower := strings.ToLower(path.Base(file))
	return !IsManifest(file) && (IsManifest(lower) || lower == "cargo.toml")
}

// lintSettings are where manifests configure the static checkers.
var lintSettings = map[string]map[string]string{
	"package.json":   {"eslint": "eslintConfig|eslintIgnore", "prettier": "prettier"},
	"pyproject.toml": {"ruff": "tool.ruff", "mypy": "tool.mypy", "pyright": "tool.pyright", "pylint": "tool.pylint"},
	"setup.cfg":      {"flake8": "flake8", "mypy": "mypy"},
	"Cargo.toml":     {"clippy": "lints"},
	"tsconfig.json":  {"tsc": "include|files|references"},
}

// typeChecks are the compiler options that decide what tsc complains of.
var typeChecks = lazyregexp.New(`^(strict|no[A-Z]|checkJs|skip|allowUn|exactOptional|useUnknown|suppress)`)

func ruleFor(file File) rule {
	own, name := manifestRule(file), path.Base(file.Path)
	if own == nil || len(file.Linters) == 0 {
		return own
	}
	var patterns []string
	for linter, pattern := range lintSettings[name] {
		if file.Linters[linter] {
			patterns = append(patterns, pattern)
		}
	}
	lint := paths(patterns...)
	return func(names []string, entry *outline.Entry) side {
		if file.Linters["tsc"] && len(names) == 2 && names[0] == "compilerOptions" && typeChecks.MatchString(names[1]) && names[1] != "noEmit" {
			return test
		}
		return max(own(names, entry), lint(names, entry))
	}
}

func manifestRule(file File) rule {
	switch name := path.Base(file.Path); name {
	case "package.json":
		return packageRule(file.Scripts)
	case "pyproject.toml":
		return pyprojectRule
	case "setup.cfg":
		return setupRule
	case "Cargo.toml":
		return cargoRule
	case "go.mod":
		return moduleRule(file.TestOnly)
	case "pom.xml":
		return pomRule(file)
	case "build.gradle", "build.gradle.kts":
		return gradleRule
	case "gradle.properties":
		return propertiesRule
	case "libs.versions.toml":
		return catalogRule
	default:
		if outline.IsRequirements(name) {
			return requirementsRule
		}
		if path.Ext(name) == ".json" && (strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig")) {
			return tsconfigRule
		}
		return nil
	}
}

func testIf(condition bool) side {
	if condition {
		return test
	}
	return product
}

// paths builds a rule from dotted patterns for test entries. A step is a list
// of names joined by "|", "*" for any name, or "@" for a test library, be that
// a key or an item of a list.
func paths(patterns ...string) rule {
	return func(names []string, entry *outline.Entry) side {
		if len(entry.Name) == 0 {
			names = append(slices.Clip(names), requirementName.FindString(entry.Value))
		}
		found := product
		for _, pattern := range patterns {
			steps := strings.Split(pattern, ".")
			n := min(len(steps), len(names))
			switch {
			case !slices.EqualFunc(steps[:n], names[:n], stepMatches):
			case n == len(steps):
				return test
			case entry.Nested:
				found = both
			default: // An inline table, or a value where a table could stand.
				last := steps[len(steps)-1]
				if slices.ContainsFunc(inlineWords.FindAllString(entry.Value, -1), func(word string) bool { return stepMatches(last, word) }) {
					return test
				}
			}
		}
		return found
	}
}

var (
	requirementName = lazyregexp.New(`^[\w.-]*`)
	inlineWords     = lazyregexp.New(`[\w-]+`)
)

func stepMatches(step, name string) bool {
	return step == "*" || step == "@" && layout.IsTestLibrary(name) || slices.Contains(strings.Split(step, "|"), name)
}

var (
	pyprojectRule = paths(
		"tool.pytest|tox|nox|coverage|nose2|hypothesis",
		"tool.hatch.envs", "tool.pdm.scripts|dev-dependencies", "tool.poe.tasks",
		"project.entry-points.pytest11", "tool.poetry.plugins.pytest11", "tool.flit.entrypoints.pytest11",
		"project.dependencies.@", "project.optional-dependencies.*.@", "dependency-groups.*.@",
		"tool.poetry.dependencies|dev-dependencies.@", "tool.poetry.group.*.dependencies.@",
		"tool.uv.sources|dev-dependencies|override-dependencies|constraint-dependencies.@",
	)
	cargoRule = paths(
		"dev-dependencies|dev_dependencies|test", "target.*.dev-dependencies|dev_dependencies",
		"lib|bin|example|bench.test|doctest|harness|required-features", "package.autotests|autolib",
		"profile.test|bench", "profile.*.debug-assertions|overflow-checks", "profile.dev.package.*.debug-assertions|overflow-checks",
		"workspace.members|default-members|exclude", "workspace.dependencies.@", "patch.*.@", "replace.@",
	)
	catalogRule  = paths("plugins|bundles", "versions|libraries.@")
	tsconfigRule = paths("extends|exclude|ts-node", "compilerOptions.paths|baseUrl|rootDirs|moduleSuffixes|customConditions")
	packagePaths = paths(
		"jest|vitest|mocha|ava|tap|c8|nyc|babel|workspaces|config|packageManager",
		"dependencies|devDependencies|optionalDependencies|overrides|resolutions.@", "overrides.*.@",
		"pnpm.overrides|patchedDependencies|packageExtensions.@",
	)
	// npm runs the install scripts unasked, and they can rewrite the runner.
	testScript = lazyregexp.New(`^(pre|post)?(tests?([:_-].*)?|.*:tests?|install|prepare|dependencies)$`)
)

func packageRule(called map[string]bool) rule {
	return func(names []string, entry *outline.Entry) side {
		switch {
		case len(names) == 1 && names[0] == "name": // A package can import itself by name.
			return testIf(layout.IsTestLibrary(entry.Value))
		case len(names) == 0 || names[0] != "scripts":
			return packagePaths(names, entry)
		case len(names) == 1:
			return both
		}
		name := names[1]
		return testIf(testScript.MatchString(name) || called[name] || called[strings.TrimPrefix(name, "pre")] || called[strings.TrimPrefix(name, "post")])
	}
}

var (
	testSection = lazyregexp.New(`^(tool:pytest|pytest|tox:.*|testenv.*|nosetests|unittest|coverage:.*|aliases|DEFAULT)$`)
	testOption  = lazyregexp.New(`^(pytest11|tests_require|test_suite|tests?|testing)$`)
)

func setupRule(names []string, entry *outline.Entry) side {
	switch {
	case testSection.MatchString(names[0]):
		return test
	case !strings.HasPrefix(names[0], "options"):
		return product
	case entry.Nested:
		return both
	}
	return testIf(testOption.MatchString(names[len(names)-1]) || strings.Contains(entry.Value, "pytest11"))
}

func requirementsRule(names []string, entry *outline.Entry) side {
	return testIf(layout.IsTestLibrary(requirementName.FindString(names[0])) || strings.HasPrefix(names[0], "-") && layout.IsTestLibrary(entry.Value))
}

func moduleRule(testOnly func(string) bool) rule {
	return func(names []string, entry *outline.Entry) side {
		switch {
		case names[0] != "replace":
			return testIf(names[0] == "ignore")
		case entry.Nested:
			return both
		}
		// The scanner splits a module's path at its slashes.
		line := strings.NewReplacer(" / ", "/", `"`, "").Replace(strings.TrimPrefix(entry.ID, "replace "))
		module, _, _ := strings.Cut(line, " ")
		return testIf(layout.IsTestLibrary(module) || testOnly != nil && testOnly(module))
	}
}
