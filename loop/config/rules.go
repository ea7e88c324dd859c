package config

import (
	"path/filepath"
	"slices"
	"strings"

	"truegreen/scenarios/jsondoc"
)

// checkWork makes sure that a check says what to run, in one way.
func checkWork(doc *jsondoc.Document, check *jsondoc.Node) {
	suite, run, scenarios := check.Get("suite"), check.Get("run"), check.Get("scenarios")
	if suite == nil && run == nil && scenarios == nil {
		doc.Errorf(check.Head(), codeNothingToRun, `this check has nothing to run; add "suite", "run" or "scenarios"`)
		return
	}
	if other := check.First("suite", "run"); scenarios != nil && other != nil {
		doc.Errorf(other.Key.Span, codeClashingKeys, `%q cannot stand beside "scenarios"; give each a check of its own`, other.Key.Text)
		return
	}
	checkPlaying(doc, check)
	format := suite.Str() == "junit" || suite.Str() == "tap"
	if format && run == nil {
		doc.Errorf(suite.Span, jsondoc.CodeMissingKey, `%q is a report format; add "run" with the command that writes it`, suite.Text)
	}
	checkReport(doc, check, format)
}

func checkReport(doc *jsondoc.Document, check *jsondoc.Node, format bool) {
	suite, report := check.Get("suite"), check.Get("report")
	if strings.TrimSpace(report.Str()) != "" {
		dir := check.Get("dir").Str()
		if !filepath.IsLocal(dir) {
			dir = "." // It is unset, or has its own error.
		}
		checkGlobFrom(doc, report, dir)
	}
	switch {
	case report == nil && suite.Str() == "junit":
		doc.Errorf(suite.Span, jsondoc.CodeMissingKey, `"junit" is read from files; add "report" with a glob such as "build/results/*.xml"`)
	case report != nil && !format && (suite == nil || slices.Contains(Suites(), suite.Str())):
		doc.Errorf(report.Key.Span, codeClashingKeys, `"report" is read only with "suite": "junit" or "tap"; write one of those, or remove it`)
	}
}
