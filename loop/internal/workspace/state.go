package workspace

import (
	"bytes"
	"encoding/gob"
	"os"
	"reflect"
)

// stateVersion changes when files that an older version placed must not be trusted.
const stateVersion = 2

// state is what Reset left in the worktree. It may be out of date, which costs
// only time: a file is trusted only while it still has its recorded stamp.
type state struct {
	files ledger
	making
	passing
	saved making
}

// making says how the recorded files were made. It is saved in one step with
// them, or setup could be taken as done while its files are swept away.
type making struct {
	Setup setupState
	// Conversion is the digest of the settings under which git wrote the commit's files.
	Conversion string
}

// lasting is the part of the state that is large, and seldom changes.
type lasting struct {
	Version int
	Records []record
	Making  making
}

// passing is the part of the state that is small, and changes on every use.
type passing struct {
	Index stamp
	// Seals maps each build cache to a digest of its stamps, as they were when verification last left it.
	Seals map[string]string
	// Intact maps each downloaded package that matched its checksum to a digest of that checksum and its stamps.
	Intact map[string]string
}

func loadState(from *slot) state {
	stored := readGob[lasting](from.path(stateFile))
	if stored.Version != stateVersion {
		return state{files: newLedger(nil)}
	}
	return state{newLedger(stored.Records), stored.Making, readGob[passing](from.path(passingFile)), stored.Making}
}

// save may fail unnoticed, since the next run then only copies more.
func (s *state) save(to *slot) {
	_ = writeGob(to.path(passingFile), s.passing)
	changed := s.files.changed || !reflect.DeepEqual(s.making, s.saved)
	if changed && writeGob(to.path(stateFile), lasting{stateVersion, s.files.records, s.making}) == nil {
		s.files.changed, s.saved = false, s.making
	}
}

// readGob returns the zero value for a file that is missing or damaged.
func readGob[T any](file string) T {
	var value, zero T
	content, _ := os.ReadFile(file)
	if gob.NewDecoder(bytes.NewReader(content)).Decode(&value) != nil {
		return zero
	}
	return value
}

func writeGob(file string, value any) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(value); err != nil {
		return err
	}
	return replaceFile(file, content.Bytes())
}
