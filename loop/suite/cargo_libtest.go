package suite

import (
	"cmp"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// libtestRun follows the output of one test binary, or of one crate's doctests.
// Stable Rust has no structured report, so its text is checked against its own totals.
type libtestRun struct {
	*cargoReader
	selection *cargoSelection
	declared  []rustTest
	started   bool
	// output is what belongs to no one test.
	output  commandReader
	results map[string]*libtestResult
	order   []*libtestResult
	// announced, failures and ignored add up the counts that were printed. Batch is the count of the batch that is open.
	announced, batch, failures, ignored int
	open, closed                        bool
	// repeats counts results under a name already seen, which a harness of the project's own may give.
	repeats int
	// inFailures is true in the part that tells of each failure. Detail is the one being told.
	inFailures      bool
	detail, pending *libtestResult
	// refusal is Cargo's line about a binary that failed.
	refusal string
}

type libtestResult struct {
	printed string
	// status is empty for a test that started and has not ended.
	status  result.Status
	text    *excerpt
	excerpt string
	places  []result.Frame
	// function is the last line of a backtrace.
	function string
	inTrace  bool
	// endsInOK is true if noise seems to have come just before an "ok".
	endsInOK bool
}

func (r *cargoReader) newRun(selection *cargoSelection) *libtestRun {
	return &libtestRun{cargoReader: r, selection: selection, declared: r.testsOf(selection.target), results: map[string]*libtestResult{}}
}

var (
	libtestOpening = lazyregexp.New(`^running (\d+) tests?(?: \(shuffle seed: \d+\))?$`)
	// Output that tests do not capture can come before and inside a result's line.
	libtestLine     = lazyregexp.New(`test (\S+|\S.*? - .*?\(line \d+\))(?: - (?:should panic|compile fail|compile))? +\.\.\. (.*)$`)
	ownHarnessLine  = lazyregexp.New(`^test (.+?) +\.\.\. (.*)$`)
	libtestSummary  = lazyregexp.New(`^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured`)
	libtestHeading  = lazyregexp.New(`^---- (.+) stdout ----$`)
	libtestCulprit  = lazyregexp.New(`^thread '(.+)'(?: \(\d+\))? has overflowed its stack|^test (.+) has been running for over`)
	libtestRefusal  = lazyregexp.New(`error: (test|doctest) failed, to rerun pass`)
	rustTraceLine   = lazyregexp.New(`^\s+\d+: (.*)$`)
	libtestStatuses = map[string]result.Status{"ok": result.Passed, "FAILED": result.Failed, "ignored": result.Skipped}
)

func (r *libtestRun) detailed() bool { return r.open && r.inFailures }

func (r *libtestRun) heard() int { return len(r.order) + r.repeats }

func (r *libtestRun) line(text string) []result.Case {
	if match := libtestSummary.FindStringSubmatch(text); match != nil && r.open && r.close(match[1:]) {
		return nil
	}
	if r.detailed() {
		r.explain(text)
		return nil
	}
	if match := libtestOpening.FindStringSubmatch(text); match != nil && !r.open {
		r.batch, _ = strconv.Atoi(match[1])
		r.announced, r.open, r.inFailures = r.announced+r.batch, true, false
		return nil
	}
	if r.open && text == "failures:" && r.heard() >= r.announced {
		r.inFailures = true
		return nil
	}
	if strings.Contains(text, " ... ") {
		pattern := libtestLine
		if !r.selection.target.harness {
			pattern = ownHarnessLine
		}
		// The code under test can print results and totals of its own, but its real failure still follows.
		if match := pattern.FindStringSubmatch(text); match != nil && (r.open || r.results[match[1]] != nil) {
			if pattern == ownHarnessLine && r.results[match[1]] != nil {
				r.repeats++
			}
			r.pending, text = r.result(match[1]), match[2]
		}
	}
	word, reason, _ := strings.Cut(text, ", ")
	if status := libtestStatuses[word]; status != "" && r.pending != nil {
		ended := r.pending
		if r.pending = nil; ended.status != result.Failed {
			ended.status, ended.excerpt = status, shortText(reason, maxLabelBytes)
		}
		return []result.Case{{ID: r.selection.target.unit + "::" + ended.printed, Name: ended.printed, Status: ended.status}}
	}
	if r.pending != nil && text != "" {
		r.pending.endsInOK = strings.HasSuffix(text, "ok")
	}
	if match := libtestCulprit.FindStringSubmatch(text); match != nil && r.open && match[1] != "main" && match[1] != "<unknown>" {
		r.result(cmp.Or(match[1], match[2]))
	}
	if libtestRefusal.MatchString(text) {
		r.refusal = text
	}
	r.output.output.addLine([]byte(text))
	if len(r.output.places) < maxMentions {
		r.output.places = addMentions(r.output.places, r.placesIn(text)...)
	}
	return nil
}

func (r *libtestRun) result(printed string) *libtestResult {
	if r.results[printed] == nil {
		printed = strings.Clone(printed)
		r.results[printed] = &libtestResult{printed: printed}
		r.order = append(r.order, r.results[printed])
	}
	return r.results[printed]
}

// close ends the batch, unless the totals are those of some other run that a test printed.
func (r *libtestRun) close(counts []string) bool {
	total := 0
	for _, count := range counts {
		n, _ := strconv.Atoi(count)
		total += n
	}
	if total != r.batch {
		return false
	}
	r.tell(nil)
	failed, _ := strconv.Atoi(counts[1])
	r.failures, r.open, r.closed, r.pending = r.failures+failed, false, true, nil
	ignored, _ := strconv.Atoi(counts[2])
	r.ignored += ignored
	r.settleHidden()
	return true
}

// settleHidden gives a status to the tests whose results noise hid, and which the list of failures lacks.
// They passed, unless the totals count more ignored tests than were seen.
func (r *libtestRun) settleHidden() {
	unseen := r.ignored
	for _, test := range r.order {
		if test.status == result.Skipped {
			unseen--
		}
	}
	for _, test := range r.order {
		if test.status == "" && unseen > 0 && !test.endsInOK {
			test.status = result.Skipped
		}
		test.status = cmp.Or(test.status, result.Passed)
	}
}

// explain reads a line of the part that tells of each failure, and then lists them.
func (r *libtestRun) explain(text string) {
	if match := libtestHeading.FindStringSubmatch(text); match != nil && r.results[match[1]] != nil {
		r.tell(r.results[match[1]])
		return
	}
	test := r.detail
	switch {
	case text == "failures:":
		r.tell(nil)
		return
	case test == nil:
		if listed := r.results[strings.TrimPrefix(text, "    ")]; listed != nil {
			listed.status = result.Failed
		}
		return
	case text == "stack backtrace:":
		test.inTrace = true
	case test.inTrace && strings.HasPrefix(text, " "):
		if match := rustTraceLine.FindStringSubmatch(text); match != nil {
			test.function = shortText(match[1], maxLabelBytes)
		}
	case strings.HasPrefix(text, "note: Some details are omitted"):
	default:
		test.inTrace, test.function = false, ""
		test.text.addLine([]byte(text))
	}
	if len(test.places) < maxMentions {
		for _, place := range r.placesIn(text) {
			if place.Label = test.function; len(test.places) == 0 || test.places[len(test.places)-1].Location != place.Location {
				test.places = append(test.places, place)
			}
		}
	}
}

func (r *libtestRun) tell(next *libtestResult) {
	if told := r.detail; told != nil {
		told.excerpt, told.text = r.budget.take(told.text.String()), nil
	}
	if r.detail = next; next != nil {
		next.text = &excerpt{}
	}
}

// placesIn reads the compiler's paths from the workspace, and a backtrace's from the package.
func (r *libtestRun) placesIn(text string) []result.Frame {
	if !strings.Contains(text, ".rs:") {
		return nil
	}
	if strings.Contains(text, " at ./") {
		return r.mentions(r.selection.target.owner.dir, text)
	}
	return r.mentions(r.workspace, text)
}
