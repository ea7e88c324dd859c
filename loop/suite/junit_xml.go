package suite

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"truegreen/loop/result"
)

// junitEntry is one <testcase>. An entry with no Name is a failure of its suite.
type junitEntry struct {
	Suite, Class, Name, File string
	Line                     int
	Status                   result.Status
	Seconds                  float64
	// Text holds the messages and stack traces, and Output what the test printed.
	Text, Output string
}

// readJUnit passes on each entry of a JUnit XML report as it is read.
func readJUnit(in io.Reader, take func(junitEntry)) error {
	r := &junitParser{take: take}
	scanner := xmlScanner{start: r.start, end: r.end, text: r.text}
	switch err := scanner.scan(in); {
	case err != nil:
		return err
	case !r.isReport:
		return errors.New("it has no <testsuite>")
	case r.claimsFailures && !r.sawFailure:
		return errors.New("it counts failures, but lists none")
	}
	return nil
}

type junitParser struct {
	take   func(junitEntry)
	suites []map[string]string
	entry  *junitEntry
	// sink is where text goes. Message is the attribute that the text may repeat.
	sink                                 *strings.Builder
	body, output                         strings.Builder
	message                              string
	isReport, claimsFailures, sawFailure bool
}

func (r *junitParser) start(name string, attributes map[string]string) {
	switch name {
	case "testsuites", "testsuite":
		r.isReport, r.suites = true, append(r.suites, attributes)
		r.claimsFailures = r.claimsFailures || strings.Trim(attributes["failures"]+attributes["errors"], "0") != ""
	case "testcase":
		r.begin(attributes)
		r.entry.Name = cmp.Or(r.entry.Name, "[setup]")
	case "failure", "error":
		if r.entry == nil {
			r.begin(nil)
		}
		r.entry.Status, r.sawFailure = result.Failed, true
		r.sink, r.message = &r.body, attributes["message"]
	case "skipped", "flakyFailure", "flakyError":
		if r.entry != nil && r.entry.Status != result.Failed {
			r.entry.Status, r.sink, r.message = result.Flaky, &r.body, attributes["message"]
			if r.sawFailure = r.sawFailure || name != "skipped"; name == "skipped" {
				r.entry.Status = result.Skipped
			}
		}
	case "system-out", "system-err":
		if r.entry != nil && r.sink == nil {
			r.sink = &r.output
		}
	}
}

func (r *junitParser) begin(attributes map[string]string) {
	var suite map[string]string
	if len(r.suites) > 0 {
		suite = r.suites[len(r.suites)-1]
	}
	r.entry = &junitEntry{
		Suite: suite["name"], Class: attributes["classname"], Name: attributes["name"],
		File: cmp.Or(attributes["file"], suite["file"]), Status: result.Passed,
	}
	r.entry.Line, _ = strconv.Atoi(attributes["line"])
	if seconds, err := strconv.ParseFloat(strings.ReplaceAll(attributes["time"], ",", ""), 64); err == nil && seconds > 0 && !math.IsInf(seconds, 0) {
		r.entry.Seconds = seconds
	}
	switch attributes["status"] { // As GoogleTest and CTest write it.
	case "notrun", "disabled", "skipped":
		r.entry.Status = result.Skipped
	case "fail", "failed":
		r.entry.Status, r.sawFailure = result.Failed, true
	}
	r.output.Reset()
}

func (r *junitParser) text(text string) {
	if r.sink != nil && r.sink.Len() < maxXMLText {
		r.sink.WriteString(text)
	}
}

func (r *junitParser) end(name string) {
	switch name {
	case "testsuites", "testsuite":
		r.suites = r.suites[:len(r.suites)-1]
	case "system-out", "system-err":
		if r.sink == &r.output {
			r.sink = nil
		}
	case "failure", "error", "skipped", "flakyFailure", "flakyError":
		text := strings.TrimSpace(r.body.String())
		if !strings.Contains(text, strings.TrimSpace(r.message)) {
			text = r.message + "\n" + text
		}
		if r.entry != nil && len(r.entry.Text) < maxXMLText {
			r.entry.Text = strings.TrimSpace(r.entry.Text + "\n" + text)
		}
		r.body.Reset()
		r.sink, r.message = nil, ""
	}
	if r.entry != nil && (name == "testcase" || r.entry.Name == "" && r.sink == nil) {
		if r.entry.Name == "[setup]" {
			r.entry.Name = ""
		}
		r.entry.Output = r.output.String()
		r.take(*r.entry)
		r.entry = nil
	}
}

// readReports reads every report, and returns what is wrong with the first bad one.
func readReports(files []string, take func(file string, entry junitEntry)) error {
	var problem error
	for _, file := range files {
		in, err := os.Open(file)
		if err == nil {
			err = errors.Join(readJUnit(in, func(entry junitEntry) { take(file, entry) }), in.Close())
		}
		if err != nil && problem == nil {
			problem = fmt.Errorf("cannot use the report %s: %w", filepath.Base(file), err)
		}
	}
	return problem
}
