package suite

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// javaReader is the part of reading a run that Maven and Gradle share.
type javaReader struct {
	javaSuite
	plain     commandReader
	selection javaSelection
	asked     []result.Case
	stacks    javaStacks
	modules   map[string]*javaModule
	// declared holds each test method by its id, and byMethod those that subclasses may inherit.
	declared map[string]javaTest
	byMethod map[string][]javaTest
	cases    []result.Case
	twins    map[string]twinCounter
	budget   excerptBudget
	obstacle string
}

// javaModule is what became of one module.
type javaModule struct {
	// expected are the tests that should run, as they were before the run.
	expected []javaTest
	// ran is true once its tests were started.
	ran bool
	// exact is true when the tool is known to run every test that is expected. Filtered is true when it may run none.
	exact, filtered bool
	// fault is "build" or "exit" once something has failed other than a test.
	fault  string
	output excerpt
	places []result.Frame
	// brokenClasses failed in their set-up.
	brokenClasses map[string]bool
}

func newJavaReader(s javaSuite, request Request, selection javaSelection) *javaReader {
	r := &javaReader{
		javaSuite: s, plain: commandReader{site: s.Site}, selection: selection, asked: request.Cases, stacks: newJavaStacks(s.Site),
		modules: map[string]*javaModule{}, declared: map[string]javaTest{}, byMethod: map[string][]javaTest{}, twins: map[string]twinCounter{},
	}
	matchers := map[string]func(class, method string) bool{}
	for _, file := range s.Files {
		if !s.isTestFile(file) {
			continue
		}
		module, _ := s.build.moduleOf(file)
		if selection != nil && selection[module] == nil {
			continue
		}
		if matchers[module] == nil {
			matchers[module] = selection.matcher(module)
		}
		for _, test := range parseJava(file, s.read(file)).tests {
			r.declared[s.id(module, test.class, test.method)], r.byMethod[test.method] = test, append(r.byMethod[test.method], test)
			if !test.abstract && s.build.collects(file, test) && matchers[module](test.class, test.method) && request.Share.Has(javaPiece(test.class)) {
				r.module(module).expected = append(r.module(module).expected, test)
			}
		}
	}
	return r
}

func (r *javaReader) module(dir string) *javaModule {
	if r.modules[dir] == nil {
		r.modules[dir] = &javaModule{brokenClasses: map[string]bool{}}
	}
	return r.modules[dir]
}

// javaMethodName splits "m(String)[1]" and the like. Surefire 2 writes braces for the brackets.
var javaMethodName = lazyregexp.New(`(?s)^([\pL\pN_$]+)(\([\pL\pN_$.,\[\] ]*\)|\{[^{}]*\})?(\[.*\])?$`)

// add records a result. Batch names the report or task, within which two results with one name are two tests.
func (r *javaReader) add(module, batch, task string, entry junitEntry) result.Case {
	c := r.reported(module, task, entry)
	isSetup := strings.HasSuffix(c.ID, "::[setup]")
	if id := r.twinsOf(batch).distinct(c.ID); id != c.ID {
		if !isSetup {
			c.Parent = cmp.Or(c.Parent, c.ID)
		}
		c.ID = id
	}
	if !isSetup || c.Status != result.Passed {
		r.cases = append(r.cases, c)
	}
	return c
}

func (r *javaReader) twinsOf(batch string) twinCounter {
	if r.twins[batch] == nil {
		r.twins[batch] = twinCounter{}
	}
	return r.twins[batch]
}

// reported turns a result into a case, and notes what it shows of its module.
func (r *javaReader) reported(module, task string, entry junitEntry) result.Case {
	r.module(module).ran = true
	class := cmp.Or(entry.Class, entry.Suite)
	name := javaName{module: module, class: class, method: entry.Name, task: task}
	instance := ""
	if match := javaMethodName.FindStringSubmatch(entry.Name); match != nil {
		name.method, instance = match[1], match[3]
	}
	if slices.Contains([]string{"", class, "initializationError", "executionError", "classMethod"}, entry.Name) {
		name.method, instance = "", "[setup]"
	}
	test := r.declaration(name)
	if test.framework == junit4 && name.method != "" {
		name.instance = instance
	}
	c := result.Case{
		ID: r.id(module, class, name.method+instance), Name: javaShortName(class) + "." + name.method + instance,
		Unit: r.build.buildFile(module), Status: entry.Status, Seconds: entry.Seconds,
		Location: test.Location, Declared: test.Location, Rerun: r.build.rerunOf(name),
	}
	if name.method != "" && c.ID != r.id(module, class, name.method) {
		c.Parent = r.id(module, class, name.method)
	}
	if entry.Status != result.Passed {
		c.Excerpt = r.budget.take(clip(withoutFrameworkFrames(entry.Text) + "\n" + entry.Output))
	}
	if entry.Status == result.Failed {
		r.pin(&c, test, r.stacks.frames(module, entry.Text))
	}
	if name.method == "" {
		c.Fault = entry.Status == result.Failed
		r.module(module).brokenClasses[class] = r.module(module).brokenClasses[class] || c.Fault
	}
	return c
}

// declaration finds a method in its class, else in the one other class that has it, else gives the class's file.
func (r *javaReader) declaration(name javaName) javaTest {
	if test, ok := r.declared[r.id(name.module, name.class, name.method)]; ok {
		return test
	}
	if inherited := r.byMethod[name.method]; len(inherited) == 1 {
		return inherited[0]
	}
	outer, _, _ := strings.Cut(javaShortName(name.class), "$")
	var test javaTest
	for _, extension := range []string{".java", ".kt", ".groovy", ".scala"} {
		test.File = cmp.Or(test.File, r.stacks.source(name.module, name.class, outer+extension))
	}
	return test
}

func (r *javaReader) pin(c *result.Case, test javaTest, places []result.Frame) {
	inTest := func(f result.Frame) bool { return f.File == test.File && test.Line <= f.Line && f.Line <= test.endLine }
	if !slices.ContainsFunc(places, inTest) {
		inTest = func(f result.Frame) bool { return f.File == test.File || r.isTestFile(f.File) }
	}
	pinFailure(c, places, inTest)
}

// readModuleReports reads JUnit XML files, each of which belongs to the module that it lies in.
func (r *javaReader) readModuleReports(files []string, take func(module, file string, entry junitEntry)) error {
	modules := map[string]string{}
	for _, file := range files {
		modules[file] = r.Dir
		if relative, err := filepath.Rel(r.Root, file); err == nil && filepath.IsLocal(relative) {
			modules[file], _ = r.build.moduleOf(filepath.ToSlash(relative))
		}
		r.module(modules[file]).ran = true
	}
	return readReports(files, func(file string, entry junitEntry) { take(modules[file], file, entry) })
}

// fail notes a line that tells why a module broke down.
func (r *javaReader) fail(module, kind, line string, places ...result.Frame) {
	m := r.module(module)
	m.fault, m.places = cmp.Or(m.fault, kind), addMentions(m.places, places...)
	m.output.addLine([]byte(line))
}
