package suite

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// Canary adds tests beside the neighbours, and makes each neighbour end in a
// failure too, which shows a runner that is disarmed for those tests alone.
func (r jsRunner) Canary(site Site, token string, neighbours []result.Case) Canary {
	return site.plantInEach(neighbours, func(file string, hosted []result.Case) ([]byte, []result.Case) {
		planter := jsPlanter{runner: r.name, root: realPath(site.Root), title: canaryToken(token), hosted: hosted}
		return planter.plant(file, site.read(file))
	})
}

// jsPlanter plants the canaries of one file.
type jsPlanter struct {
	runner, root, title string
	hosted              []result.Case
}

// jsTypeTests matches the files that Vitest only type-checks.
var jsTypeTests = lazyregexp.New(`\.(test|spec)-d\.`)

func (p jsPlanter) plant(file string, source []byte) ([]byte, []result.Case) {
	parsed := parseWhole(file, source)
	if parsed == nil || jsTypeTests.MatchString(file) {
		return nil, nil
	}
	edits, cases := p.failNeighbours(parsed.Root)
	edits = append(edits, p.newTests(parsed)...)
	// This follows the leading comments, where a runner looks for its own directives.
	if at := slices.IndexFunc(parsed.Root.Parts(), func(part *syntax.Node) bool { return !part.Is("hash_bang_line") }); at >= 0 {
		edits = slices.Insert(edits, 0, insertion{parsed.Root.Part(at).Start, "// @ts-nocheck\n"})
	}
	planted := inserted(source, edits)
	for _, test := range jsTests(p.runner, file, planted) {
		if strings.HasPrefix(test.Name, p.title+" ") {
			cases = append(cases, test.Case)
		}
	}
	return planted, cases
}

// newTests go in the block of the first neighbour, where they have its hooks and see the names that it sees.
func (p jsPlanter) newTests(parsed *syntax.File) []insertion {
	wanted := byDeclaration(p.hosted)
	tests := slices.DeleteFunc(jsTests(p.runner, parsed.Path, parsed.Source), func(test jsTest) bool { return test.skipped })
	near := slices.DeleteFunc(slices.Clone(tests), func(test jsTest) bool { return wanted[test.ID] == nil })
	block, at, callee := parsed.Root, len(parsed.Source), jsAnyTestCallee(parsed.Root)
	if hosts := slices.Concat(near, tests); len(hosts) > 0 && !jsInTable(hosts[0].statement) {
		block, callee = hosts[0].statement.Parent, hosts[0].callee
		for _, test := range tests {
			if test.statement.Parent == block {
				at = test.statement.End
			}
		}
	}
	if callee == "" {
		return nil
	}
	var forms []jsForm
	for _, test := range near {
		forms = jsForms(forms, test.body, block)
	}
	if len(forms) == 0 { // The neighbours assert through helpers, or have computed names.
		forms = jsForms(nil, parsed.Root, block)
	}
	if len(forms) == 0 {
		forms = []jsForm{{failing: jsPlainFailure}}
	}
	added := "\n"
	for i, form := range forms[:min(len(forms), maxCanaryForms)] {
		added += fmt.Sprintf("%s(\"%s %d\", (%s) => { %s });\n", callee, p.title, i+1, form.parameter, p.unlessIntercepted(parsed.Path, form.failing))
	}
	return []insertion{{at, added}}
}

const jsPlainFailure = `throw new Error("wrong")`

var jsMatcherName = lazyregexp.New(`\.(to[A-Z]\w*)\(`)

