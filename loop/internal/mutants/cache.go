package mutants

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"truegreen/loop/internal/mutate"
)

const cacheVersion = 1

// Cache keeps verdicts by content. A mutant stays noticed while its file and the
// tests that reach that file are unchanged. It stays missed only while all code is unchanged.
type Cache struct {
	Dir string
	// Sum returns a hash of a file's content, and Context is one of all code, tests and configuration.
	Sum     func(file string) string
	Context string
}

type cacheEntry struct {
	Version   int                `json:"version"`
	Context   string             `json:"context"`
	Sums      map[string]string  `json:"sums"`
	Witnesses []string           `json:"witnesses"`
	Dark      []mutate.Stretch   `json:"dark"`
	Verdicts  map[string]Verdict `json:"verdicts"`
}

func (c Cache) path(file *File) string { return filepath.Join(c.Dir, ID(file.Path)+".json") }

// sum stands for all code where it is asked for tests that cannot be located.
func (c Cache) sum(file string) string { return cmp.Or(c.Sum(file), c.Context) }

// Load gives a file the verdicts that still hold, and returns how many.
func (c Cache) Load(file *File) (known int) {
	var entry cacheEntry
	content, _ := os.ReadFile(c.path(file))
	if json.Unmarshal(content, &entry) != nil || entry.Version != cacheVersion || entry.Sums[file.Path] == "" {
		return 0
	}
	for name, sum := range entry.Sums {
		if c.sum(name) != sum {
			return 0
		}
	}
	for _, stretch := range entry.Dark {
		if stretch.Start < 0 || stretch.Start > stretch.End || stretch.End > len(file.Source) {
			return 0
		}
	}
	current := entry.Context == c.Context
	if current {
		file.Dark, file.Witnesses, file.Measured = entry.Dark, entry.Witnesses, true
	}
	for _, mutant := range file.Mutants {
		if verdict := entry.Verdicts[mutant.ID]; verdict.Fate != Unjudged && (current || !verdict.Fate.Missed()) {
			mutant.Verdict = verdict
			known++
		}
	}
	return known
}

// Save keeps a measured file's verdicts.
func (c Cache) Save(file *File) error {
	entry := cacheEntry{cacheVersion, c.Context, map[string]string{file.Path: c.Sum(file.Path)}, file.Witnesses, file.Dark, map[string]Verdict{}}
	for _, witness := range file.Witnesses {
		entry.Sums[witness] = c.sum(witness)
	}
	for _, mutant := range file.Mutants {
		if mutant.Fate != Unjudged {
			entry.Verdicts[mutant.ID] = mutant.Verdict
		}
	}
	content, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(c.path(file), content, 0o600)
}
