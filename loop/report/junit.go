package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"path"
	"strings"

	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func junitSays(text, otherwise string) *junitMessage {
	text = cmp.Or(strings.TrimSpace(secret.Clean(text)), otherwise)
	first, _, _ := strings.Cut(text, "\n")
	return &junitMessage{clip(first, 200), text}
}

func (n *junitCounts) add(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}

// JUnit returns a run as JUnit XML, with a suite for each check. A run that did not succeed never reads as green.
func JUnit(run journal.Run) []byte {
	all := junitSuites{junitCounts: junitCounts{Name: "truegreen " + oneLine(subject(run)), Time: junitTime(run.Gate().Seconds())}}
	add := func(name string, seconds float64, cases []junitCase) {
		suite := junitSuite{junitCounts{Name: oneLine(name), Time: junitTime(seconds)}, run.Started.UTC().Format("2006-01-02T15:04:05"), cases}
		for _, c := range cases {
			suite.add(c)
			all.add(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	for _, check := range run.Gate().Checks {
		var cases []junitCase
		for _, c := range result.Own(check.Cases) {
			cases = append(cases, junitCaseOf(run, c))
		}
		if check.State != result.Completed {
			cases = append(cases, junitCase{Name: "[check]", Class: oneLine(check.Name), Time: junitTime(0), Error: junitSays(check.Problem(), "")})
		}
		add(check.Layer+": "+check.Name, check.Seconds, cases)
	}
	var own []junitCase
	for _, p := range problemsOf(run) {
		if !p.warning && p.rule != ruleFailed && p.rule != ruleCheck {
			own = append(own, junitCase{
				Name: strings.TrimSpace(p.title + " " + oneLine(Place(p.at))), Class: "truegreen", File: oneLine(p.at.File), Line: p.at.Line,
				Time: junitTime(0), Failure: junitSays(p.text, p.title),
			})
		}
	}
	if own != nil {
		add("truegreen", 0, own)
	}
	content, _ := xml.MarshalIndent(all, "", "  ") // It replaces the characters that XML cannot hold.
	return []byte(xml.Header + string(content) + "\n")
}

func junitTime(seconds float64) string { return fmt.Sprintf("%.3f", seconds) }

// junitCaseOf names a case by its id, since CI systems take two cases with one class and name for one.
func junitCaseOf(run journal.Run, c result.Case) junitCase {
	class, name, _ := strings.Cut(oneLine(c.ID), "::")
	test := junitCase{Name: cmp.Or(name, class), Class: class, Line: c.Line, Time: junitTime(c.Seconds)}
	if c.File != "" {
		test.File = oneLine(path.Join(run.Root, c.File))
	}
	switch c.Status {
	case result.Passed:
	case result.Flaky:
		test.Output = "Flaky: it failed and passed on one tree.\n" + secret.Clean(caseText(c))
	case result.Skipped:
		test.Skipped = junitSays(c.Excerpt, "skipped")
	case result.Failed:
		test.Failure = junitSays(caseText(c), "failed")
	default:
		test.Error = junitSays(c.Excerpt, "It was kept from running.")
	}
	return test
}
