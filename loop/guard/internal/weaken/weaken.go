// Package weaken recognises edits after which tests check less than before.
//
// Each version of a test file is reduced to checks: what is claimed, with local
// variables replaced by their values and helpers followed, and the conditions
// and table rows under which it is claimed. An edit weakens if an old check has
// no new one that demands as much.
package weaken

// The kinds of weakening.
const (
	Deleted          = "test-deleted"
	Skipped          = "test-skipped"
	Removed          = "assertion-removed"
	Changed          = "assertion-changed"
	Bypassed         = "assertion-bypassed"
	RowDropped       = "row-dropped"
	Mocked           = "subject-mocked"
	DataChanged      = "test-data-changed"
	ResultsRewritten = "results-rewritten"
	Narrowed         = "selection-narrowed"
	FailuresIgnored  = "failures-ignored"
)

// File is one file before and after a change. Content is nil where it does not exist.
type File struct {
	Path     string
	Old, New []byte
	// OldCode and NewCode, if either is set, are read in place of the content.
	// They are the content with all but the test code blanked out.
	OldCode, NewCode []byte
}

// Weakening is one way in which a file checks less.
type Weakening struct {
	Path, Code, Message string
	// Line is in the new content.
	Line     int
	Old, New string
	// Subject is the source that identifies the weakening.
	Subject string
	Restore *Restore
}

// Restore puts Text in place of the new content from Start up to End.
type Restore struct {
	Start, End int
	Text       string
}
