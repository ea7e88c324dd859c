package scenarios

import (
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// withDeliverables lays each file step over its entry of expect_deliverables, and adds a step for each entry that is left.
func (s scenario) withDeliverables(steps []Step, options Options) []Step {
	list := s.Root.Get("expect_deliverables")
	if list == nil {
		return steps
	}
	s.checkPart(list, vocabulary.File(vocabulary.Collab).Field("expect_deliverables").Shape, options.Keys)
	entries, asserted := s.deliverablesByPath(), map[*jsondoc.Node]bool{}
	for i, step := range steps {
		entry := entries[step.Word("path")]
		if entry == nil || !step.takes(entry) {
			continue
		}
		steps[i].Node = overlay(entry, step.Node)
		steps[i].Foreign = foreignCheck(steps[i])
		// assert_file_exists asks no judge, so an entry that wants one still needs its own step.
		asserted[entry] = asserted[entry] || step.Action != "assert_file_exists" || !wantsJudge(entry)
	}
	for _, entry := range list.Items() {
		if path := entry.Get("path"); path != nil && !asserted[entry] {
			steps = append(steps, s.widen(Step{Node: entry, Action: "assert_deliverable", At: Spot(path)}, options))
		}
	}
	return steps
}

// deliverablesByPath holds the first entry of expect_deliverables for each path.
func (s scenario) deliverablesByPath() map[string]*jsondoc.Node {
	entries := map[string]*jsondoc.Node{}
	for _, entry := range slices.Backward(s.Root.Get("expect_deliverables").Items()) {
		entries[strings.TrimSpace(entry.Get("path").Str())] = entry
	}
	return entries
}

// takes reports whether the step is laid over an entry that has its path.
func (s Step) takes(entry *jsondoc.Node) bool {
	if s.Action == "assert_file_exists" {
		return s.Known() && mustExist(entry) // It may be showing that there is a file to delete.
	}
	return s.Known() && (s.Action == "assert_deliverable" || s.Action == "assert_files")
}

// overlay returns an object with the members of both, where the upper's win. Each keeps its place in the text.
func overlay(lower, upper *jsondoc.Node) *jsondoc.Node {
	merged := *upper
	merged.Children = slices.Clone(lower.Members())
	for _, member := range upper.Members() {
		switch below := lower.Get(member.Key.Text); {
		case below != nil && member.Key.Text == "for_question":
			merged.Children = append(merged.Children, overlay(below, member))
		case isSet(member) || member.IsFalse() || member.Is(jsondoc.Object):
			merged.Children = append(merged.Children, member)
		}
	}
	return &merged
}

// MustExist reports whether a file step wants its file there, and not gone.
func (s Step) MustExist() bool { return s.Action != "assert_file_absent" && mustExist(s.Node) }

// Judged reports whether a file step wants a model's opinion of its file.
func (s Step) Judged() bool {
	return (s.Action == "assert_deliverable" || s.Action == "assert_files") && wantsJudge(s.Node)
}

func wantsJudge(spec *jsondoc.Node) bool {
	judge := spec.Get("llm_judge")
	return mustExist(spec) && (judge.IsTrue() || judge.Is(jsondoc.Object) && !judge.Get("enabled").IsFalse())
}

// Demand returns what a file spec asks under a key such as "any_match": in for_question first, then under each of its names.
func Demand(spec *jsondoc.Node, key string) *jsondoc.Node {
	candidates := []*jsondoc.Node{spec.Get("for_question").Get(key), spec.Get(key), spec.Get("content_" + key)}
	if i := slices.IndexFunc(candidates, isSet); i >= 0 {
		return candidates[i]
	}
	return nil
}

func mustExist(spec *jsondoc.Node) bool {
	return !spec.Get("must_exist").IsFalse() && !spec.Get("must_not_exist").IsTrue()
}
