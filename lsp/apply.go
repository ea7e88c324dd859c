package lsp

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/result"
	"truegreen/lsp/internal/board"
	"truegreen/lsp/internal/cli"
	"truegreen/lsp/internal/text"
)

// apply merges a run's change into the buffers as one edit, which the user can undo and has yet to save.
func (c *invocation) apply() (string, error) {
	c.applying.Lock()
	defer c.applying.Unlock()
	run, err := c.findOffer("there is no fix to apply; run a fix first", c.onOffer)
	if err != nil {
		return "", err
	}
	if !c.onOffer(run) {
		return "", fmt.Errorf("run %s has no fix to apply: it is %s", run.ID, cmp.Or(string(run.Settled), string(run.Outcome), "still running"))
	}
	p := c.project
	origin := p.board.Load().Origin() // Settling the run moves it.
	open, buffers := c.buffers()
	edits, err := p.Merge(c.ctx, run.Change.Base, run.Change.Commit, buffers)
	if _, conflict := errors.AsType[*repo.ConflictError](err); conflict && c.can.Review {
		_ = c.showReview(run) // The message says it too.
	}
	if err != nil {
		return "", fmt.Errorf("cannot apply the %s: %w. It stays on the branch %s", board.FixName(run), err, run.Branch())
	}
	message := fmt.Sprintf("Applied the %s to %s. Save to keep it.", board.FixName(run), fileNames(edits))
	if len(edits) > 1 {
		message = strings.Replace(message, "Save to", "Save all files to", 1)
	}
	switch {
	case len(edits) == 0:
		message = "Your files already have this change."
	case slices.ContainsFunc(edits, func(edit repo.Edit) bool { return !c.canEdit(edit) }):
		message = fmt.Sprintf("Applied the %s to %s on disk, since the editor cannot make this edit.", board.FixName(run), fileNames(edits))
		err = c.applyOnDisk(run, edits, buffers)
	default:
		err = c.applyInEditor(run, edits, open)
	}
	if err == nil {
		err = p.store.Settle(run.ID, journal.Applied)
	}
	if err != nil {
		return "", err
	}
	p.adopt(run, edits, origin)
	c.touch(p.Top)
	c.tell(protocol.MessageTypeInfo, message)
	return run.ID, nil
}

// buffers returns the open documents, and the content of the unsaved ones, by path from the top of the checkout.
func (c *invocation) buffers() (map[string]*document, map[string][]byte) {
	open, unsaved := map[string]*document{}, map[string][]byte{}
	for _, doc := range c.documentsIn(c.project) {
		file := c.project.FromTop(c.project.relative(doc.file))
		open[file] = doc
		if saved := text.Read(doc.file); doc.differsFrom(saved) {
			unsaved[file] = text.Encode(doc.text.String(), saved)
		}
	}
	return open, unsaved
}

// canEdit reports whether this client can make an edit exactly. None can write a link, a mode or bytes that are not text.
func (c *invocation) canEdit(edit repo.Edit) bool {
	plain := func(v *repo.Version) bool { return v.Mode&fs.ModeSymlink == 0 && text.Editable(v.Content) }
	switch {
	case !c.can.applyEdit:
		return false
	case edit.New == nil:
		return c.can.versionedEdits && c.can.deleteFiles && edit.Old.Mode&fs.ModeSymlink == 0
	case edit.Old == nil:
		return c.can.versionedEdits && c.can.createFiles && plain(edit.New) && edit.New.Mode&0o100 == 0
	}
	return plain(edit.Old) && plain(edit.New) && edit.Old.Mode&0o100 == edit.New.Mode&0o100
}

func (c *invocation) applyOnDisk(run journal.Run, edits []repo.Edit, unsaved map[string][]byte) error {
	for _, edit := range edits {
		if unsaved[edit.Path] != nil {
			return fmt.Errorf("this fix has to be written to disk, and %s has unsaved changes; save it and apply again", edit.Path)
		}
	}
	_, err := cli.Run(c.ctx, c.options.Executable, c.project.Root, cli.Call{Command: "apply", Operands: []string{run.ID}})
	return err
}

