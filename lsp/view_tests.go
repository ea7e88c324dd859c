package lsp

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/excerpt"
)

// eagerFiles is the most test files that a layer may have for all to be read unasked.
const eagerFiles = 200

// failure is why a test's row is not green.
type failure struct {
	Message  string    `json:"message"`
	Expected *string   `json:"expected,omitempty"`
	Actual   *string   `json:"actual,omitempty"`
	Location *location `json:"location,omitempty"`
	Frames   []frame   `json:"frames"`
}

type frame struct {
	Label    string    `json:"label"`
	Location *location `json:"location"`
}

func (r request) tests() (any, error) {
	views, err := r.views()
	if err != nil {
		return nil, err
	}
	var rows []*row
	for _, v := range views {
		v.index.expand(r.Expand)
		known := v.catalog(v.Root)
		for _, name := range v.layerNames() {
			layer, _ := layers.Named(known.layers, name) // One that only a loop detected has results, and no checks.
			layer.Name = name
			rows = append(rows, layerTree{v, layer, known.checkout}.row())
		}
	}
	return map[string]any{"rows": rows}, nil
}

// layerTree makes the rows of one layer.
type layerTree struct {
	*view
	layer    layers.Layer
	checkout layers.Checkout
}

func (t layerTree) id(kind, name string) string {
	return kind + ":" + t.Root + "#" + t.layer.Name + "#" + name
}

func (t layerTree) row() *row {
	name, measured := t.layer.Name, t.board.Layer(t.layer.Name)
	top := newRow(t.id("layer", ""), "layer", name, t.named(""), layerState(measured))
	top.Tooltip, top.Expanded, top.Children = t.layer.Description, true, t.files(top.ID)
	if measured != nil {
		_, summary, _ := strings.Cut(measured.Summary(), name+": ")
		top.Description, top.Stale, top.Run = t.named(summary), measured.Stale, measured.Run
		top.Partial = !measured.Green
		if problems := measured.Problems(); len(problems) > 0 {
			top.Failure = &failure{Message: strings.Join(problems, "\n")}
		}
	}
	t.addActions(top, "layer "+name, t.target.withLayer(name))
	if slices.ContainsFunc(t.board.Running, func(run journal.Run) bool { return run.Kind == journal.Gate && slices.Contains(run.Layers, name) }) {
		top.State = stateRunning
	}
	return top
}

func (t layerTree) files(layerID string) []*row {
	files := t.testFiles(layerID)
	results := t.resultsByFile(files)
	rows := t.cases("", t.target, nil, results[""])
	for file := range results {
		files[file] = true
	}
	delete(files, "")
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if r := t.file(file, files[file], results[file]); r != nil {
			rows = append(rows, r)
		}
	}
	return rows
}

// testFiles maps each file that may declare tests to whether it is to be read.
func (t layerTree) testFiles(layerID string) map[string]bool {
	files := map[string]bool{}
	for _, file := range t.checkout.Files {
		if slices.ContainsFunc(t.layer.Checks, func(check layers.Check) bool { return mayDeclare(check, file) }) {
			files[file] = t.locator.isOpen(t.abs(file)) || t.index.isExpanded(t.id("file", file))
		} else if t.locator.isOpen(t.abs(file)) {
			if declared, _ := t.declaredIn(t.layer, t.checkout, file); len(declared) > 0 {
				files[file] = true
			}
		}
	}
	all := len(files) <= eagerFiles || t.index.isExpanded(layerID)
	for file := range files {
		files[file] = files[file] || all
	}
	return files
}

// resultsByFile puts a result in the file that declares its test now, else in that which the run named, else under "".
func (t layerTree) resultsByFile(files map[string]bool) map[string][]board.Result {
	homes := map[string]string{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if files[file] {
			declared, _ := t.declaredIn(t.layer, t.checkout, file)
			for _, c := range declared {
				homes[c.ID] = file
			}
		}
	}
	results := map[string][]board.Result{}
	for _, found := range t.board.Results(t.layer.Name) {
		file := cmp.Or(homes[found.ID], homes[found.Parent], found.Declared.File)
		if !filepath.IsLocal(file) {
			file = ""
		}
		results[file] = append(results[file], found)
	}
	return results
}

// file returns nil for a file that turns out to have no tests.
func (t layerTree) file(file string, read bool, results []board.Result) *row {
	r := newRow(t.id("file", file), "file", file, "", stateNone)
	target := argument{URI: t.uriOf(file)}
	if r.Location, r.Unresolved = t.lineOf(result.Location{File: file}), !read; read {
		declared, exists := t.declaredIn(t.layer, t.checkout, file)
		if !exists && !slices.ContainsFunc(results, func(found board.Result) bool { return !found.Stale }) {
			return nil
		}
		if r.Children = t.cases(file, target, declared, results); len(r.Children) == 0 {
			return nil
		}
	}
	var tally result.Tally
	for _, found := range results {
		tally.Add(*found.Case)
	}
	if r.sumChildren(); tally != (result.Tally{}) {
		r.Description = tally.String() + staleSuffix(r.Stale)
	}
	r.Expanded = r.State == stateFailed
	t.addActions(r, file, target.withFile(t.layer.Name))
	return r
}

