package suite

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Where says where a runner looks for the tests of a file, going by the project's own settings.
func Where(runner Runner, site Site, file string) string {
	if finder, ok := runner.(interface{ where(Site, string) string }); ok {
		return finder.where(site, file)
	}
	return "It runs `" + site.Run + "` in `" + site.Dir + "`, and only the tests that this command runs count."
}

func quoted(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

func (goRunner) where(site Site, file string) string {
	return fmt.Sprintf("It runs `func TestXxx(t *testing.T)` in files named `*_test.go`, in the packages %s of `%s`. "+
		"It passes over `testdata` and folders that start with `_` or `.`. Put the test in the folder `%s`.", quoted(newGoSuite(site).patterns), site.Dir, path.Dir(file))
}

func (r pythonRunner) where(site Site, _ string) string {
	rules := newPythonSuite(r, site).rules
	folders := []string{site.Dir}
	if len(rules.folders) > 0 {
		folders = nil
	}
	for _, folder := range rules.folders {
		folders = append(folders, site.in(folder))
	}
	if rules.onlyTestCases {
		return fmt.Sprintf("It runs methods that start with `test` of `unittest.TestCase` classes, in files named %s under %s. A subfolder needs an `__init__.py`.",
			quoted(rules.files), quoted(folders))
	}
	return fmt.Sprintf("It runs functions that start with %s, alone or in classes that start with %s, in files named %s under %s.",
		quoted(rules.functions), quoted(rules.classes), quoted(rules.files), quoted(folders))
}

func (r jsRunner) where(site Site, _ string) string {
	s := newJSSuite(r, site)
	config := s.config()
	own := map[string][]string{
		"jest": slices.Concat(config.values("testMatch"), config.values("testRegex")), "vitest": config.values("test", "include"),
		"mocha": slices.Concat(s.call.values("--spec"), config.values("spec")),
	}[r.name]
	usual := map[string][]string{
		"jest": {"**/*.test.*", "**/*.spec.*", "**/__tests__/**"}, "vitest": {"**/*.test.*", "**/*.spec.*"},
		"mocha": {"test/*.js", "test/*.cjs", "test/*.mjs"}, "node": {"test/**", "**/*.test.*", "**/*-test.*", "**/*_test.*", "**/test-*"},
	}[r.name]
	if own = append(own, s.call.paths...); len(own) == 0 {
		own = usual
	}
	return fmt.Sprintf("In `%s`, it runs the files that fit %s.", site.Dir, quoted(own))
}

func (mavenRunner) where(site Site, file string) string {
	m := newMaven(site)
	dir, built := m.moduleOf(file)
	includes := surefireDefaults
	if built && m.reactor[dir].includes != nil {
		includes = m.reactor[dir].includes
	}
	return fmt.Sprintf("It runs the `@Test` methods of classes named %s under `%s`, in the folder of their package.", quoted(includes), path.Join(dir, "src/test/java"))
}

func (gradleRunner) where(site Site, file string) string {
	module, _, _ := strings.Cut("/"+file, "/src/")
	return fmt.Sprintf("It runs the `@Test` methods of classes under `%s`, in the folder of their package.", path.Join(cmp.Or(strings.TrimPrefix(module, "/"), site.Dir), "src/test/java"))
}

func (cargoRunner) where(site Site, file string) string {
	dir := site.Dir
	if p := newCargoSuite(site).packageOf(file); p != nil {
		dir = p.dir
	}
	return fmt.Sprintf("It runs `#[test]` functions in a `#[cfg(test)]` module of a file that the crate declares, such as `%s`, and in `%s`. "+
		"A new file anywhere else is never compiled.", file, path.Join(dir, "tests/*.rs"))
}
