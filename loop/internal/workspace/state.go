package workspace

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
)

// stateVersion changes when files that an older version placed must not be trusted.
const stateVersion = 1

// state is what Reset left in the worktree. It may be out of date, which costs
// only time: a file is trusted only while it still has its recorded stamp.
type state struct {
	Version int
	Files   map[string]record
	Index   stamp
	Setup   setupState
	// Seals maps each build cache to a digest of its stamps, as they were when verification last left it.
	Seals map[string]string
	// Intact maps each downloaded package that matched its checksum to a digest of that checksum and its stamps.
	Intact map[string]string

	// saved is what its file holds. Encoding tens of thousands of records costs more than comparing them.
	saved *state
}

func (s state) clone() *state {
	s.Files, s.Seals, s.Intact, s.Setup.Removed, s.saved = maps.Clone(s.Files), maps.Clone(s.Seals), maps.Clone(s.Intact), maps.Clone(s.Setup.Removed), nil
	return &s
}

func (s state) isSaved() bool {
	old := s.saved
	return old != nil && s.Setup.Key == old.Setup.Key && s.Setup.Sources == old.Setup.Sources &&
		maps.Equal(s.Setup.Removed, old.Setup.Removed) && maps.Equal(s.Seals, old.Seals) && maps.Equal(s.Intact, old.Intact) && maps.Equal(s.Files, old.Files)
}

// origin says how a file came to be in the worktree.
type origin int

const (
	fromCommit origin = iota + 1
	fromCheckout
	fromSetup
)

type record struct {
	Origin origin
	Stamp  stamp
	// Entry is what a file of the commit was checked out from.
	Entry entry
	// Source is the stamp of the user's file that this one is a copy of.
	Source stamp
	// Link is the target given to a link of the commit that led into the user's checkout.
	Link string
}

func loadState(file string) state {
	var s state
	content, _ := os.ReadFile(file)
	if gob.NewDecoder(bytes.NewReader(content)).Decode(&s) != nil || s.Version != stateVersion || s.Files == nil {
		return state{Version: stateVersion, Files: map[string]record{}}
	}
	content, _ = os.ReadFile(filepath.Join(filepath.Dir(file), indexStampFile))
	_ = json.Unmarshal(content, &s.Index) // With an older stamp, the index is only made again.
	s.saved = s.clone()
	return s
}

// save may fail unnoticed, since the next run then only copies more.
func (s *state) save(file string) {
	index, _ := json.Marshal(s.Index) // It holds only numbers.
	_ = replaceFile(filepath.Join(filepath.Dir(file), indexStampFile), index)
	var content bytes.Buffer
	if !s.isSaved() && gob.NewEncoder(&content).Encode(s) == nil {
		s.saved = s.clone()
		_ = replaceFile(file, content.Bytes())
	}
}
