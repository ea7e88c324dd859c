package lsp

import (
	"path/filepath"
	"slices"

	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/lsp/internal/text"
)

// keptApplications is how many of a project's latest applies are watched for an undo.
const keptApplications = 8

// application is a run's change that went into the user's files. Merged with their typing, neither it nor its undoing
// gives a tree that was tested, so only the text can tell whether it is still there.
type application struct {
	run string
	// fingerprint is that of the change's own tree, and origin that of the one whose results it replaced.
	fingerprint, origin string
	// traces is by real path.
	traces map[string]text.Trace
	// arrived is true while the editor shows the change. It may report the edit after it has said that it made it.
	arrived, undone bool
	// saved is true if the saved files have had the change since it arrived.
	saved bool
}

// adopt returns when the board knows that a run's change has been applied.
func (p *project) adopt(run journal.Run, edits []repo.Edit, origin string) {
	applied := &application{run: run.ID, fingerprint: run.Change.Fingerprint, origin: origin, traces: map[string]text.Trace{}}
	for _, edit := range edits {
		applied.traces[filepath.Join(p.Top, edit.Path)] = text.NewTrace(contentOf(edit.Old), contentOf(edit.New))
	}
	p.history.Notice(run.ID)
	_ = p.history.Wait(p.ctx)
	p.applied.Store(applied)
	p.server.publisher.job.Wake()
	_ = p.server.publisher.job.Wait(p.ctx)
}

// contentOf returns "" for a file that does not exist.
func contentOf(version *repo.Version) string {
	content, _ := text.Decode(valueOf(version).Content)
	return content
}

// followApplications tells a project's tracker of each apply, undo and redo.
func (p *publisher) followApplications(in *project, edited map[string]bool, all bool) {
	if applied := in.applied.Swap(nil); applied != nil {
		others := slices.DeleteFunc(in.applications, func(a *application) bool { return a.run == applied.run })
		in.applications, all = append(others[max(0, len(others)-keptApplications+1):], applied), true
		in.tracker.Adopt(applied.run, applied.fingerprint)
	}
	for _, a := range in.applications {
		touched := all
		for file := range a.traces {
			touched = touched || edited[file]
		}
		if !touched {
			continue
		}
		absent, present := a.in(p.shownText)
		switch {
		case present:
			if a.undone {
				a.origin = in.board.Load().Origin()
				in.tracker.Adopt(a.run, a.fingerprint)
			}
			_, saved := a.in(savedText)
			a.arrived, a.undone, a.saved = true, false, a.saved && a.arrived || saved
		case absent && a.arrived:
			// What leaves the saved files along with the buffers is a checkout or a stash, and no undo.
			if gone, _ := a.in(savedText); !gone || !a.saved {
				a.undone = true
				in.tracker.Undo(a.run, a.origin)
			}
			a.arrived = false
		}
	}
}

// in reports whether some files have none of the change, or all of it.
func (a *application) in(read func(file string) string) (absent, present bool) {
	absent, present = true, true
	for file, trace := range a.traces {
		none, all := trace.In(read(file))
		absent, present = absent && none, present && all
	}
	return absent, present
}

func (p *publisher) shownText(file string) string {
	for _, sheet := range p.sheets {
		if sheet.doc.file == file {
			return sheet.doc.text.String()
		}
	}
	return savedText(file)
}

func savedText(file string) string {
	content, _ := text.Decode(text.Read(file))
	return content
}
