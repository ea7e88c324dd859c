package suite

import (
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/loop/result"
)

// javaBuild is what Maven and Gradle each know of a project. A unit is a
// module, named by its build file, since that is what compiles as one.
type javaBuild interface {
	// moduleOf returns the folder of the module around a file, and whether the suite builds it.
	moduleOf(file string) (dir string, built bool)
	buildFile(module string) string
	// collects reports whether the tool would run a test of a file.
	collects(file string, test javaTest) bool
	// rerunOf returns the command for a test, a class or, with no class, a module.
	rerunOf(test javaName) string
}

// javaName says which tests are meant.
type javaName struct {
	module, class, method string
	// instance is a JUnit 4 parameter set, such as "[0]". Neither tool can select one of JUnit 5.
	instance string
	// task is Gradle's, where it is known.
	task string
}

type javaSuite struct {
	Site
	build javaBuild
}

func (s javaSuite) id(module, class, name string) string {
	if module == "." {
		return class + "::" + name
	}
	return module + ":" + class + "::" + name
}

// parseID is the inverse of id, as far as selecting goes.
func (s javaSuite) parseID(id string) javaName {
	container, name, _ := strings.Cut(id, "::")
	if name == "[build]" || name == "[exit]" {
		return javaName{module: path.Dir(container)}
	}
	test := javaName{module: ".", class: container}
	if at := strings.LastIndexByte(container, ':'); at >= 0 {
		test.module, test.class = container[:at], container[at+1:]
	}
	test.method = name[:strings.IndexAny(name+"#", "[#")]
	return test
}

func (s javaSuite) caseOf(module string, test javaTest) result.Case {
	return result.Case{
		ID: s.id(module, test.class, test.method), Name: javaShortName(test.class) + "." + test.method, Unit: s.build.buildFile(module),
		Status: result.NotRun, Location: test.Location, Declared: test.Location,
		Rerun: s.build.rerunOf(javaName{module: module, class: test.class, method: test.method}),
	}
}

func javaShortName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

// isTestFile reports whether a file is a JVM source of a built module, outside its main sources.
func (s javaSuite) isTestFile(file string) bool {
	if !isJVMSource(file) {
		return false
	}
	module, built := s.build.moduleOf(file)
	below := "/" + strings.TrimPrefix(file, module+"/")
	return built && (strings.HasPrefix(below, "/src/test/") && !strings.HasPrefix(below, "/src/test/resources/") || strings.HasPrefix(below, "/test/"))
}

func (s javaSuite) tests(file string, source []byte) []javaTest {
	if !s.isTestFile(file) {
		return nil
	}
	return slices.DeleteFunc(parseJava(file, source).tests, func(test javaTest) bool { return test.abstract || !s.build.collects(file, test) })
}

func (s javaSuite) locate(file string, source []byte) []result.Case {
	var cases []result.Case
	for _, test := range s.tests(file, source) {
		module, _ := s.build.moduleOf(file)
		cases = append(cases, s.caseOf(module, test))
	}
	return mergeRepeats(cases)
}

// related gives a product class the tests of its module that name it.
func (s javaSuite) related(file string) ([]string, bool) {
	module, built := s.build.moduleOf(file)
	switch {
	case s.isTestFile(file):
		return []string{file}, true
	case !built || !isJVMSource(file):
		return nil, built && (file == s.build.buildFile(module) || withinFolder(path.Join(module, "src"), file) && strings.Contains(file, "/resources/"))
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	var tests []string
	for _, other := range s.under(module) {
		if s.isTestFile(other) && strings.Contains(string(s.read(other)), name) {
			tests = append(tests, other)
		}
	}
	return tests, true
}

// javaSelection lists what to run in each module. It is nil for everything.
type javaSelection map[string][]javaName

// whole reports whether all of a module's tests are asked for.
func (s javaSelection) whole(module string) bool {
	return s == nil || slices.Contains(s[module], javaName{module: module})
}

func (s javaSelection) modules() []string { return slices.Sorted(maps.Keys(s)) }

// matcher returns a function that reports whether a test of the module is asked for.
func (s javaSelection) matcher(module string) func(class, method string) bool {
	whole, named := s.whole(module), map[[2]string]bool{}
	for _, name := range s[module] {
		named[[2]string{name.class, name.method}] = true
	}
	return func(class, method string) bool {
		outer, _, _ := strings.Cut(class, "$")
		return whole || named[[2]string{class, method}] || named[[2]string{class, ""}] || named[[2]string{outer, ""}]
	}
}

func (s javaSuite) selection(request Request) javaSelection {
	if request.everything() {
		return nil
	}
	selection, seen := javaSelection{}, map[javaName]bool{}
	add := func(name javaName) {
		if _, built := s.build.moduleOf(s.build.buildFile(name.module)); built && !seen[name] {
			seen[name], selection[name.module] = true, append(selection[name.module], name)
		}
	}
	for _, c := range request.Cases {
		name := s.parseID(c.ID)
		if name.class == "" && name.module == s.Dir {
			return nil // The top module's fault may be the whole build's.
		}
		add(name)
	}
	for _, file := range request.Files {
		if !s.isTestFile(file) {
			continue
		}
		module, _ := s.build.moduleOf(file)
		parsed := parseJava(file, s.read(file))
		if len(parsed.tests) == 0 || slices.ContainsFunc(parsed.tests, func(test javaTest) bool { return test.abstract }) {
			add(javaName{module: module}) // A helper, a base class or another language: any class may depend on it.
		}
		for _, test := range s.tests(file, s.read(file)) {
			outer, _, _ := strings.Cut(test.class, "$")
			add(javaName{module: module, class: outer})
		}
	}
	return selection
}
