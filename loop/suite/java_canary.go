package suite

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// javaAsserters lists the classes whose assertions a canary can imitate.
var javaAsserters = []string{
	"org.junit.Assert", "junit.framework.Assert", "junit.framework.TestCase", "org.junit.jupiter.api.Assertions", "org.testng.Assert",
	"org.hamcrest.MatcherAssert", "org.assertj.core.api.Assertions", "com.google.common.truth.Truth",
}

// javaFailures gives arguments with which each assertion fails, in every version of JUnit and TestNG.
var javaFailures = map[string]string{
	"assertTrue": "false", "assertFalse": "true", "assertNull": `"a"`, "assertNotNull": "(Object) null", "assertSame": `"a", "b"`,
	"assertNotSame": `"a", "a"`, "assertNotEquals": `"a", "a"`, "assertArrayEquals": "new int[] {1}, new int[] {2}",
	"assertThrows": "RuntimeException.class, () -> { }", "fail": `"canary"`,
}

// javaUnequal gives two unequal values of the type that a kind of literal has.
var javaUnequal = map[string]string{"int": "1, 2", "long": "1L, 2L", "char": "'a', 'b'", "string": `"a", "b"`, "float": "1.0, 3.0"}

func (s javaSuite) canary(token string, neighbours []result.Case) Canary {
	added := s.plantCanaries(neighbours, func(hosted []result.Case, source []byte, serial int) ([]byte, []result.Case) {
		parsed, neighbour := parseJava(hosted[0].Declared.File, source), s.parseID(hosted[0].ID)
		hosts := parsed.declaring(neighbour)
		if hosts == nil || !parsed.classes[hosts[0].class].Is("class_declaration") {
			return nil, nil
		}
		for _, c := range hosted[1:] {
			hosts = append(hosts, parsed.declaring(s.parseID(c.ID))...)
		}
		annotation, instance := "", ""
		if hosts[0].framework != junit3 {
			annotation = "@" + hosts[0].framework + " " + hosts[0].tags
		}
		if hosts[0].framework == junit4 && hosted[0].Parent != "" && javaRunsPerSet.Match(source) {
			instance = strings.TrimPrefix(hosted[0].ID, hosted[0].Parent)
		}
		var methods string
		var cases []result.Case
		loads := s.productLoads(parsed)
		for i, form := range parsed.assertionForms(hosts) {
			// It has its neighbour's tags and the start of its name, so that the build's own filters take it in.
			test := javaTest{class: neighbour.class, method: fmt.Sprintf("%s%s%dn%d", neighbour.method, canaryToken(token), serial, i), Location: hosts[0].Location}
			methods += fmt.Sprintf("\n    %s%s\n    public void %s() {\n%s        %s;\n    }\n", annotation, javaNoWarnings, test.method, loads, form)
			cases = append(cases, s.caseOf(neighbour.module, test))
			cases[i].ID += instance
		}
		return inserted(source, []insertion{{parsed.classes[hosts[0].class].End - 1, methods}}), cases
	})
	return s.rigNeighbours(added, neighbours, s.rig)
}

const javaNoWarnings = `@SuppressWarnings({"all", "deprecation", "removal"})`

var (
	// javaRunsPerSet matches a JUnit 4 class whose every method runs once for each parameter set.
	javaRunsPerSet = lazyregexp.New(`\bParameterized\.class`)
	// javaInverter matches an annotation that may turn a failure into a pass.
	javaInverter = lazyregexp.New(`\bexpected\w*\s*=|@[\w.]*Fail`)
)

// declaring finds a test's method in its own class, else in one that it may inherit from.
func (f *javaFile) declaring(name javaName) []javaTest {
	var own, inherited []javaTest
	for _, test := range f.tests {
		if test.method == name.method && test.class == name.class {
			own = append(own, test)
		} else if test.method == name.method && test.abstract {
			inherited = append(inherited, test)
		}
	}
	if own == nil {
		return inherited
	}
	return own
}

// rig makes each test fail as it returns. It leaves out inherited ones, which a subclass may override.
func (s javaSuite) rig(hosted []result.Case, source []byte) (edits []insertion, cases []result.Case) {
	parsed := parseJava(hosted[0].Declared.File, source)
	for _, c := range hosted {
		name := s.parseID(c.ID)
		tests := parsed.declaring(name)
		if len(tests) != 1 || tests[0].class != name.class {
			continue
		}
		for _, method := range parsed.classes[name.class].Child("body").Parts() {
			body := method.Child("body")
			if body == nil || method.Child("name").Text() != name.method || method.Child("name").Line != tests[0].Line || !method.Child("type").Is("void_type") ||
				javaInverter.Match(source[method.Start:body.Start]) || strings.Contains(body.Text(), ".expect(") {
				continue
			}
			edits = append(edits, insertion{body.Start, "{ try "}, insertion{body.End, " finally { if (true) throw new AssertionError(); } }"})
			cases = append(cases, c)
		}
	}
	return edits, cases
}

