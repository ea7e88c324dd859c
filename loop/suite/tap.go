package suite

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/loop/result"
)

func init() { register(tapRunner{}) }

// tapRunner runs any command that prints TAP, or writes it to files. It knows
// neither the language nor how to select tests, so it always runs them all.
type tapRunner struct{ plainCommand }

func (tapRunner) Name() string { return "tap" }

func (tapRunner) Jobs(site Site, _ Request) ([]Job, error) {
	if strings.TrimSpace(site.Run) == "" {
		return nil, errors.New(`a tap check needs "run", a command that prints TAP or writes it to the files that "report" matches`)
	}
	if !doublestar.ValidatePattern(site.Report) {
		return nil, fmt.Errorf(`"report" is no valid glob: %q. Write one such as "build/*.tap"`, site.Report)
	}
	reader := &tapReader{commandReader: commandReader{site: site}, parser: tapParser{site: site}}
	if site.Report != "" {
		reader.reports = watchReports(site.reportFiles)
	}
	return []Job{{Argv: []string{"sh", "-c", site.Run}, Dir: site.folder(), Reader: reader}}, nil
}

type tapReader struct {
	commandReader
	parser  tapParser
	reports reportWatch
}

func (r *tapReader) Line(line []byte) ([]byte, []result.Case) {
	log, _ := r.commandReader.Line(line)
	if r.site.Report != "" {
		return log, nil
	}
	return log, r.parser.line(string(line[:min(len(line), maxScannedLine)]))
}

func (r *tapReader) Finish(exit Exit) result.Check {
	if r.site.Report != "" {
		r.readReports()
	}
	cases, problem := r.parser.finish()
	if check, missing := r.missingTool(exit); missing && len(cases) == 0 {
		return check
	}
	switch {
	case exit.TimedOut:
		return stoppedAtLimit(cases)
	case problem != "":
		return r.incomplete(cases, "%s", problem)
	case exit.Code == 0 && result.AnyRed(cases):
		return r.incomplete(cases, "the report has failures, but the command exited with code 0")
	}
	return r.settle("the command", exit, cases)
}

func (r *tapReader) readReports() {
	for _, name := range r.reports.fresh() {
		file, err := os.Open(name)
		if err != nil {
			r.parser.problem = err.Error()
			continue
		}
		lines := bufio.NewReaderSize(file, maxScannedLine)
		for continued := false; ; {
			line, more, err := lines.ReadLine()
			if err != nil {
				break
			}
			if !continued {
				r.parser.line(string(line))
			}
			continued = more
		}
		r.parser.endStream()
		_ = file.Close()
	}
}
