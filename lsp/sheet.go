package lsp

import (
	"bytes"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"truegreen/loop/config"
	"truegreen/loop/guard"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/text"
	"truegreen/scenarios/jsondoc"
)

// sheet is what can be said of an open file without any run.
type sheet struct {
	doc *document
	// project is nil for a file in none.
	project *project
	saved   []byte
	unsaved bool
	// validated is true for a scenario or the configuration.
	validated bool
	// head is the file as HEAD has it: nil until it is needed, and empty if there is none to compare with.
	head               *string
	problems, weakened []note
	// edited is when the text last changed. While the user types, uncompared puts off the comparison with HEAD.
	edited     time.Time
	uncompared bool
}

const (
	// typingGap is the longest time between two edits of someone who is typing.
	typingGap = 500 * time.Millisecond
	// typingLull is how long a comparison waits for the next key. It costs ten times as much as validation.
	typingLull = 25 * time.Millisecond
)

// readSheet examines a version of a document, keeping what still holds from an earlier sheet, which may be nil.
func (s *server) readSheet(doc *document, old *sheet, headMoved bool) *sheet {
	now := &sheet{doc: doc}
	root := filepath.Dir(doc.file)
	if inGitFolder(doc.file) {
		return now
	}
	now.saved = text.Read(doc.file)
	now.unsaved = doc.differsFrom(now.saved)
	if p, err := s.projectOf(root); err == nil {
		now.project, root = p, p.Root
	}
	now.validate(root)
	if old != nil && !headMoved && old.project == now.project {
		now.head = old.head
	}
	if old != nil && old.doc.version != doc.version {
		// A warning that is showing is never put off, or it would flicker.
		now.edited, now.uncompared = time.Now(), now.validated && old.weakened == nil && time.Since(old.edited) < typingGap
	}
	if !now.uncompared {
		now.compareWithHead()
	}
	return now
}

// writtenSince reports whether the file has changed on disk by the time of a later sheet, or of closing if that is nil.
func (s *sheet) writtenSince(later *sheet) bool {
	switch {
	case inGitFolder(s.doc.file):
		return false
	case later == nil:
		return !bytes.Equal(s.saved, text.Read(s.doc.file))
	}
	return !bytes.Equal(s.saved, later.saved)
}

var severities = map[jsondoc.Severity]protocol.DiagnosticSeverity{
	jsondoc.SeverityError:   protocol.DiagnosticSeverityError,
	jsondoc.SeverityWarning: protocol.DiagnosticSeverityWarning,
	jsondoc.SeverityInfo:    protocol.DiagnosticSeverityInformation,
}

func (s *sheet) validate(root string) {
	if !isJSON(s.doc.file) || s.project != nil && s.project.isFixture() {
		return
	}
	var problems []jsondoc.Diagnostic
	problems, s.validated = config.ValidateFile(root, s.doc.file, []byte(s.doc.text.String()))
	for _, problem := range problems {
		found := newNote(rangeOf(s.doc.text, jsondoc.Span{Start: problem.Start, End: problem.End}), severities[problem.Severity], problem.Code, problem.Message)
		for i, fix := range problem.Fixes {
			mend := editAction(fix.Title, rangeOf(s.doc.text, fix.Span), s.doc.text.Adapt(fix.NewText))
			mend.preferred = i == 0 && !fix.Drops
			found.actions = append(found.actions, mend)
		}
		s.problems = append(s.problems, found)
	}
}

func (s *sheet) compareWithHead() {
	p := s.project
	if p == nil || !p.HasRepository() {
		return
	}
	file := p.relative(s.doc.file)
	if !s.validated && !guard.MayHoldTests(p.FromTop(file)) {
		return
	}
	if s.hasError() {
		return // A slip of the hand is not a decision to check less.
	}
	if s.head == nil {
		committed, _ := p.AtHead(p.ctx, file)
		content, certain := text.Decode(committed)
		if s.head = &content; !certain {
			content = "" // Its letters would all seem changed.
		}
	}
	if *s.head == "" || text.Same(*s.head, s.doc.text.String()) {
		return
	}
	for _, weakening := range s.weakenings(p.FromTop(file), []byte(s.doc.text.Adapt(*s.head)), []byte(s.doc.text.String())) {
		found := newNote(s.doc.text.LineRange(weakening.Line), protocol.DiagnosticSeverityWarning, weakening.Code, board.Weakening(weakening.Finding))
		found.finding = weakening.ID
		if undo := weakening.Restore; undo != nil {
			found.actions = []action{editAction("Restore it as it is in HEAD", s.doc.text.Range(undo.Start, undo.End), s.doc.text.Adapt(undo.Text))}
		}
		s.weakened = append(s.weakened, found)
	}
}

// weakenings takes any file that is validated for a scenario, wherever it lies, unless it is the configuration.
func (s *sheet) weakenings(file string, old, now []byte) []guard.Weakening {
	if s.validated && filepath.Base(file) != config.FileName {
		return guard.ScenarioWeakenings(file, old, now, config.SkipTags(s.project.Root, s.doc.file))
	}
	return guard.Weakenings(file, old, now)
}

func (s *sheet) hasError() bool {
	return slices.ContainsFunc(s.problems, func(n note) bool { return n.Severity == protocol.DiagnosticSeverityError })
}

// notes leaves out the weakenings that the user has dismissed.
func (s *sheet) notes() []note {
	return slices.DeleteFunc(slices.Concat(s.problems, s.weakened), func(n note) bool {
		return n.finding != "" && s.project.board.Load().Dismissed(n.finding)
	})
}
