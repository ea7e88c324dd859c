package suite

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

func init() {
	register(pythonRunner{name: "pytest", command: pytestCommand, activate: pytestActivate, rerun: pytestRerun, rules: pytestRules})
}

// pytestDoctestArgs returns the project's own arguments where they add doctests, which plain pytest would miss.
func pytestDoctestArgs(s *pythonSuite) (flags, paths []string) {
	for _, call := range s.own {
		for _, arg := range call.args {
			if call.module == "pytest" && strings.HasPrefix(arg, "--doctest-") && (arg == "--doctest-modules" || strings.Contains(arg, "=")) {
				flags = append(flags, arg)
			} else if len(s.under(s.in(arg))) > 0 || s.has(s.in(arg)) {
				paths = append(paths, arg)
			}
		}
		if len(flags) > 0 {
			return flags, paths
		}
		paths = nil
	}
	return nil, nil
}

func pytestCommand(s *pythonSuite) string {
	program := []string{s.python, "-m", "pytest"}
	// Outside a virtual environment, pytest may have a Python of its own, as pipx gives it.
	if own := s.findProgram("pytest"); s.environment == "" && own != "" && filepath.Dir(own) != filepath.Dir(s.findProgram(s.python)) {
		program = []string{own}
	}
	flags, paths := pytestDoctestArgs(s)
	return Quote(slices.Concat(program, flags, paths)...)
}

func pytestActivate(s *pythonSuite, scratch string) []string {
	return []string{
		"PYTEST_PLUGINS=" + strings.Trim(s.variable("PYTEST_PLUGINS")+",truegreen_pytest", ","),
		// A new cache leaves no litter, and gives --last-failed nothing to narrow the run by.
		"PYTEST_ADDOPTS=" + s.variable("PYTEST_ADDOPTS") + " " + Quote("-o", "cache_dir="+filepath.Join(scratch, "cache")),
	}
}

func pytestRerun(s *pythonSuite, c result.Case, selector string) []string {
	target, _ := s.local(c.Unit)
	switch base := path.Base(target); {
	case c.Unit == s.Dir:
		return append([]string{"-m", "pytest"}, s.rules.flags...)
	case !c.Fault:
		target += "::" + cmp.Or(selector, strings.TrimPrefix(c.ID, c.Unit+"::"))
	case base == "conftest.py" || base == "__init__.py":
		target = path.Dir(target)
	}
	if strings.HasPrefix(target, "-") {
		target = "./" + target
	}
	return slices.Concat([]string{"-m", "pytest"}, s.rules.flags, []string{target})
}

var pytestMeasuresCoverage = lazyregexp.New(`--cov\b`)

func pytestRules(s *pythonSuite) pythonRules {
	settings, _ := pytestSettings(s.Site)
	words := func(key, fallback string) []string { return strings.Fields(cmp.Or(settings[key], fallback)) }
	flags, paths := pytestDoctestArgs(s)
	rules := pythonRules{
		files: words("python_files", "test_*.py *_test.py"), classes: words("python_classes", "Test"), functions: words("python_functions", "test"),
		folders: words("testpaths", ""), flags: flags,
		doctests: slices.Contains(flags, "--doctest-modules") || strings.Contains(settings["addopts"], "--doctest-modules"),
	}
	if pytestMeasuresCoverage.MatchString(settings["addopts"]) {
		rules.flags = append(rules.flags, "--no-cov")
	}
	if len(paths) > 0 {
		rules.folders = paths
	}
	return rules
}

// pytestSettings reads the first configuration that pytest would, in the suite's folder.
func pytestSettings(site Site) (settings map[string]string, found bool) {
	for _, name := range []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"} {
		if !site.has(site.in(name)) {
			continue
		}
		content := withoutBOM(site.read(site.in(name)))
		if path.Ext(name) == ".toml" {
			settings = pytestTOML(content)
		} else {
			settings = iniSection(string(content), "[pytest]", "[tool:pytest]")
		}
		if settings != nil || strings.Contains(name, "pytest") {
			return settings, true
		}
	}
	return nil, false
}

func pytestTOML(content []byte) map[string]string {
	var file struct {
		Pytest map[string]any
		Tool   struct{ Pytest map[string]any }
	}
	_ = toml.Unmarshal(content, &file) // pytest will report a file that is broken.
	table := file.Tool.Pytest
	if options, ok := table["ini_options"].(map[string]any); ok {
		table = options
	} else if table == nil {
		table = file.Pytest
	}
	if table == nil {
		return nil
	}
	settings := map[string]string{}
	for key, value := range table {
		if list, ok := value.([]any); ok {
			value = fmt.Sprintln(list...)
		}
		settings[key] = fmt.Sprint(value)
	}
	return settings
}

// iniSection returns the keys under one of the headings, or nil where there is no such heading.
func iniSection(content string, headings ...string) map[string]string {
	var settings map[string]string
	inside, key := false, ""
	for line := range strings.Lines(content) {
		text := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "["):
			if inside = slices.Contains(headings, text); inside {
				settings = map[string]string{}
			}
		case !inside || text == "" || text[0] == '#' || text[0] == ';':
		case line[0] == ' ' || line[0] == '\t':
			settings[key] += " " + text
		default:
			name, value, _ := strings.Cut(text, "=")
			key = strings.TrimSpace(name)
			settings[key] = strings.TrimSpace(value)
		}
	}
	return settings
}
