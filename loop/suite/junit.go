package suite

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/loop/result"
)

func init() { register(junitRunner{}) }

// junitRunner runs any command that writes JUnit XML. It knows neither the
// language nor how to select tests, so it always runs them all.
type junitRunner struct{ plainCommand }

func (junitRunner) Name() string { return "junit" }

func (junitRunner) Jobs(site Site, _ Request) ([]Job, error) {
	if strings.TrimSpace(site.Run) == "" || site.Report == "" {
		return nil, errors.New(`a junit check needs "run", its command, and "report", a glob for the XML files that the command writes`)
	}
	if !doublestar.ValidatePattern(site.Report) {
		return nil, fmt.Errorf(`"report" is no valid glob: %q. Write one such as "build/reports/*.xml"`, site.Report)
	}
	reader := &junitReader{commandReader: commandReader{site: site}, reports: watchReports(site.reportFiles)}
	return []Job{{Argv: []string{"sh", "-c", site.Run}, Dir: site.folder(), Reader: reader}}, nil
}

type junitReader struct {
	commandReader
	reports reportWatch
}

func (r *junitReader) Finish(exit Exit) result.Check {
	var cases []result.Case
	var budget excerptBudget
	twins, stacks, rerun := twinCounter{}, newJavaStacks(r.site), r.site.rerunCheck()
	files := r.reports.fresh()
	err := readReports(files, func(_ string, entry junitEntry) {
		c := r.caseOf(entry, stacks)
		c.ID, c.Excerpt, c.Rerun = twins.distinct(c.ID), budget.take(c.Excerpt), rerun
		cases = append(cases, c)
	})
	if check, missing := r.missingTool(exit); missing && len(files) == 0 {
		return check
	}
	switch {
	case exit.TimedOut:
		return stoppedAtLimit(cases)
	case err != nil:
		return r.incomplete(cases, "%v", err)
	case len(files) == 0:
		if exit.Code != 0 {
			cases = append(cases, unitFault(r.site.in("junit"), "exit", r.output.String(), r.places))
			cases[0].Rerun = rerun
		}
		return r.incomplete(cases, "the command wrote no new report that matches %q", r.site.Report)
	case exit.Code == 0 && result.AnyRed(cases):
		return r.incomplete(cases, "the report has failures, but the command exited with code 0")
	}
	return r.settle("the command", exit, cases)
}

func (r *junitReader) caseOf(entry junitEntry, stacks javaStacks) result.Case {
	// Some tools name a suite or a test by an absolute path, which differs from one workspace to the next.
	relative := strings.NewReplacer(r.site.Root+"/", "")
	unit := relative.Replace(cmp.Or(entry.Class, entry.Suite, "junit"))
	if r.site.Dir != "." {
		unit = r.site.Dir + ":" + unit
	}
	name := cmp.Or(relative.Replace(entry.Name), "[setup]")
	c := result.Case{ID: unit + "::" + name, Name: name, Unit: unit, Status: entry.Status, Seconds: entry.Seconds}
	c.Fault = entry.Name == "" && entry.Status == result.Failed
	if file, ok := r.site.resolve(r.site.Dir, entry.File); ok {
		c.Declared = result.Location{File: file, Line: max(entry.Line, 0)}
	}
	c.Location = c.Declared
	if entry.Status == result.Passed {
		return c
	}
	text := withoutColor(entry.Text + "\n" + entry.Output)
	c.Excerpt = clip(text)
	if entry.Status == result.Failed {
		places := stacks.frames(r.site.Dir, text)
		for line := range strings.Lines(text) {
			places = addMentions(places, r.site.mentions(r.site.Dir, line)...)
		}
		pinFailure(&c, places, func(f result.Frame) bool { return f.File == c.Declared.File })
		if c.File == "" {
			pinFailure(&c, places, func(f result.Frame) bool { return strings.Contains(strings.ToLower(f.File), "test") })
		}
		if c.File == "" {
			pinFailure(&c, places, func(result.Frame) bool { return true })
		}
	}
	return c
}
