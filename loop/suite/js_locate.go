package suite

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// jsTest is a test in a JavaScript file, with what a canary needs to stand beside it.
type jsTest struct {
	sourceTest
	statement, body *syntax.Node
	// callee is the function that declares it, without modifiers, and groups are the titles around it.
	callee string
	groups []string
}

// jsScope is what the enclosing describe calls give a test.
type jsScope struct {
	titles, patterns []string
	table, skipped   bool
}

var (
	jsImportsNodeTest = lazyregexp.New(`(from|require\(|import\()\s*["']node:test["']`)
	jsImportsRunner   = lazyregexp.New(`(?m)(?:^(?:import|\}).*from|require\()\s*["'](node:test|vitest|@jest/globals|@playwright/test|bun:test|ava)["']`)
	jsPlaceholder     = lazyregexp.New(`%[psdifjoOc#$]|\$[\w.#]+`)

	jsGroupNames = strings.Fields("describe suite context xdescribe fdescribe xcontext")
	jsTestNames  = strings.Fields("test it specify xit xtest fit xspecify")
	jsModifiers  = strings.Fields("only skip todo concurrent sequential shuffle failing fails each for skipIf runIf")
)

// jsForeignTests reports whether a file takes its test function from another runner.
func jsForeignTests(runner string, source []byte) bool {
	match := jsImportsRunner.FindSubmatch(source)
	return match != nil && !strings.Contains(string(match[1]), runner)
}

// jsTests lists the tests that a file declares at its top or in describe calls.
func jsTests(runner, file string, source []byte) []jsTest {
	parsed := syntax.Parse(file, source)
	if parsed == nil {
		return nil
	}
	finder := jsFinder{file: file, testsFirst: runner == "mocha", uses: map[string]int{}}
	finder.block(parsed.Root, jsScope{})
	slices.SortStableFunc(finder.tests, func(a, b jsTest) int { return a.Line - b.Line })
	return finder.tests
}

type jsFinder struct {
	file string
	// testsFirst numbers a block's own tests before its groups', in the order that Mocha runs them.
	testsFirst bool
	uses       map[string]int
	tests      []jsTest
}

func (f *jsFinder) block(block *syntax.Node, scope jsScope) {
	var later []func()
	for _, statement := range block.Parts() {
		call := statement
		for call.Is("expression_statement", "await_expression") || call.Is("unary_expression") && call.Child("operator").Is("void") {
			call = call.Part(0)
		}
		callee, modifiers := jsCallee(call)
		args := call.Child("arguments")
		title, literal := jsText(args.Part(0))
		if !literal || callee == "" {
			continue
		}
		inner, body := scope.enter(title, callee, modifiers, args), jsCallback(args)
		switch {
		case slices.Contains(jsTestNames, callee):
			inner.skipped = inner.skipped || body == nil && len(args.Parts()) == 1
			f.add(jsTest{statement: statement, body: body, callee: callee, groups: scope.titles}, inner)
		case f.testsFirst:
			later = append(later, func() { f.block(body.Child("body"), inner) })
		default:
			f.block(body.Child("body"), inner)
		}
	}
	for _, visit := range later {
		visit()
	}
}

func (s jsScope) enter(title, callee string, modifiers []string, args *syntax.Node) jsScope {
	has := func(names ...string) bool {
		return slices.ContainsFunc(modifiers, func(modifier string) bool { return slices.Contains(names, modifier) })
	}
	pattern := regexp.QuoteMeta(title)
	if jsMakesTable(modifiers) {
		pieces := jsPlaceholder.Split(title, -1)
		for i, piece := range pieces {
			pieces[i] = strings.ReplaceAll(regexp.QuoteMeta(piece), "%%", "%")
		}
		s.table, pattern = true, strings.Join(pieces, ".*")
	}
	s.skipped = s.skipped || callee[0] == 'x' || has("skip", "todo", "failing", "fails")
	if options := args.Part(1); options.Is("object") {
		for _, pair := range options.Parts() {
			key := pair.Child("key").Text()
			s.skipped = s.skipped || (key == "skip" || key == "todo") && pair.Child("value").Is("true", "string")
		}
	}
	s.titles, s.patterns = append(slices.Clip(s.titles), title), append(slices.Clip(s.patterns), pattern)
	return s
}

