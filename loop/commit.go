package loop

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
)

// refusal is the reason why a round's edits cannot be committed. It is the agent's to mend.
type refusal struct{ why string }

func (r *refusal) Error() string { return secret.Clean(r.why) }

// commit formats and commits the product's side of a round. It returns nil if that adds nothing to the branch.
func (f *fixLoop) commit(ctx context.Context, round *journal.Round, divided division) (*attempt, error) {
	parent := f.headCommit()
	parentTree, err := f.TreeID(ctx, parent)
	if err != nil || divided.product == parentTree {
		return nil, err
	}
	message := f.commitMessage(round.Number)
	var commit string
	tree, err := f.format(ctx, divided.product, parent)
	if err == nil && tree != parentTree {
		commit, err = f.desk.Commit(ctx, tree, parent, message)
	}
	hook, setup := new(workspace.HookError), new(workspace.SetupError)
	switch {
	case errors.As(err, &hook):
		return nil, f.rejected(ctx, hook, round.Number, divided.product)
	case errors.As(err, &setup):
		return nil, f.notSetUp(ctx, setup, round.Number, divided.product)
	case err != nil || commit == "":
		return nil, err
	}

	// A hook may have rewritten protected files, so the committed tree is divided again.
	for range 2 {
		if divided, err = f.divider.divide(ctx, commit); err != nil {
			return nil, err
		}
		if len(divided.editedTests) == 0 {
			return &attempt{candidate{commit: commit, divided: divided}, round.Number}, nil
		}
		if commit, err = workspace.CommitTree(ctx, f.Top, divided.product, parent, message); err != nil {
			return nil, err
		}
	}
	return nil, &refusal{"its edits cannot be kept without changing " + strings.Join(divided.editedTests, ", ") + ", which is protected"}
}

func (f *fixLoop) commitMessage(round int) string {
	return fmt.Sprintf("%s %s, round %d\n\nMade by %s in Truegreen run %s.", cmp.Or(f.verb, "Fix"), f.layer.Name, round, f.agent.Name(), f.journal.ID())
}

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
		if setup := new(workspace.SetupError); errors.As(err, &setup) {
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

// tail keeps the end of a program's output, where its complaint is.
func tail(output string) string {
	const kept = 2000
	output = strings.TrimSpace(secret.Mask(output)) // The cut could leave half a secret.
	return output[max(0, len(output)-kept):]
}
