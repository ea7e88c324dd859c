package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

var hostileTexts = []string{
	"plain", "::error::x", "a\n  ::add-mask::x", "a\r\u00a0\u2003::stop-commands::x", "a ##[error]x", "##\x1b[0m[error]x", ":\x00:error::x", "a%0A::error::x,file=b",
	"]]></failure><img src=x>\x00\x0b\ufffe\xff&", "a b#c?d%e:f", "```\n<img src=x>", "[x](1) {0}",
}

// commandsIn lists the lines that GitHub's runner would try as commands.
func commandsIn(output string) (commands []string) {
	for line := range strings.FieldsFuncSeq(output, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
			commands = append(commands, line)
		}
	}
	return commands
}

func FuzzTextStaysTextInCI(f *testing.F) {
	for _, text := range hostileTexts {
		f.Add(text)
	}
	f.Setenv("GITHUB_ACTIONS", "true")
	f.Fuzz(func(t *testing.T, text string) {
		run := runSaying(text)
		var terminal, summary bytes.Buffer
		NewTerminal(&terminal).Show(run)
		NewTerminal(&terminal).Say("%s", text)
		if commands := commandsIn(terminal.String() + Inert(text)); commands != nil {
			t.Errorf("the terminal issues %q", commands)
		}
		annotations := commandsIn(string(Annotations(run)))
		for _, line := range annotations {
			properties, _, _ := strings.Cut(strings.TrimPrefix(line, "::error "), "::")
			if !strings.HasPrefix(properties, "title=") || strings.Count(properties, ",") > 2 || strings.Contains(line, "##[") {
				t.Errorf("%q is not one of ours", line)
			}
		}
		if len(annotations) != 3 {
			t.Errorf("got %q, want one each for the finding, the check and the case", annotations)
		}
		var suites junitSuites
		if err := xml.Unmarshal(JUnit(run), &suites); err != nil || suites.Tests != 3 || suites.Suites[0].Cases[0].Failure == nil {
			t.Errorf("%v in\n%s", err, JUnit(run))
		}
		markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
		if err := markdown.Convert(StepSummary(run), &summary); err != nil || strings.Contains(summary.String(), "<img") {
			t.Errorf("%v in\n%s", err, &summary)
		}
	})
}

func runEnding(outcome result.Outcome, statuses ...result.Status) journal.Run {
	check := result.Check{Name: "go", Layer: "ci", State: result.Completed}
	for i, status := range statuses {
		check.Cases = append(check.Cases, result.Case{ID: fmt.Sprint("p::Test", i), Name: fmt.Sprint("Test", i), Status: status})
	}
	return journal.Run{End: journal.End{Verdict: result.Verdict{Outcome: outcome, Reason: "why"}, Final: &result.Gate{Checks: []result.Check{check}}}}
}

func TestARunThatDidNotSucceedIsRedInEveryFormat(t *testing.T) {
	for _, outcome := range []result.Outcome{
		result.OutcomeCancelled, result.OutcomeError, result.OutcomeReview, result.OutcomePartial, result.OutcomeFailed, result.OutcomePassed, result.OutcomeVerified,
	} {
		run, red := runEnding(outcome, result.Passed, result.Flaky, result.Skipped), outcome.ExitCode() != 0
		for format, isRed := range map[string]bool{
			"JUnit":       bytes.Contains(JUnit(run), []byte("<failure")),
			"SARIF":       gjson.GetBytes(SARIF(run, "v1"), `runs.0.results.#(level=="error")`).Exists(),
			"annotations": bytes.Contains(Annotations(run), []byte("::error ")),
		} {
			if isRed != red {
				t.Errorf("a run that ended %s is red in %s: %t", outcome, format, isRed)
			}
		}
	}
}

func TestJUnitCountsEachStatus(t *testing.T) {
	got := string(JUnit(runEnding(result.OutcomeFailed, result.Passed, result.Flaky, result.Skipped, result.Failed, result.NotRun)))
	if strings.Count(got, `tests="5" failures="1" errors="1" skipped="1"`) != 2 || !strings.Contains(got, `name="Test3" classname="p"`) {
		t.Error(got)
	}
}

func TestAFailureThatAVerifiedChangeLeavesIsAWarning(t *testing.T) {
	if got := string(Annotations(runEnding(result.OutcomeVerified, result.Failed))); got != "::warning title=Test0 failed::Test0 failed\n" {
		t.Error(got)
	}
}

func TestSARIFFitsItsSchemaAndGitHub(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(testenv.Installed(t, "sarif/schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(content []byte) error {
		value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(content))
		return schema.Validate(value)
	}
	runs := []journal.Run{{}, runEnding(result.OutcomePassed, result.Passed), runEnding(result.OutcomeFailed, result.Flaky, result.Failed)}
	for _, text := range hostileTexts {
		runs = append(runs, runSaying(text))
	}
	if validate(bytes.ReplaceAll(SARIF(runs[2], "v1"), []byte(`"error"`), []byte(`"bad"`))) == nil {
		t.Error("the schema passes a mistake")
	}
	for _, run := range runs {
		content := SARIF(run, "v1")
		if err := validate(content); err != nil {
			t.Errorf("%v in\n%s", err, content)
		}
		const place = "locations.0.physicalLocation."
		for list, required := range map[string][]string{
			"runs.0.tool.driver.rules": {"id", "shortDescription.text", "fullDescription.text", "help.text"},
			"runs.0.results": {
				"message.text", "partialFingerprints.primaryLocationLineHash", place + "artifactLocation.uri",
				place + "region.startLine", place + "region.startColumn", place + "region.endLine", place + "region.endColumn",
			},
		} {
			for _, item := range gjson.GetBytes(content, list).Array() {
				for _, property := range required {
					if item.Get(property).String() == "" {
						t.Errorf("GitHub requires %s in %s", property, item)
					}
				}
			}
		}
	}
	const file = "c:d e#f?%.go"
	uri, err := url.Parse(gjson.GetBytes(SARIF(runSaying(file), "v1"), "runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri").String())
	if err != nil || strings.TrimPrefix(uri.Path, "./") != file {
		t.Errorf("the file reads back as %v: %v", uri, err)
	}
}

func TestAHugeRunStaysWithinGitHubsLimits(t *testing.T) {
	run := runEnding(result.OutcomeFailed)
	for i := range sarifResults + 1 {
		c := result.Case{ID: fmt.Sprint(i), Status: result.Failed}
		if i < 60 {
			c.Excerpt = strings.Repeat("é ", 10_000)
		}
		run.Final.Checks[0].Cases = append(run.Final.Checks[0].Cases, c)
	}
	if summary := StepSummary(run); len(summary) > 1<<19 || !bytes.Contains(summary, []byte("And 1951 more")) {
		t.Errorf("the summary has %d bytes", len(summary))
	}
	if got := gjson.GetBytes(SARIF(run, "v1"), "runs.0.[results.#,properties.omittedResults]").Raw; got != "[2000,1]" {
		t.Errorf("results and omitted results: %s", got)
	}
}
