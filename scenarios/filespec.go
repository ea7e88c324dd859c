package scenarios

import (
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// checkFileSpecs follows how a step is laid over its entry of expect_deliverables, and warns of what never gets a say.
func (s scenario) checkFileSpecs() {
	entries := s.deliverablesByPath()
	delete(entries, "")

	found := fileChecks{read: map[*jsondoc.Node]bool{}, replacedBy: map[*jsondoc.Node]string{}, demands: map[*jsondoc.Node]demands{}}
	asserted := map[*jsondoc.Node]bool{}
	for _, step := range s.stepsOf("assert_deliverable", "assert_files", "assert_file_exists") {
		entry := entries[strings.TrimSpace(step.Get("path").Str())]
		asserted[entry] = true
		if s.is(vocabulary.Parity) && step.action == "assert_file_exists" {
			continue // It reads none of these keys.
		}
		found.add(step.Node, entry)
	}
	for _, entry := range entries {
		if !asserted[entry] {
			found.add(nil, entry)
		}
	}
	for _, loser := range found.unread() {
		s.Warnf(loser.Key.Span, codeOverridden, "this %q is never checked, because %s replaces it; merge the two",
			loser.Key.Text, found.replacedBy[loser]).With(s.Removal(loser))
	}
}

// fileKeys lists, for each demand on a file, its keys outside for_question in order of precedence.
var fileKeys = [...][]string{
	{"any_match", "content_any_match"}, {"none_match", "content_none_match"}, {"contains_all"}, {"min_markdown_bullets"}, {"contains"},
}

// demands holds, for each of fileKeys, what one file spec says: in for_question first, then under each key.
type demands [len(fileKeys)][3]*jsondoc.Node

type fileChecks struct {
	read map[*jsondoc.Node]bool
	// replacedBy says in words what took the place of a value.
	replacedBy map[*jsondoc.Node]string
	// demands is a cache, since many steps may share one entry.
	demands map[*jsondoc.Node]demands
}

func (f fileChecks) demandsOf(spec *jsondoc.Node) demands {
	all, cached := f.demands[spec]
	if !cached {
		for i, keys := range fileKeys {
			if keys[0] != "contains" {
				all[i][0] = spec.Get("for_question").Get(keys[0])
			}
			for j, key := range keys {
				all[i][j+1] = spec.Get(key)
			}
		}
		f.demands[spec] = all
	}
	return all
}

// add notes what is read when a step, which may be nil, is laid over an entry, which may be too.
func (f fileChecks) add(step, entry *jsondoc.Node) {
	own, inherited := f.demandsOf(step), f.demandsOf(entry)
	for i := range fileKeys {
		var winner *jsondoc.Node
		var name string
		for rank := range own[i] {
			for _, node := range []*jsondoc.Node{own[i][rank], inherited[i][rank]} {
				switch {
				case !isSet(node):
				case winner == nil:
					winner, name, f.read[node] = node, describe(node, rank == 0, node == own[i][rank]), true
				case repeats(node, winner):
					f.read[node] = true
				default:
					f.replacedBy[node] = name
				}
			}
		}
	}
}

func describe(node *jsondoc.Node, inQuestion, inStep bool) string {
	name := node.Key.Text
	if inQuestion {
		name = "for_question." + name
	}
	if inStep {
		return `the step's "` + name + `"`
	}
	return `"` + name + `" in "expect_deliverables"`
}

// repeats reports whether two values say the same, in which case nothing is lost.
func repeats(a, b *jsondoc.Node) bool {
	return a.Text == b.Text && slices.EqualFunc(a.Children, b.Children, repeats)
}

func (f fileChecks) unread() []*jsondoc.Node {
	var losers []*jsondoc.Node
	for loser := range f.replacedBy {
		if !f.read[loser] {
			losers = append(losers, loser)
		}
	}
	slices.SortFunc(losers, func(a, b *jsondoc.Node) int { return a.Start - b.Start })
	return losers
}
