package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
)

// state is how a row is drawn. Only statePassed and stateVerified are green.
type state string

const (
	stateNone      state = "none"
	statePassed    state = "passed"
	stateVerified  state = "verified"
	stateStale     state = "stale"
	stateFailed    state = "failed"
	stateError     state = "error"
	stateFlaky     state = "flaky"
	stateReview    state = "review"
	statePartial   state = "partial"
	stateAvailable state = "available"
	stateRunning   state = "running"
	stateProgress  state = "progress"
	stateMet       state = "met"
	stateUnmet     state = "unmet"
	stateSkipped   state = "skipped"
	stateNotRun    state = "not-run"
)

// unless takes the green out of a state that is stale.
func (s state) unless(stale bool) state {
	if stale && (s == statePassed || s == stateVerified) {
		return stateStale
	}
	return s
}

// labelRunes bounds a row's label and description. Its tooltip has more.
const labelRunes = 200

// row is a line of any view, ready to draw.
type row struct {
	ID          string    `json:"id"`
	Kind        string    `json:"kind"`
	Label       string    `json:"label"`
	Description string    `json:"description,omitempty"`
	Tooltip     string    `json:"tooltip,omitempty"`
	State       state     `json:"state"`
	Stale       bool      `json:"stale,omitempty"`
	Expanded    bool      `json:"expanded,omitempty"`
	Location    *location `json:"location,omitempty"`
	Run         string    `json:"run,omitempty"`
	Actions     []action  `json:"actions"`
	Children    []*row    `json:"children"`

	// These are for tests.
	Status     result.Status `json:"status,omitempty"`
	Seconds    float64       `json:"seconds,omitempty"`
	Unresolved bool          `json:"unresolved,omitempty"`
	Failure    *failure      `json:"failure,omitempty"`
	// Partial keeps a client that sums up the children itself from taking the row for green.
	Partial bool `json:"partial,omitempty"`
	// Counters is for a loop, and Path and Line for a finding.
	Counters *counters `json:"counters,omitempty"`
	Path     string    `json:"path,omitempty"`
	Line     int       `json:"line,omitempty"`
}

// newRow puts each text on one line, since a test or an agent may have written it.
func newRow(id, kind, label, description string, s state) *row {
	return &row{ID: id, Kind: kind, Label: board.OneLine(label, labelRunes), Description: board.OneLine(description, labelRunes), State: s}
}

// MarshalJSONTo gives an action as the views have it.
func (a action) MarshalJSONTo(encoder *jsontext.Encoder) error {
	name := strings.TrimPrefix(a.command, "truegreen.")
	if a.argument.Proposal {
		name = "proposal"
	}
	return json.MarshalEncode(encoder, &struct {
		Name      string      `json:"name"`
		Title     string      `json:"title"`
		Command   string      `json:"command"`
		Arguments [1]argument `json:"arguments"`
	}{name, a.title, a.command, [1]argument{a.argument}})
}

type location struct {
	URI   string         `json:"uri"`
	Range protocol.Range `json:"range"`
}

// view is a project at one moment, from which one answer is made.
type view struct {
	*project
	board   *board.Board
	locator *locator
	uris    map[string]uri.URI
	// target is the argument of a command on the whole project.
	target argument
	// several is true if the answer has other projects too.
	several bool
}

func (p *project) view() *view {
	v := &view{project: p, board: p.board.Load(), locator: newLocator(), uris: map[string]uri.URI{}}
	v.target = argument{URI: string(p.server.uriOf(p.Root))}
	for _, doc := range p.server.documentsIn(p) {
		v.locator.open(doc)
	}
	return v
}

// layerNames lists the project's layers in order, and then any others that have results.
func (v *view) layerNames() []string {
	names := layers.Names(v.catalog(v.Root).layers)
	for _, name := range v.board.LayerNames() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// named puts the project's name before a text, where it could be taken for another's.
func (v *view) named(text string) string {
	if !v.several {
		return text
	}
	return joined(filepath.Base(v.Root), text)
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func (v *view) uriOf(file string) string {
	if v.uris[file] == "" {
		v.uris[file] = v.server.uriOf(v.abs(file))
		v.index.show(v.abs(file))
	}
	return string(v.uris[file])
}

// lineOf returns the start of a line, without reading the file. It is nil outside the project.
func (v *view) lineOf(at result.Location) *location {
	if !filepath.IsLocal(at.File) {
		return nil
	}
	start := protocol.Position{Line: uint32(max(0, at.Line-1))}
	return &location{v.uriOf(at.File), protocol.Range{Start: start, End: start}}
}

// placeOf returns where a tested place is now, or nil if its file is gone.
func (v *view) placeOf(place board.Place) *location {
	if !filepath.IsLocal(place.File) || v.locator.source(v.abs(place.File)) == nil {
		return nil
	}
	return &location{v.uriOf(place.File), v.locator.source(v.abs(place.File)).rangeOf(place)}
}
