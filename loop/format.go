package loop

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/workspace"
)

// format runs the project's formatter over a tree, and keeps its work on the files that differ from the parent.
func (f *fixLoop) format(ctx context.Context, tree, parent string) (string, error) {
	if f.config.Workspace.Format == "" {
		return tree, nil
	}
	unformatted, err := workspace.CommitTree(ctx, f.Top, tree, parent, "Unformatted")
	if err != nil {
		return "", err
	}
	if err := f.runFormatter(ctx, unformatted); err != nil {
		if errors.As(err, new(*workspace.SetupError)) {
			return "", err
		}
		if onBase := f.runFormatter(ctx, f.base); onBase != nil && f.baseBuilds() {
			return "", formatterFault(onBase)
		}
		f.note("The formatter failed on a round's edits, which were committed as they were. %v", err)
		return tree, nil
	}
	formatted, err := f.desk.Capture(ctx)
	if err != nil {
		return "", err
	}
	differences, err := f.Differences(ctx, parent, tree)
	if err != nil {
		return "", err
	}
	var edits []workspace.FileChange
	for _, difference := range differences {
		if !difference.Deleted() {
			edits = append(edits, workspace.FileChange{Path: difference.Path, ModeFrom: formatted})
		}
	}
	return workspace.EditTree(ctx, f.Top, tree, edits)
}

func formatterFault(onBase error) error {
	return fmt.Errorf("workspace.format fails even without the agent's change; mend it in %s. %w", config.FileName, onBase)
}

// baseBuilds is false where the base may have a syntax error, on which a sound formatter fails too.
func (f *fixLoop) baseBuilds() bool {
	for _, c := range f.evidence.Base.Red() {
		if c.Fault {
			return false
		}
	}
	return true
}

func (f *fixLoop) runFormatter(ctx context.Context, commit string) error {
	at, err := f.desk.checkOut(ctx, commit)
	if err != nil {
		return err
	}
	var last []byte
	output := proc.Lines(func(line []byte) { last = []byte(tail(string(last) + "\n" + string(line))) })
	exit, err := proc.Run(ctx, proc.Command{Argv: proc.Shell(f.config.Workspace.Format), Dir: at.Root, Env: at.env(), Output: output, Timeout: config.DefaultSetupTimeout})
	_ = output.Close()
	if err == nil && (exit.Code != 0 || exit.TimedOut) {
		err = fmt.Errorf("`%s` exited with %d: %s", f.config.Workspace.Format, exit.Code, bytes.TrimSpace(last))
	}
	return err
}
