package scenarios

import (
	"slices"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// producer returns the first step that makes the scenario one that produces files, or nil.
func (s scenario) producer() *step {
	var found []step
	switch s.kind {
	case vocabulary.Collab:
		found = s.stepsOf("assert_files", "assert_deliverable", "approve_file_changes")
	case vocabulary.Implement, vocabulary.Parity:
		found = slices.DeleteFunc(s.stepsOf("send"), func(send step) bool { return !letsAgentWrite(send.Get("metadata")) })
	}
	if len(found) == 0 {
		return nil
	}
	return &found[0]
}

func letsAgentWrite(metadata *jsondoc.Node) bool {
	mode := word(metadata.Get("editor_mode"))
	return mode == "agent" || anySet(metadata, "implementation_session") && mode != "ask" && mode != "plan"
}

func (s scenario) checkDeliverables(producer *step) {
	const advice = `list them in "expect_deliverables", or set "expect_no_deliverables": true`
	entries := s.Root.Get("expect_deliverables")
	switch {
	case entries == nil:
		s.Errorf(producer.at, codeMissingDeliverables, "this step makes the scenario produce files; %s", advice)
	case entries.Is(jsondoc.Array) && len(entries.Children) == 0:
		s.Errorf(entries.Span, codeMissingDeliverables, "the scenario produces files; %s", advice)
	}
	for _, entry := range entries.Items() {
		path := entry.Get("path")
		if word(path) != "" && mustExist(entry) && !hasQualityBar(entry) {
			s.Errorf(path.Span, codeWeakDeliverable,
				`too little is asked of %s; add "contains", "any_match", "llm_judge", or patterns in "for_question"`, jsondoc.Show(path.Text))
		}
	}
}

func hasQualityBar(spec *jsondoc.Node) bool {
	return anySet(spec, "llm_judge", "contains", "any_match", "content_any_match") ||
		anySet(spec.Get("for_question"), "any_match", "none_match", "contains_all")
}

// checkWaits makes a scenario wait for the work itself, since an agent may say that it is done before it is.
func (s scenario) checkWaits(producer *step) {
	const advice = `"until_file_exists", "until_file_match" or "until_metadata_keys"`
	waits, settled := s.stepsOf("wait_reply"), false
	for _, wait := range waits {
		if anySet(wait.Node, vocabulary.Conditions()...) {
			settled = true
		} else if phrase := wait.Get("until_any_match"); isSet(phrase) {
			s.Errorf(phrase.Key.Span, codeWeakWait, "what an agent says does not show that files were written; wait with %s", advice)
			settled = true // Following that advice meets the other rule too.
		}
	}
	switch {
	case settled:
	case len(waits) == 0:
		s.Errorf(producer.at, codeWeakWait, `nothing waits for the files; add a "wait_reply" step with %s`, advice)
	default:
		s.Errorf(waits[len(waits)-1].at, codeWeakWait, "a reply does not show that files were written; add %s", advice)
	}
}
