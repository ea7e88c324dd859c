// Package change reads both sides of each file that a run changed.
package change

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"truegreen/loop/repo"
	"truegreen/lsp/internal/text"
)

// maxBytes is the largest side that is sent to a diff view.
const maxBytes = 4 << 20

// File is one file of a change, named from the top of the checkout.
type File struct {
	Path string `json:"path"`
	// Change is "added", "modified" or "deleted".
	Change string `json:"change"`
	Old    string `json:"old"`
	New    string `json:"new"`
	// Binary says that Old and New only describe the file.
	Binary bool `json:"binary,omitempty"`
}

// side is a file in one tree. An absent file has the zero side.
type side struct{ mode, object string }

func sideOf(mode, object string) side {
	if strings.Trim(object, "0") == "" {
		return side{}
	}
	return side{mode, object}
}

// Between compares two commits. A verdict is about those, and not about a patch file, which anyone can edit.
func Between(ctx context.Context, project repo.Project, from, to string) ([]File, error) {
	fields, err := project.Git().List(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", "--end-of-options", from, to)
	var files []File
	for ; err == nil && len(fields) >= 2; fields = fields[2:] {
		var file File
		meta := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		file, err = read(ctx, project, fields[1], sideOf(meta[0], meta[2]), sideOf(meta[1], meta[3]))
		files = append(files, file)
	}
	return files, err
}

// header matches the start of a file's part of a patch. Every other line of a patch has a mark before it.
var header = regexp.MustCompile(`(?m)^diff --git (.*)\n(?:old mode (\d+)\nnew mode (\d+)\n|(?:new|deleted) file mode (\d+)\n)?(?:index ([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?\n)?`)

// OfPatch reads the blobs that a patch names, for work that no commit holds.
func OfPatch(ctx context.Context, project repo.Project, patch []byte) ([]File, error) {
	var files []File
	for _, match := range header.FindAllStringSubmatch(string(patch), -1) {
		name := match[1][:len(match[1])/2] // Both sides have one name, since renames are not looked for.
		if unquoted, err := strconv.Unquote(name); err == nil {
			name = unquoted
		}
		if name = strings.TrimPrefix(name, "a/"); !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%q is outside the checkout", name)
		}
		if match[5] == "" {
			files = append(files, File{name, "modified", "mode " + match[2] + "\n", "mode " + match[3] + "\n", true})
			continue
		}
		mode := match[4] + match[7]
		file, err := read(ctx, project, name, sideOf(match[2]+mode, match[5]), sideOf(match[3]+mode, match[6]))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if files == nil {
		return nil, errors.New("the patch is empty or gone")
	}
	return files, nil
}

func read(ctx context.Context, project repo.Project, path string, old, now side) (File, error) {
	const submodule = "160000"
	file := File{Path: path, Change: "modified", Binary: old.object == now.object} // Only the mode differs.
	var contents, descriptions [2]string
	for i, s := range []side{old, now} {
		switch {
		case s == side{}:
			file.Change = []string{"added", "deleted"}[i]
		case s.mode == submodule:
			file.Binary, descriptions[i] = true, "submodule at "+s.object+"\n"
		default:
			content, err := project.Git().Output(ctx, "cat-file", "blob", s.object)
			if err != nil {
				return file, err
			}
			file.Binary = file.Binary || !text.Editable(content) || len(content) > maxBytes
			contents[i], descriptions[i] = string(content), fmt.Sprintf("%d bytes, mode %s, object %.7s\n", len(content), s.mode, s.object)
		}
	}
	if file.Binary {
		contents = descriptions
	}
	file.Old, file.New = contents[0], contents[1]
	return file, nil
}
