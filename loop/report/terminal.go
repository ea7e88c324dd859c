package report

import (
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"truegreen/loop/internal/secret"
	"truegreen/loop/result"
)

type colour string

const (
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	dim    colour = "2"
	bold   colour = "1"
)

var outcomeColours = map[result.Outcome]colour{
	result.OutcomeVerified: green, result.OutcomePassed: green,
	result.OutcomeReview: yellow, result.OutcomePartial: yellow, result.OutcomeCancelled: yellow,
	result.OutcomeFailed: red, result.OutcomeError: red,
}

// Terminal writes for a person: in colour on a terminal, and plain lines elsewhere.
type Terminal struct {
	out io.Writer
	// screen is nil unless out is a terminal that can redraw a line.
	screen  *os.File
	colours bool
}

// NewTerminal follows NO_COLOR and TERM=dumb.
func NewTerminal(out io.Writer) Terminal {
	t := Terminal{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		t.screen, t.colours = file, os.Getenv("NO_COLOR") == ""
	}
	return t
}

// paint cleans a text, so that the only terminal codes written are our own.
func (t Terminal) paint(c colour, text string) string {
	if text = secret.Clean(text); !t.colours || c == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func (t Terminal) line(parts ...string) { _, _ = fmt.Fprintln(t.out, Inert(strings.Join(parts, ""))) }

func (t Terminal) fact(label, value string) {
	if value != "" {
		t.line("  ", t.paint(dim, label+": "), t.paint("", value))
	}
}

// Say writes one plain line.
func (t Terminal) Say(format string, args ...any) { t.line(t.paint("", fmt.Sprintf(format, args...))) }

func (t Terminal) table(header string, rows [][]string) {
	table := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, header)
	for _, row := range rows {
		for i := range row {
			row[i] = strings.ReplaceAll(oneLine(row[i]), "\t", " ")
		}
		_, _ = fmt.Fprintln(table, Inert(strings.Join(row, "\t")))
	}
	_ = table.Flush()
}