func (c *invocation) applyInEditor(run journal.Run, edits []repo.Edit, open map[string]*document) error {
	var all protocol.WorkspaceEdit
	// Deletions go first, since a file may be giving way to a folder.
	for _, edit := range edits {
		if edit.New == nil {
			at := c.uriOf(filepath.Join(c.project.Top, edit.Path))
			all.DocumentChanges = append(all.DocumentChanges, &protocol.DeleteFile{Kind: "delete", URI: at})
		}
	}
	for _, edit := range edits {
		if edit.New != nil {
			if err := c.addFile(&all, edit, open[edit.Path]); err != nil {
				return err
			}
		}
	}
	if err := c.applyEdit("Apply "+board.FixName(run), all); err != nil {
		return err
	}
	c.reveal(edits)
	return nil
}

// reveal goes to the change, unless the user is in one of its files. Saving and undoing act on the file at hand.
func (c *invocation) reveal(edits []repo.Edit) {
	written := slices.DeleteFunc(slices.Clone(edits), func(edit repo.Edit) bool { return edit.New == nil })
	atHand := func(edit repo.Edit) bool { return c.file != "" && edit.Path == c.project.FromTop(c.file) }
	if !c.can.showDocument || len(written) == 0 || slices.ContainsFunc(written, atHand) {
		return
	}
	var at protocol.Position
	if changes := text.New(contentOf(written[0].Old)).Edits(contentOf(written[0].New)); len(changes) > 0 {
		at = changes[0].Range.Start
	}
	_, _ = c.client.ShowDocument(c.ctx, &protocol.ShowDocumentParams{
		URI: c.uriOf(filepath.Join(c.project.Top, written[0].Path)), TakeFocus: new(true), Selection: &protocol.Range{Start: at, End: at},
	})
}

// addFile adds the edits that write one file. Its document is nil unless it is open.
func (c *invocation) addFile(all *protocol.WorkspaceEdit, edit repo.Edit, doc *document) error {
	at := c.uriOf(filepath.Join(c.project.Top, edit.Path))
	old, content := contentOf(edit.Old), contentOf(edit.New)
	switch {
	case c.document(at) != doc && (doc == nil || c.document(at) == nil || c.document(at).version != doc.version):
		return fmt.Errorf("%s changed while the fix was being merged; nothing was changed, so apply it again", edit.Path)
	case edit.Old == nil && doc != nil && !text.Same(doc.text.String(), ""):
		return fmt.Errorf("the fix creates %s, which is open with text of your own; nothing was changed", edit.Path)
	case edit.Old == nil:
		all.DocumentChanges = append(all.DocumentChanges, &protocol.CreateFile{Kind: "create", URI: at})
		if content != "" {
			c.addEdits(all, at, nil, []protocol.TextEdit{{NewText: content}})
		}
	case doc == nil:
		c.addEdits(all, at, nil, text.New(old).Edits(content))
	default:
		if text.HasMark(doc.text.String()) {
			content = string(text.Encode(content, []byte(doc.text.String())))
		}
		c.addEdits(all, at, &doc.version, doc.text.Edits(content))
	}
	return nil
}

func (s *server) applyEdit(label string, edit protocol.WorkspaceEdit) error {
	answer, err := s.client.ApplyEdit(s.ctx, &protocol.ApplyWorkspaceEditParams{Label: &label, Edit: edit})
	if err == nil && !valueOf(answer).Applied {
		err = errors.New(cmp.Or(valueOf(valueOf(answer).FailureReason), "a file may have changed meanwhile"))
	}
	if err != nil {
		return fmt.Errorf("the editor did not make the edit (%w); try again", err)
	}
	return nil
}

func fileNames(edits []repo.Edit) string {
	if len(edits) > 3 {
		return result.Plural(len(edits), "file", "files")
	}
	var names []string
	for _, edit := range edits {
		names = append(names, edit.Path)
	}
	return strings.Join(names, ", ")
}
