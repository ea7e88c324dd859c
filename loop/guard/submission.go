package guard

import (
	"path"

	"truegreen/internal/lazyregexp"
)

// submission is the files that a change adds or edits. A nil one has none.
type submission struct {
	files map[string][]byte
	// paths holds those files and the folders above them.
	paths map[string]bool
	// rustNames holds the names of the files that its Rust code or manifests take in.
	rustNames map[string]bool
}

var rustInclude = lazyregexp.New(`(?:\bpath\s*=|\binclude\s*![\s({\[]*)\s*r?#*["']([^"'\n]+)`)

func submissionOf(changes []Change) *submission {
	s := &submission{map[string][]byte{}, map[string]bool{}, map[string]bool{}}
	for _, change := range changes {
		if change.Deleted {
			continue
		}
		s.files[change.Path], s.paths[change.Path] = present(change.Content), true
		for _, folder := range foldersAbove(change.Path) {
			s.paths[folder] = true
		}
		if path.Ext(change.Path) == ".rs" || path.Base(change.Path) == "Cargo.toml" {
			for _, match := range rustInclude.FindAllSubmatch(change.Content, -1) {
				s.rustNames[path.Base(string(match[1]))] = true
			}
		}
	}
	return s
}

func (s *submission) read(file string) []byte {
	if s == nil {
		return nil
	}
	return s.files[file]
}
