package play

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// workspace holds one playing's copies of its fixtures. Without any, it is empty.
type workspace struct {
	// home is the temporary folder that holds the copies.
	home string
	// origin is the project under test, which no fixture may lead out of.
	origin string
	main   *project
	linked []linkedProject
	// start is the main project before the agent, if a step asks what has changed.
	start snapshot
}

// project is a folder that no path can lead out of.
type project = os.Root

type linkedProject struct {
	*project
	spec *jsondoc.Node
}

func newWorkspace(ctx context.Context, origin string, script *scenarios.Script, note func(string)) (*workspace, *stop) {
	w := &workspace{origin: origin}
	if end := w.fill(ctx, script, note); end != nil {
		w.remove()
		return nil, end
	}
	return w, nil
}

func (w *workspace) fill(ctx context.Context, script *scenarios.Script, note func(string)) (end *stop) {
	spec := script.Root.Get("workspace")
	if end := editsInPlace(script); end != nil {
		return end
	}
	if script.Fixture() != nil || slices.ContainsFunc(script.Steps, usesFiles) {
		if w.main, end = w.add(ctx, script.Fixtures, script.Fixture(), note); end != nil {
			return end
		}
	}
	for _, linked := range spec.Get("linked_workspaces").Items() {
		next := linkedProject{spec: linked}
		if fixture := linked.Get("fixture"); scenarios.Words(fixture) != nil {
			if next.project, end = w.add(ctx, script.Fixtures, fixture, note); end != nil {
				return end
			}
		}
		w.linked = append(w.linked, next)
	}
	if slices.ContainsFunc(script.Steps, comparesFiles) {
		var err error
		if w.start, err = takeSnapshot(ctx, w.main); err != nil {
			return notRun(jsondoc.Span{}, "cannot read the copy of the fixture: %v", err)
		}
	}
	return nil
}

// editsInPlace refuses a workspace that is not a copy.
func editsInPlace(script *scenarios.Script) *stop {
	spec := script.Root.Get("workspace")
	for _, outside := range []*jsondoc.Node{spec.Get("path_env"), spec.Get("path")} {
		// A variable that is not set leaves the choice to the fixture.
		if name := outside.Str(); name != "" && (outside.Key.Text == "path" || os.Getenv(name) != "" || script.Fixture() == nil) {
			return notRun(scenarios.Spot(outside), `this names a folder that would be edited in place. Name a "fixture", or play it through the project's own "runner"`)
		}
	}
	return nil
}

// add makes a copy of a fixture or, for nil, an empty project.
func (w *workspace) add(ctx context.Context, fixtures string, fixture *jsondoc.Node, note func(string)) (*project, *stop) {
	if fixture == nil {
		made, err := w.newProject("workspace")
		if err != nil {
			return nil, notRun(jsondoc.Span{}, "cannot make a workspace: %v", err)
		}
		return made, nil
	}
	name := strings.TrimSpace(fixture.Text)
	if leadsOut(w.origin, filepath.Join(fixtures, name)) { // Its files would be sent to the target.
		return nil, notRun(fixture.Span, "the fixture %s leads out of the project through a link. Copy its files into the project", jsondoc.Show(name))
	}
	source, err := os.OpenRoot(filepath.Join(fixtures, name))
	if err != nil {
		return nil, notRun(fixture.Span, "cannot open the fixture %s: %v. Create it, or name one that is there", jsondoc.Show(name), err)
	}
	defer source.Close()
	made, err := w.newProject(filepath.Base(source.Name()))
	if err == nil {
		if err = copyFixture(ctx, source, made, note); err != nil {
			made.Close()
		}
	}
	if err != nil {
		return nil, notRun(fixture.Span, "cannot copy the fixture %s: %v", jsondoc.Show(name), err)
	}
	return made, nil
}

// leadsOut reports whether a path below a folder ends up outside it.
func leadsOut(folder, path string) bool {
	inside := func(folder, path string) bool {
		relative, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(relative)
	}
	realFolder, _ := filepath.EvalSymlinks(folder)
	realPath, err := filepath.EvalSymlinks(path)
	return err == nil && inside(folder, path) && !inside(realFolder, realPath)
}

func (w *workspace) newProject(name string) (*project, error) {
	if w.home == "" {
		home, err := os.MkdirTemp("", "truegreen-scenario-")
		if err != nil {
			return nil, err
		}
		w.home = home
	}
	folder := filepath.Join(w.home, name)
	if w.main != nil || len(w.linked) > 0 { // Two may be copies of one fixture.
		folder = filepath.Join(w.home, ".linked", strconv.Itoa(len(w.linked)), name)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	return os.OpenRoot(folder)
}

// folder is the main project's, or "". A nil workspace has none.
func (w *workspace) folder() string {
	if w == nil || w.main == nil {
		return ""
	}
	return w.main.Name()
}

func (w *workspace) files() fs.FS {
	if w.main == nil {
		return nil
	}
	return w.main.FS()
}

func (w *workspace) remove() {
	for _, linked := range append(w.linked, linkedProject{project: w.main}) {
		if linked.project != nil {
			linked.Close()
		}
	}
	if w.home == "" || os.RemoveAll(w.home) == nil {
		return
	}
	// Tools leave read-only folders. What still cannot be removed is left to the system, and spoils no result.
	_ = filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(w.home)
}
