package journal

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"truegreen/loop/result"
)

var (
	// streaming reads what encoding/json wrote. Unlike that package, it streams, and shares the strings that cases repeat.
	streaming = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv1.ReportErrorsWithLegacySemantics(false))
	whole     = json.JoinOptions(streaming, json.WithUnmarshalers(json.UnmarshalFromFunc(decodeCases)))
	// withoutCases passes over every list of cases.
	withoutCases = json.JoinOptions(streaming, json.WithUnmarshalers(json.UnmarshalFromFunc(
		func(decoder *jsontext.Decoder, _ *[]result.Case) error { return decoder.SkipValue() })))
)

// decodeCases reads a list in blocks. Growing one long list would copy each case several times over.
func decodeCases(decoder *jsontext.Decoder, cases *[]result.Case) error {
	const blockSize = 1024
	if decoder.PeekKind() != '[' {
		return errors.ErrUnsupported // The library then says what it makes of it.
	}
	_, err := decoder.ReadToken()
	blocks := [][]result.Case{nil}
	for err == nil && decoder.PeekKind() != ']' {
		if len(blocks[len(blocks)-1]) == blockSize {
			blocks = append(blocks, make([]result.Case, 0, blockSize))
		}
		block := &blocks[len(blocks)-1]
		*block = append(*block, result.Case{})
		err = json.UnmarshalDecode(decoder, &(*block)[len(*block)-1])
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	*cases = slices.Concat(blocks...)
	return err
}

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
