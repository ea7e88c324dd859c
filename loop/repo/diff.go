package repo

import (
	"context"
	"strings"
)

// The modes that git gives to entries other than plain files.
const (
	modeAbsent     = "000000"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// Difference is one path, from Top, at which two trees differ.
type Difference struct {
	Path     string
	from, to entry
}

type entry struct{ mode, object string }

// Deleted reports whether the second tree lacks the path.
func (d Difference) Deleted() bool { return d.to.mode == modeAbsent }

// Differences compares two commits or trees. A renamed file is one deleted and one added.
func (p Project) Differences(ctx context.Context, from, to string) ([]Difference, error) {
	fields, err := p.Git().List(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	var differences []Difference
	for ; len(fields) >= 2; fields = fields[2:] {
		meta := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		differences = append(differences, Difference{fields[1], entry{meta[0], meta[2]}, entry{meta[1], meta[3]}})
	}
	return differences, err
}

// Patch returns the difference between two commits or trees as `git apply` takes it.
func (p Project) Patch(ctx context.Context, from, to string) ([]byte, error) {
	return p.Git().Output(ctx, "diff-tree", "-p", "--binary", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none", from, to)
}
