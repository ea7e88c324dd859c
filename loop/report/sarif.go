package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// sarifResults keeps a file within what GitHub takes: 10 MB when compressed.
const sarifResults = 2000

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID    string    `json:"id"`
	Short sarifText `json:"shortDescription"`
	Full  sarifText `json:"fullDescription"`
	Help  sarifText `json:"help"`
}

type sarifTool struct {
	Driver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	} `json:"driver"`
}

// object is a part of the format that is written in one place.
type object = map[string]any

type sarifRun struct {
	Tool        sarifTool `json:"tool"`
	Invocations []object  `json:"invocations"`
	ColumnKind  string    `json:"columnKind"`
	Results     []object  `json:"results"`
	Properties  object    `json:"properties"`
}

var sarifRules = map[string][3]string{
	ruleFailed:  {"A test failed", "A test, scenario or command failed, or its unit did not build.", "The message ends with a command that reruns it alone."},
	ruleFlaky:   {"A test is flaky", "A case failed and passed on one tree.", "`truegreen flakes` lists how often it fails."},
	ruleCheck:   {"A check did not finish", "A check could not run, timed out, or gave an incomplete report.", "`truegreen doctor` says what is missing."},
	ruleOutcome: {"The run did not succeed", "The run did not succeed, and no single test is to blame.", "`truegreen show` gives the reason."},
}

func sarifRuleOf(id string) sarifRule {
	texts, known := sarifRules[id]
	if !known {
		texts = [3]string{"Finding: " + id, "A reason to distrust the change: it may weaken or game the tests.", "If it is harmless, `truegreen dismiss` takes the id that `truegreen show` lists."}
	}
	return sarifRule{id, sarifText{texts[0]}, sarifText{texts[1]}, sarifText{texts[2]}}
}

// sarifLiteral keeps text from being read as a link or a placeholder.
var sarifLiteral = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns a run's problems as SARIF 2.1.0, with every property that GitHub's code scanning requires.
func SARIF(run journal.Run, version string) []byte {
	out := sarifRun{
		Invocations: []object{{"executionSuccessful": run.Outcome != result.OutcomeError && run.Outcome != result.OutcomeCancelled}},
		ColumnKind:  "utf16CodeUnits", Results: []object{},
	}
	driver := &out.Tool.Driver
	driver.Name, driver.Version, driver.Rules = "Truegreen", version, []sarifRule{}
	problems := problemsOf(run)
	for _, p := range problems[:min(len(problems), sarifResults)] {
		rule := slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == p.rule })
		if rule < 0 {
			rule, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRuleOf(p.rule))
		}
		out.Results = append(out.Results, object{
			"ruleId": p.rule, "ruleIndex": rule, "level": p.level(),
			"message":             sarifText{sarifLiteral.Replace(strings.TrimSpace(p.title + ".\n" + p.text))},
			"locations":           []object{{"physicalLocation": sarifPlace(run, p)}},
			"partialFingerprints": object{"primaryLocationLineHash": fmt.Sprintf("%.8x:1", sha256.Sum256([]byte(p.key)))},
		})
	}
	out.Properties = object{"run": run.ID, "outcome": run.Outcome, "reason": oneLine(run.Reason), "omittedResults": len(problems) - len(out.Results)}
	content, _ := json.MarshalIndent(struct { // It is plain data.
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{out}}, "", "  ")
	return append(content, '\n')
}

func (p problem) level() string {
	if p.warning {
		return "warning"
	}
	return "error"
}

// sarifPlace puts a problem that has no file on the configuration, since GitHub shows none without a place.
func sarifPlace(run journal.Run, p problem) object {
	file, line := cmp.Or(p.at.File, path.Join(run.Root, "truegreen.json")), max(1, p.at.Line)
	span := p.span
	if span.Column < 1 || span.EndLine < line || span.EndColumn < 1 {
		span = result.Span{Column: 1, EndLine: line, EndColumn: 1}
	}
	return object{
		"artifactLocation": object{"uri": (&url.URL{Path: file}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           object{"startLine": line, "startColumn": span.Column, "endLine": span.EndLine, "endColumn": span.EndColumn},
	}
}