func staleSuffix(stale bool) string {
	if stale {
		return " (stale)"
	}
	return ""
}

// cases joins what a file declares to what was measured, with subtests under their tests.
func (t layerTree) cases(file string, target argument, declared []result.Case, results []board.Result) (top []*row) {
	rows, ids := make(map[string]*row, len(results)), make([]string, 0, len(results))
	parents := map[string]string{}
	rowOf := func(c result.Case) *row {
		if rows[c.ID] == nil {
			rows[c.ID], ids = newRow(t.id("case", file+"#"+c.ID), "case", cmp.Or(c.Name, board.ShortName(c.ID)), "", stateNone), append(ids, c.ID)
			if rows[c.ID].Location = t.lineOf(c.Declared); c.Parent != "" {
				parents[c.ID] = c.Parent
			}
		}
		return rows[c.ID]
	}
	for _, c := range declared {
		rowOf(c)
	}
	for _, found := range results {
		t.measure(rowOf(*found.Case), found)
	}
	for _, found := range results {
		if found.Parent != "" {
			rowOf(result.Case{ID: found.Parent, Declared: found.Declared})
		}
	}
	for _, id := range ids {
		// A subtest of a subtest goes beside it, so that no journal can make a circle of rows.
		parent := parents[id]
		if parents[parent] != "" {
			parent = parents[parent]
		}
		if above := rows[parent]; above != nil && parents[parent] == "" {
			above.Children, rows[id].Location = append(above.Children, rows[id]), cmp.Or(above.Location, rows[id].Location)
			rows[id].Label = strings.TrimPrefix(rows[id].Label, above.Label+"/")
		} else {
			// A Java test's name begins with its class, which the file's row has said.
			rows[id].Label = strings.TrimPrefix(rows[id].Label, strings.TrimSuffix(filepath.Base(file), ".java")+".")
			top = append(top, rows[id])
		}
	}
	for _, id := range ids {
		r := rows[id]
		r.sumChildren()
		r.Expanded = r.State == stateFailed && len(r.Children) > 0
		t.addActions(r, board.OneLine(r.Label, nameRunes), target.withCase(t.layer.Name, id))
	}
	return top
}

func (t layerTree) measure(r *row, found board.Result) {
	r.Status, r.Stale, r.Run, r.Seconds = found.Status, found.Stale, found.Run, found.Seconds
	r.State, r.Description = state(found.Status).unless(found.Stale), strings.TrimSpace(staleSuffix(found.Stale))
	if found.Failure == nil {
		return
	}
	r.Tooltip, r.Failure = found.Failure.Message, &failure{Message: found.Failure.Message, Location: t.placeOf(found.Failure.Place)}
	if expected, actual, ok := excerpt.Comparison(found.Excerpt); ok {
		r.Failure.Expected, r.Failure.Actual = &expected, &actual
	}
	for _, related := range found.Failure.Related {
		if at := t.placeOf(related.Place); at != nil {
			r.Failure.Frames = append(r.Failure.Frames, frame{related.Label, at})
		}
	}
}

// sumChildren gives a row the worst state among its own and its children's. It is green only if all of them have run.
func (r *row) sumChildren() {
	worst := []state{stateNone, stateSkipped, statePassed, statePartial, stateFlaky, stateStale, stateNotRun, stateFailed}
	unrun := false
	for _, child := range r.Children {
		r.State = worst[max(slices.Index(worst, r.State), slices.Index(worst, child.State), 0)]
		r.Stale, unrun = r.Stale || child.Stale, unrun || child.State == stateNone
		r.Partial = r.Partial || child.Partial || unrun || child.Stale || child.State == stateNotRun
	}
	if r.State = r.State.unless(r.Stale); unrun && r.State == statePassed {
		r.State = statePartial
	}
}

func (t layerTree) addActions(r *row, name string, target argument) {
	r.Actions = []action{commandAction("Gate "+name, commandGate, target)}
	if r.Kind == "case" && r.Status != "" && filepath.Ext(target.URI) == ".json" {
		if path, _ := t.board.Transcript(t.layer.Name, target.Case, ""); path != "" {
			r.Actions = append(r.Actions, commandAction("Open the transcript", commandTranscript, target))
		}
	}
	if r.State != stateFailed && r.State != stateNotRun {
		return
	}
	if offer, ok := t.offerFor(r, target.Case); ok {
		r.Actions = append(r.Actions, offerActions(t.target, offer)[:2]...)
	} else {
		r.Actions = append(r.Actions, commandAction("Fix "+name, commandFix, target))
	}
}

// offerFor returns a case's fix or, for a file or a layer, the one that all of its red rows share.
func (t layerTree) offerFor(r *row, id string) (journal.Run, bool) {
	if r.Kind == "case" {
		return t.board.OfferFor(t.layer.Name, id)
	}
	runs := map[string]bool{}
	for _, child := range r.Children {
		for _, a := range child.Actions {
			if a.command == commandApply || a.command == commandFix {
				runs[a.argument.Run] = true
			}
		}
	}
	if len(runs) != 1 || runs[""] {
		return journal.Run{}, false
	}
	return t.board.Run(slices.Collect(maps.Keys(runs))[0]), true
}