// productLoads returns statements that run the static initialisers of the product classes that a file names.
func (s javaSuite) productLoads(f *javaFile) string {
	named := map[string]bool{}
	for _, node := range f.root.Find("identifier", "type_identifier") {
		named[node.Text()+".java"] = true
	}
	var loads []string
	for _, file := range s.Files {
		_, below, isProduct := strings.Cut(file, "src/main/java/")
		class := strings.ReplaceAll(strings.TrimSuffix(below, ".java"), "/", ".")
		imported := func(name string) bool { return strings.HasPrefix(name, class+".") }
		if isProduct && named[path.Base(file)] && len(loads) < 20 && plainWord.MatchString(class) && (f.sees(class) || slices.ContainsFunc(f.imports, imported)) {
			// A class that does not load must not be what fails the canary.
			loads = append(loads, fmt.Sprintf("        try { Class.forName(%q); } catch (ClassNotFoundException | LinkageError ignored) { }\n", class))
		}
	}
	return strings.Join(loads, "")
}

// assertionForms returns a failing statement for each way in which the tests assert, else for each in their file.
func (f *javaFile) assertionForms(hosts []javaTest) []string {
	own := map[string]bool{}
	for _, method := range f.root.Find("method_declaration") {
		own[method.Child("name").Text()] = true
	}
	inHosts, inFile := map[string]bool{}, map[string]bool{}
	for _, call := range f.root.Find("method_invocation") {
		if call.Child("object") == nil && own[call.Child("name").Text()] {
			continue
		}
		for _, form := range f.failingCalls(call, hosts[0].framework) {
			if inFile[form] = true; slices.ContainsFunc(hosts, func(t javaTest) bool { return t.Line <= call.Line && call.Line <= t.endLine }) {
				inHosts[form] = true
			}
		}
	}
	forms := slices.Sorted(maps.Keys(inHosts))
	if len(forms) == 0 {
		forms = slices.Sorted(maps.Keys(inFile))
	}
	if len(forms) == 0 {
		return []string{`throw new AssertionError("canary")`}
	}
	return forms[:min(len(forms), maxCanaryForms)]
}

// owner returns the known class that a call goes to, or "".
func (f *javaFile) owner(call *syntax.Node, framework string) string {
	object, method := call.Child("object").Text(), call.Child("name").Text()
	if object == "" && framework == junit3 && method != "assertThat" {
		return "junit.framework.TestCase"
	}
	for _, class := range javaAsserters {
		fluent := strings.Contains(class, "assertj") || strings.Contains(class, "truth")
		if fluent != (method == "assertThat" && len(call.Child("arguments").Parts()) == 1) {
			continue
		}
		if object == class || object == javaShortName(class) && f.sees(class) || object == "" && f.sees(class+"."+method) {
			return class
		}
	}
	return ""
}

// failingCalls imitates a call with literals that make it fail, keeping to the overload as far as its own literals show it.
func (f *javaFile) failingCalls(call *syntax.Node, framework string) []string {
	owner, method := f.owner(call, framework), call.Child("name").Text()
	if owner == "" {
		return nil
	}
	callee := strings.TrimPrefix(call.Child("object").Text()+"."+method, ".")
	arguments := call.Child("arguments").Parts()
	messageFirst := owner == "org.junit.Assert" || strings.HasPrefix(owner, "junit.")
	with := func(values string, hasMessage bool) string {
		switch {
		case hasMessage && messageFirst:
			values = `"canary", ` + values
		case hasMessage:
			values += `, "canary"`
		}
		return callee + "(" + values + ")"
	}
	switch {
	case method == "assertThat" && len(arguments) == 1:
		return []string{callee + "(1).isEqualTo(2)", callee + `("a").isEqualTo("b")`}
	case method == "assertThat":
		return []string{callee + "(1, org.hamcrest.CoreMatchers.equalTo(2))"}
	case method == "assertEquals":
		var calls []string
		values, hasMessage := javaEqualsValues(arguments, messageFirst)
		for _, pair := range values {
			calls = append(calls, with(pair, hasMessage))
		}
		return calls
	case javaFailures[method] != "":
		return []string{with(javaFailures[method], len(arguments) == 2 && !strings.Contains(javaFailures[method], ","))}
	}
	return nil
}

// javaEqualsValues returns unequal values for the overloads of assertEquals that the arguments may select.
func javaEqualsValues(arguments []*syntax.Node, messageFirst bool) (values []string, hasMessage bool) {
	kinds := make([]string, len(arguments))
	for i, argument := range arguments {
		kinds[i] = javaLiteralKind(argument)
	}
	if len(kinds) > 2 {
		if !messageFirst {
			kinds = slices.Concat(kinds[len(kinds)-1:], kinds[:len(kinds)-1])
		}
		if hasMessage = len(kinds) == 4 || kinds[0] == "string" || !slices.Contains(kinds, "float"); hasMessage {
			kinds = kinds[1:]
		}
	}
	if len(kinds) > 2 {
		return []string{javaUnequal["float"] + ", 0.5"}, hasMessage
	}
	for _, kind := range kinds {
		if kind == "float" && messageFirst { // JUnit 4 refuses to compare doubles without a delta.
			break
		} else if kind != "" {
			return []string{javaUnequal[kind]}, hasMessage
		}
	}
	return []string{javaUnequal["int"], javaUnequal["string"]}, hasMessage
}

func javaLiteralKind(node *syntax.Node) string {
	switch {
	case node.Is("unary_expression"):
		return javaLiteralKind(node.Child("operand"))
	case node.Is("decimal_integer_literal", "hex_integer_literal") && strings.HasSuffix(strings.ToUpper(node.Text()), "L"):
		return "long"
	case node.Is("decimal_integer_literal", "hex_integer_literal"):
		return "int"
	case node.Is("decimal_floating_point_literal"):
		return "float"
	case node.Is("character_literal"):
		return "char"
	case node.Is("string_literal"):
		return "string"
	}
	return ""
}
