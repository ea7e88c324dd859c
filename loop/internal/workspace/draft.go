package workspace

import (
	"cmp"
	"context"
	"strings"

	"truegreen/loop/repo"
)

// CommitTree makes a commit without hooks or a signature. An empty parent makes a root commit.
func CommitTree(ctx context.Context, top, tree, parent, message string) (string, error) {
	return commitUnsigned(ctx, top, draft{tree, parent, tidyMessage(message)})
}

func commitUnsigned(ctx context.Context, top string, d draft, env ...string) (string, error) {
	git := repo.Git{Dir: top, Env: append(identity(ctx, top), env...), Stdin: strings.NewReader(d.message)}
	return git.Line(ctx, d.arguments("--no-gpg-sign")...)
}

// draft is a commit that is yet to be made.
type draft struct{ tree, parent, message string }

// arguments are those with which git makes the commit, given its message as input.
func (d draft) arguments(signing string) []string {
	// Git labels a message with the user's encoding, and does not convert it.
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", signing, d.tree}
	if d.parent != "" {
		args = append(args, "-p", d.parent)
	}
	return args
}

func tidyMessage(message string) string {
	return strings.TrimSpace(strings.ReplaceAll(message, "\x00", "")) + "\n"
}

// identity returns the variables that stand in for the parts of an identity that git does not know.
func identity(ctx context.Context, top string) []string {
	git := repo.Git{Dir: top}
	var env []string
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if _, err := git.Output(ctx, "var", role+"_IDENT"); err != nil {
			name, _ := git.Line(ctx, "config", "user.name")
			email, _ := git.Line(ctx, "config", "user.email")
			env = append(env, role+"_NAME="+cmp.Or(name, "Truegreen"), role+"_EMAIL="+cmp.Or(email, "truegreen@localhost"))
		}
	}
	return env
}
