package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// supply is what the workspace takes from the user's checkout: dependencies and carried files.
type supply struct {
	survey survey
	roots  map[string]bool
	files  map[string]source
	mover  *mover
	// digest changes when any of the files does.
	digest string
	// delivered is true once the files have all been copied.
	delivered bool
}

type source struct {
	path  string
	stamp stamp
}

func (w *Workspace) planSupply(ctx context.Context) (*supply, error) {
	found, err := surveyCheckout(ctx, w.checkout)
	if err != nil {
		return nil, err
	}
	if !found.own[w.options.Project] {
		return nil, fmt.Errorf("git ignores all that is in %s, so a workspace would be empty; stop ignoring it, or run `git init` there",
			filepath.Join(w.checkout, w.options.Project))
	}
	s := &supply{survey: found, roots: map[string]bool{}, files: map[string]source{}, mover: newMover(w.checkout, w.top, w.slot.root())}
	for _, root := range slices.Concat(found.dependencies(), w.activeEnvironments(), w.carried(found)) {
		s.add(root, w.top)
	}
	if w.options.Setup != "" {
		var parts []string
		for _, file := range slices.Sorted(maps.Keys(s.files)) {
			if at := s.files[file].stamp; !isBytecode(file) {
				parts = append(parts, fmt.Sprint(file, at.Size, at.Modified))
			}
		}
		s.digest = digest(parts...)
	}
	return s, nil
}

// activeEnvironments returns the virtual environments in the checkout that the environment variables select.
func (w *Workspace) activeEnvironments() []string {
	candidates := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		candidates = append(candidates, filepath.Dir(dir))
	}
	var found []string
	for _, candidate := range candidates {
		if dir, err := filepath.EvalSymlinks(candidate); err == nil && filepath.IsAbs(dir) && isEnvironment(dir) {
			if inside, ok := below(w.checkout, dir); ok {
				found = append(found, inside)
			}
		}
	}
	return found
}

// carried returns what the carry globs match, less the project's own files.
func (w *Workspace) carried(found survey) []string {
	var roots []string
	for _, pattern := range w.options.Carry {
		// Take has validated the pattern, and what cannot be read is not carried.
		matches, _ := doublestar.Glob(os.DirFS(w.checkout), path.Join(escapeGlob(w.options.Project), pattern), doublestar.WithNoFollow())
		if len(matches) == 0 {
			w.logf("workspace.carry: nothing matches %s", pattern)
		}
		for _, match := range matches {
			if !found.own[match] {
				roots = append(roots, match)
				continue
			}
			for _, extra := range found.extras {
				// Bytecode beside the project's sources could stand in for them.
				if (match == "." || within(match, extra)) && !isBytecode(extra) {
					roots = append(roots, extra)
				}
			}
		}
	}
	slices.Sort(roots)
	return roots
}

// covers reports whether a path is one of the roots, or inside one.
func (s *supply) covers(file string) bool {
	for parent := range parents(file) {
		if s.roots[parent] {
			return true
		}
	}
	return s.roots[file]
}

// reaches reports whether anything is supplied in a folder.
func (s *supply) reaches(folder string) bool {
	for root := range s.roots {
		if within(folder, root) {
			return true
		}
	}
	return s.covers(folder)
}

func (s *supply) add(root, workspace string) {
	if s.covers(root) || s.survey.own[root] || hasFolder(root, ".git") || isVolatile(root) {
		return
	}
	from := filepath.Join(s.survey.top, root)
	target, err := realPath(from)
	if err != nil {
		return
	}
	s.roots[root] = true
	if inside, ok := below(s.survey.top, target); ok && stampAt(from).isLink() {
		s.files[root] = source{from, stampAt(from)}
		s.add(inside, workspace)
		return
	} else if !ok && !within(target, s.survey.top) {
		// A link to the outside is copied through, or both workspaces would share its target.
		from = target
		s.mover.add(target, filepath.Join(workspace, root))
	}
	s.addTree(root, from)
}

func (s *supply) addTree(root, from string) {
	at := stampAt(from)
	if at.isContent() || at == folderStamp {
		s.files[root] = source{from, at}
	}
	if at != folderStamp {
		return
	}
	walk(from, root, func(file string, at stamp) bool {
		if isVolatile(file) || path.Base(file) == ".git" || !at.isContent() && at != folderStamp {
			return false
		}
		s.files[file] = source{from + file[len(root):], at}
		return true
	})
}
