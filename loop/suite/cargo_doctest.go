package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

// crateItem stands for the empty path of a crate's own documentation.
const crateItem = "(crate)"

var (
	rustFence = lazyregexp.New("^\\s*(`{3,}|~{3,})([^`]*)$")
	// rustFenceWord matches the words after a fence that leave its block a test.
	rustFenceWord = lazyregexp.New(`^(should_panic|no_run|ignore(-.*)?|compile_fail|test_harness|standalone_crate|edition\d+|E\d{4})$`)
)

// addDoctests adds the fenced Rust blocks of the comments that start with a marker.
func (w *rustWalk) addDoctests(nodes []*syntax.Node, marker string, scope rustScope) {
	if w.target.kind != "doc" {
		return
	}
	open, isTest := "", false
	for _, node := range nodes {
		if !node.Is("line_comment") {
			continue
		}
		text, isDoc := strings.CutPrefix(strings.TrimRight(node.Text(), "\r\n"), marker)
		fence, tests := rustFence.FindStringSubmatch(text), &scope.module.tests
		switch {
		case !isDoc:
		case open == "" && fence != nil:
			if open, isTest = fence[1], isRustFence(fence[2]); isTest {
				at := result.Location{File: scope.file, Line: node.Line}
				*tests = append(*tests, rustTest{target: w.target, item: strings.Join(scope.names, "::"), Location: at, uncertain: true})
			}
		case open != "":
			if isTest {
				(*tests)[len(*tests)-1].endLine = node.Line
			}
			if fence != nil && strings.HasPrefix(fence[1], open) && strings.TrimSpace(fence[2]) == "" {
				open = ""
			}
		}
	}
}

func isRustFence(info string) bool {
	words := strings.Fields(strings.ReplaceAll(info, ",", " "))
	return slices.Contains(words, "rust") || !slices.ContainsFunc(words, func(word string) bool { return !rustFenceWord.MatchString(word) })
}

// nameDoctests sorts doctests, and names each by its item and its place among that item's, never by its line.
func nameDoctests(tests []rustTest) {
	slices.SortStableFunc(tests, func(a, b rustTest) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	twins := twinCounter{}
	for i := range tests {
		tests[i].name = twins.distinct(cmp.Or(tests[i].item, crateItem))
	}
}

// printed is the name that the test binary knows the test by.
func (t rustTest) printed() string {
	if t.target.kind != "doc" {
		return t.name
	}
	return fmt.Sprintf("%s - %s(line %d)", t.File, strings.TrimLeft(t.item+" ", " "), t.Line)
}

var doctestName = lazyregexp.New(`^(.+?) - (?:(.*) )?\(line (\d+)\)$`)

func (s *cargoSuite) parseDoctest(target *cargoTarget, printed string) rustTest {
	test := rustTest{target: target, item: printed}
	if match := doctestName.FindStringSubmatch(printed); match != nil {
		test.item = match[2]
		if file, ok := s.resolve(s.workspace, match[1]); ok {
			test.File = file
			test.Line, _ = strconv.Atoi(match[3])
		}
	}
	return test
}

// doctestFilters selects one doctest. Rustdoc splits filters at spaces, so no
// filter can be a whole name: one word of it is matched, and what else has that word is skipped.
func (s *cargoSuite) doctestFilters(test rustTest, siblings []rustTest) []string {
	words := func(t rustTest) []string {
		return strings.Fields(t.item + " " + strings.TrimPrefix(t.File, s.workspace+"/") + " " + strconv.Itoa(t.Line) + ")")
	}
	var best []string
	own := test.printed()
	for _, word := range words(test) {
		filters := []string{word}
		for _, other := range siblings {
			if len(filters) > 40 || len(siblings) > 2000 {
				break
			}
			if name := other.printed(); name != own && libtestSelects(filters, name) {
				if at := slices.IndexFunc(words(other), func(w string) bool { return !strings.Contains(own, w) }); at >= 0 {
					filters = append(filters, "--skip", words(other)[at])
				} else {
					filters = append(filters, slices.Repeat([]string{word}, 41)...) // No word tells them apart.
				}
			}
		}
		if best == nil || len(filters) < len(best) {
			best = filters
		}
		if len(best) <= 5 { // Short enough, and the earlier words outlast moved lines.
			break
		}
	}
	return slices.Compact(best)
}
