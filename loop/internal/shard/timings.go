package shard

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/tidwall/jsonc"

	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// LayerTimings holds seconds by check, and then by piece. The empty key is all that lies in no piece.
type LayerTimings map[string]map[string]float64

// Timings is the file that balances shards.
type Timings struct {
	Version float64                 `json:"truegreen_timings"`
	Layers  map[string]LayerTimings `json:"layers"`
}

const (
	timingsVersion = 1
	// maxSeconds is a year, which keeps every sum within an integer.
	maxSeconds = 365 * 24 * 3600
)

// ParseTimings reads a timings file. An empty object holds none.
func ParseTimings(content []byte) (Timings, error) {
	var timings Timings
	content = jsonc.ToJSON(asUTF8(content))
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&timings)
	syntax, mistyped := new(json.SyntaxError), new(json.UnmarshalTypeError)
	line := func(offset int64) int {
		return 1 + bytes.Count(content[:min(offset, int64(len(content)))], []byte("\n"))
	}
	switch {
	case timings.Version > timingsVersion:
		return Timings{}, fmt.Errorf("it has format %g, and this Truegreen reads up to %d", timings.Version, timingsVersion)
	case errors.Is(err, io.EOF):
		return Timings{}, errors.New("it is empty")
	case errors.As(err, &syntax):
		return Timings{}, fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	case errors.As(err, &mistyped):
		return Timings{}, fmt.Errorf("line %d: a %s does not belong here, among objects that hold numbers of seconds", line(mistyped.Offset), mistyped.Value)
	case err != nil:
		return Timings{}, err
	case len(bytes.TrimSpace(content[decoder.InputOffset():])) > 0:
		return Timings{}, fmt.Errorf("line %d: more follows the end of the timings", line(decoder.InputOffset()))
	}
	for _, checks := range timings.Layers {
		for check, pieces := range checks {
			for piece, seconds := range pieces {
				if seconds < 0 || seconds > maxSeconds {
					return Timings{}, fmt.Errorf("%q of check %q takes %g seconds, which no test can", piece, check, seconds)
				}
			}
		}
	}
	return timings, nil
}

// TimingsOf returns the timings file for a whole gate.
func TimingsOf(gate result.Gate) []byte {
	timings := Timings{timingsVersion, map[string]LayerTimings{}}
	for _, check := range gate.Checks {
		if timings.Layers[check.Layer] == nil {
			timings.Layers[check.Layer] = LayerTimings{}
		}
		timings.Layers[check.Layer][check.Name] = timePieces(check)
	}
	content, _ := json.MarshalIndent(timings, "", "  ") // It is plain data.
	return append(content, '\n')
}

func timePieces(check result.Check) map[string]float64 {
	type family struct {
		piece suite.Piece
		id    string
	}
	// A test's own time may take in its subtests or, where they run side by side, leave them out.
	own, below := map[family]float64{}, map[family]float64{}
	for _, c := range check.Cases {
		if piece := suite.PieceOf(check.Runner, c); c.Parent == "" {
			own[family{piece, c.ID}] += c.Seconds
		} else {
			below[family{piece, c.Parent}] += c.Seconds
			own[family{piece, c.Parent}] += 0 // A parent that is no case of its own must be summed too.
		}
	}
	pieces, total := map[string]float64{}, 0.0
	for test, seconds := range own {
		pieces[test.piece.String()] += max(seconds, below[test])
		total += max(seconds, below[test])
	}
	// What the cases do not account for is building and loading, or a runner that times no test.
	overhead := max(0, check.Seconds-total) / float64(len(pieces))
	for piece, seconds := range pieces {
		pieces[piece] = math.Round((seconds+overhead)*1000) / 1000
	}
	return pieces
}
