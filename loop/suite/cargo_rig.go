package suite

import (
	"cmp"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// rustFailure fails without making the code after it unreachable, which a lint would refuse.
const rustFailure = " assert!(1 == 2); "

var (
	rustReturn = lazyregexp.New(`\breturn\b`)
	rustMain   = lazyregexp.New(`\bfn main\b`)
	// rustUnusualFence matches a doctest that is not simply run to its end.
	rustUnusualFence = lazyregexp.New(`should_panic|no_run|compile_fail|test_harness`)
)

// rig makes each test fail at its end. A doctest passes when its process
// exits with code 0, so nothing else shows that it got that far.
func (s *cargoSuite) rig(hosted []result.Case, source []byte) (edits []insertion, cases []result.Case) {
	hosts, groups := s.hostsOf(hosted, source), byDeclaration(hosted)
	if hosts == nil {
		return nil, nil
	}
	functions := map[int]*syntax.Node{}
	for _, function := range syntax.Parse(hosts[0].File, source).Root.Find("function_item") {
		functions[function.End] = function
	}
	lines := strings.SplitAfter(string(source), "\n")
	for _, host := range hosts {
		var own []insertion
		switch {
		case host.target.kind != "doc" && !host.expectsPanic:
			own = rigRustFunction(functions[host.end])
		case host.target.kind == "doc" && groups[host.id()][0].Declared == host.Location: // Rustdoc may count blocks that are not located.
			own = rigDoctest(lines, host)
		}
		if own != nil {
			edits, cases = append(edits, own...), append(cases, groups[host.id()]...)
		}
	}
	return edits, cases
}

func rigRustFunction(function *syntax.Node) []insertion {
	body, returns := function.Child("body"), function.Child("return_type")
	switch {
	case body == nil || body.Part(0).Is("inner_attribute_item"):
		return nil
	case rustReturn.MatchString(body.Text()) || returns.Is("abstract_type"):
		return []insertion{{body.Start + 1, rustFailure}}
	}
	// The empty statement keeps a lint from calling the inner braces needless.
	opening := "{ let outcome: " + cmp.Or(returns.Text(), "()") + " = "
	return []insertion{{body.Start, opening}, {body.Start + 1, " (); "}, {body.End, ";" + rustFailure + "outcome }"}}
}

// rigDoctest need not yield code that compiles, since that fails too.
func rigDoctest(lines []string, host rustTest) []insertion {
	if host.endLine <= host.Line+1 || !strings.ContainsAny(lines[host.endLine-1], "`~") || rustUnusualFence.MatchString(lines[host.Line-1]) {
		return nil
	}
	fence, code := lines[host.Line-1], lines[host.Line:host.endLine-1]
	if strings.HasSuffix(strings.TrimSpace(code[len(code)-1]), ">(())") { // The value of a doctest that uses `?` stays last.
		code = code[:len(code)-1]
	}
	start, text := len(strings.Join(lines[:host.Line], "")), strings.Join(code, "")
	marker := fence[:strings.IndexAny(fence, "`~")]
	var edits []insertion
	for _, main := range rustMain.FindAllStringIndex(text, -1) {
		edits = append(edits, insertion{start + main[1], "_part"})
	}
	switch {
	case edits != nil:
		return append(edits, insertion{start + len(text), marker + "fn main() { let _ = main_part();" + rustFailure + "}\n"})
	case rustReturn.MatchString(text):
		return nil
	}
	return []insertion{{start + len(text), marker + ";" + rustFailure + "\n"}}
}
