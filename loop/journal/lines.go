package journal

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"truegreen/loop/result"
)

var (
	// whole reads what encoding/json wrote. Unlike that package, it streams, and shares the strings that cases repeat.
	whole = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))
	// withoutCases passes over every list of cases.
	withoutCases = json.JoinOptions(whole, json.WithUnmarshalers(json.UnmarshalFromFunc(
		func(decoder *jsontext.Decoder, _ *[]result.Case) error { return decoder.SkipValue() })))
)

// lines finds the lines of a growing file without holding any, since one may have all the cases of a gate.
type lines struct {
	file    *os.File
	scanner *bufio.Reader
	// start is where the next line begins, and scanned how far its end has been looked for.
	start, scanned int64
}

// next returns io.EOF for a line that is still being written, or that a crash tore.
func (l *lines) next() (*io.SectionReader, error) {
	for {
		part, err := l.scanner.ReadSlice('\n')
		l.scanned += int64(len(part))
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return nil, err
		}
		line := io.NewSectionReader(l.file, l.start, l.scanned-l.start)
		l.start = l.scanned
		return line, nil
	}
}
