package history

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"truegreen/loop/journal"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/text"
)

// observe lists, oldest first, what the runs measured on trees that the checkout holds or has held.
func (h *History) observe(runs []journal.Run, fingerprint string) []board.Observation {
	holds := func(seen board.Observation) bool { return fingerprint != "" && seen.Fingerprint == fingerprint }
	var observations []board.Observation
	for _, run := range slices.Backward(runs) {
		if seen, ok := board.OnCheckout(run); ok {
			seen.Outlines, _ = h.outlines.of(seen, "checkout", holds(seen))
			observations = append(observations, seen)
		}
		if seen, ok := board.OnChange(run); ok {
			var held bool
			seen.Outlines, held = h.outlines.of(seen, "change", holds(seen))
			if held || run.Settled == journal.Applied {
				observations = append(observations, seen)
			}
		}
	}
	h.outlines.keep(h.runs)
	return observations
}

// surveys lists, oldest first, the gaps that the runs found.
func (h *History) surveys(runs []journal.Run, fingerprint string) []board.Observation {
	var surveys []board.Observation
	for _, run := range slices.Backward(runs) {
		if seen, ok := board.OnGaps(run); ok {
			seen.Outlines, _ = h.outlines.of(seen, "gaps", fingerprint != "" && seen.Fingerprint == fingerprint)
			surveys = append(surveys, seen)
		}
	}
	return surveys
}

// outlinesPrefix begins the names of the files, in a run's folder, that let results find their lines after a restart.
const outlinesPrefix = "editor-lines-"

type outlinesKey struct{ run, tree string }

type fileOutlines struct {
	byFile map[string]text.Outline
	// exact is true if they were taken while the checkout held the tree.
	exact bool
}

// outlines remembers the files that results point into, as they were when tested.
type outlines struct {
	root  string
	known map[outlinesKey]fileOutlines
}

func newOutlines(root string) outlines { return outlines{root, map[outlinesKey]fileOutlines{}} }

// noteStart takes the files that the user may save again before the run has results.
func (o outlines) noteStart(run string, files []string) {
	o.known[outlinesKey{run, "start"}] = fileOutlines{byFile: o.read(files)}
}

// of returns an observation's outlines, and whether the checkout was ever seen to hold its tree.
func (o outlines) of(seen board.Observation, tree string, holds bool) (map[string]text.Outline, bool) {
	key := outlinesKey{seen.Run.ID, tree}
	file := filepath.Join(seen.Run.Dir, outlinesPrefix+tree+".json")
	found, ok := o.known[key]
	if !ok {
		found.byFile, found.exact = load(file)
	}
	missing := slices.DeleteFunc(seen.Files(), func(name string) bool { return found.byFile[name] != text.Outline{} })
	switch {
	case holds && !found.exact:
		found = fileOutlines{o.read(seen.Files()), true}
		save(file, found.byFile)
	case holds && len(missing) > 0: // Findings come after the gate.
		added := o.read(missing)
		maps.Copy(added, found.byFile)
		found.byFile = added
		save(file, found.byFile)
	case !ok && !found.exact && tree == "checkout":
		found.byFile = o.guess(seen.Run, "guess", missing)
	case !found.exact && tree == "gaps" && len(missing) > 0:
		found.byFile = o.guess(seen.Run, "gaps-guess", missing)
	}
	o.known[key] = found
	return found.byFile, found.exact
}

// guess is for a tree that the checkout was not seen to hold. The earliest guess is the best, so it is kept.
func (o outlines) guess(run journal.Run, name string, files []string) map[string]text.Outline {
	file := filepath.Join(run.Dir, outlinesPrefix+name+".json")
	earlier, _ := load(file)
	byFile := o.read(files)
	maps.Copy(byFile, o.known[outlinesKey{run.ID, "start"}].byFile)
	if maps.Copy(byFile, earlier); len(byFile) > len(earlier) {
		save(file, byFile)
	}
	return byFile
}

func (o outlines) read(files []string) map[string]text.Outline {
	byFile := make(map[string]text.Outline, len(files))
	for _, file := range files {
		content, _ := text.Decode(text.Read(filepath.Join(o.root, file)))
		byFile[file] = text.New(content).Outline()
	}
	return byFile
}

func load(file string) (byFile map[string]text.Outline, ok bool) {
	content, _ := os.ReadFile(file)
	ok = json.Unmarshal(content, &byFile) == nil
	return byFile, ok
}

// save may fail: results then stay on their old line numbers after a restart.
func save(file string, byFile map[string]text.Outline) {
	if content, err := json.Marshal(byFile); err == nil {
		_ = renameio.WriteFile(file, content, 0o600)
	}
}

func (o outlines) keep(runs map[string]journal.Run) {
	maps.DeleteFunc(o.known, func(key outlinesKey, _ fileOutlines) bool {
		_, kept := runs[key.run]
		return !kept
	})
}