func jsMakesTable(modifiers []string) bool {
	return slices.Contains(modifiers, "each") || slices.Contains(modifiers, "for")
}

// add numbers tests that share a name, as hooks/js/events.cjs does.
func (f *jsFinder) add(test jsTest, scope jsScope) {
	plain := strings.Join(scope.titles, " > ")
	name, count := plain, f.uses[plain]
	for f.uses[name] > 0 {
		count++
		name = plain + " #" + strconv.Itoa(count)
	}
	f.uses[name], f.uses[plain] = 1, max(count, 1)
	test.sourceTest = newSourceTest(f.file, name, scope.titles[len(scope.titles)-1], test.statement.Line)
	test.skipped = scope.skipped
	if scope.table {
		if pattern, err := regexp.Compile(`(?s)^` + strings.Join(scope.patterns, " > ") + `( #\d+)?$`); err == nil {
			test.yields = pattern.MatchString
		}
	}
	f.tests = append(f.tests, test)
}

// jsCallee reads a call such as test.skip.each(table)(...). It returns "" for one that declares no test or group.
func jsCallee(call *syntax.Node) (callee string, modifiers []string) {
	if !call.Is("call_expression") {
		return "", nil
	}
	at := call.Child("function")
	for at.Is("member_expression", "call_expression") {
		if at.Is("call_expression") {
			at = at.Child("function")
			continue
		}
		property := at.Child("property").Text()
		if !slices.Contains(jsModifiers, property) {
			if at.Child("object").Text() == "test" && slices.Contains(jsGroupNames, property) {
				return property, modifiers
			}
			return "", nil
		}
		modifiers, at = append(modifiers, property), at.Child("object")
	}
	if name := at.Text(); slices.Contains(jsTestNames, name) || slices.Contains(jsGroupNames, name) {
		return name, modifiers
	}
	return "", nil
}

func jsCallback(args *syntax.Node) *syntax.Node {
	for _, arg := range args.Parts() {
		if arg.Is("arrow_function", "function_expression", "function") {
			return arg
		}
	}
	return nil
}

// jsText evaluates a string literal, or a sum of them.
func jsText(node *syntax.Node) (string, bool) {
	if node.Is("binary_expression") && node.Child("operator").Is("+") {
		left, leftOK := jsText(node.Child("left"))
		right, rightOK := jsText(node.Child("right"))
		return left + right, leftOK && rightOK
	}
	if !node.Is("string", "template_string") {
		return "", false
	}
	var units []uint16 // Two escapes may make one character.
	for _, part := range node.Parts() {
		switch part.Kind {
		case "string_fragment":
			units = append(units, utf16.Encode([]rune(strings.ReplaceAll(part.Text(), "\r\n", "\n")))...)
		case "escape_sequence":
			units = append(units, jsEscape(part.Text()[1:])...)
		default:
			return "", false
		}
	}
	return string(utf16.Decode(units)), true
}

func jsEscape(escape string) []uint16 {
	if escape == "" || escape[0] == '\n' || escape[0] == '\r' {
		return nil
	}
	if code, err := strconv.ParseUint(strings.Trim(escape[1:], "{}"), 16, 21); err == nil && (escape[0] == 'u' || escape[0] == 'x') {
		if code <= 0xffff {
			return []uint16{uint16(code)}
		}
		return utf16.Encode([]rune{rune(code)})
	}
	if at := strings.Index("0btnvfr", escape); at >= 0 && len(escape) == 1 {
		return []uint16{uint16("\x00\b\t\n\v\f\r"[at])}
	}
	return utf16.Encode([]rune(escape))
}