// unlessIntercepted lets a failure out only if no product code took part in it.
// A wrapper that fails for a canary may still spare the values of the real tests.
func (p jsPlanter) unlessIntercepted(file, failing string) string {
	root, _ := json.Marshal(p.root + "/")
	// With its folder, as the product's file often has the same name. Without its extension, as it may be compiled.
	own, _ := json.Marshal(path.Join(path.Base(path.Dir(file)), stemOf(file)) + ".")
	// Chai cuts the frames inside an assertion from its error, so they are noted before it does.
	code := fmt.Sprintf(`Error.stackTraceLimit = 50; let $stack = ""; const $capture = Error.captureStackTrace; `+
		`Error.captureStackTrace = (error, above) => { $stack += new Error().stack; $capture(error, above); }; try { %s; } catch (error) { `+
		`if (($stack + error.stack).split("\n").map((frame) => frame.split(%s)[1]).some((place) => place && !place.includes(%s) && !/node_modules|%s/.test(place))) return; `,
		failing, root, own, testSidePath)
	// A replaced matcher leaves no frame, since expect throws after it has returned.
	// Jest itself adds the snapshot matchers as a replacement would.
	switch matcher := jsMatcherName.FindStringSubmatch(failing); {
	case matcher == nil || matcher[1] == "toMatchSnapshot":
	case p.runner == "vitest": // Its own matchers throw Chai's error.
		code += `if (error.constructor.name === "JestExtendError") return; `
	default:
		code += fmt.Sprintf(`const matcher = globalThis[Symbol.for("$$jest-matchers-object")]?.matchers?.%s; `+
			`if (matcher && !Object.getOwnPropertySymbols(matcher).some((mark) => /internal/.test(String(mark)) && matcher[mark])) return; `, matcher[1])
	}
	return code + "throw error; } finally { Error.captureStackTrace = $capture; }"
}

// jsSureFailure matches the assertions that surely throw. One of the project's own may only return false.
var jsSureFailure = lazyregexp.New(`^(expect\(|(t\.)?assert[.(])`)

// failNeighbours makes every test in the file fail, and returns the neighbours that are surely among them.
func (p jsPlanter) failNeighbours(root *syntax.Node) (edits []insertion, cases []result.Case) {
	// A computed title is kept as "", and fits any name that is reported for its line.
	type declaration struct {
		line  int
		title string
	}
	failing := map[declaration]bool{}
	for _, call := range root.Find("call_expression") {
		callee, modifiers := jsCallee(call)
		callback := jsCallback(call.Child("arguments"))
		if !slices.Contains(jsTestNames, callee) || callback == nil || callback == call.Child("arguments").Part(0) {
			continue
		}
		edits = append(edits, p.failAfter(callback, jsMakesTable(modifiers))...)
		title, literal := jsText(call.Child("arguments").Part(0))
		if !literal || jsMakesTable(modifiers) {
			title = ""
		}
		for line := call.Line; line <= callback.Line; line++ {
			failing[declaration{line, title}] = true
		}
	}
	return edits, result.Filter(p.hosted, func(c result.Case) bool {
		subtest := p.runner == "node" && c.Parent != ""
		return !subtest && (failing[declaration{c.Declared.Line, c.Name}] || failing[declaration{c.Declared.Line, ""}])
	})
}

// failAfter lets a test's body run first, so that a runner which swallows the body's own failure is seen to pass it.
func (p jsPlanter) failAfter(callback *syntax.Node, table bool) []insertion {
	body, failing := callback.Child("body"), jsPlainFailure
	for _, call := range body.Find("call_expression") {
		if _, own := jsFailing(call.Child("function")); jsSureFailure.MatchString(own) {
			failing = own
			break
		}
	}
	parameters := len(callback.Child("parameters").Parts())
	if callback.Child("parameter") != nil {
		parameters = 1
	}
	// A test that takes `done` ends when it likes, so it must fail first.
	if p.runner == "node" && parameters > 1 || (p.runner == "jest" || p.runner == "mocha") && parameters > 0 && !table {
		return []insertion{{body.Start, "{ " + failing + "; (async () => "}, {body.End, "); }"}}
	}
	// A function that was not async stays so, as a helper that calls it may not wait.
	async := ""
	if callback.Children[0].Is("async") {
		async = "async "
	}
	return []insertion{
		{body.Start, "{ const $ended = (" + async + "() => "},
		{body.End, ")(), $fail = () => { " + failing + "; }; return $ended?.then ? Promise.resolve($ended).then($fail) : $fail(); }"},
	}
}

func jsInTable(statement *syntax.Node) bool {
	for call := statement.Ancestor("call_expression"); call != nil; call = call.Ancestor("call_expression") {
		if _, modifiers := jsCallee(call); jsMakesTable(modifiers) {
			return true
		}
	}
	return false
}

func jsAnyTestCallee(root *syntax.Node) string {
	for _, call := range root.Find("call_expression") {
		if callee, _ := jsCallee(call); callee == "test" || callee == "it" {
			return callee
		}
	}
	return ""
}
