package expect

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"truegreen/internal/lazyregexp"
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

const maxFileBytes = 16 << 20

var bullet = lazyregexp.New(`(?m)^[ \t]*([-*+]|\d+\.)[ \t]+\S`)

// File is a file of the workspace.
type File struct{ Path, Text string }

// Deliverable returns the file that meets a file step, for a judge to read.
func Deliverable(step scenarios.Step, scene Scene) (file File, miss *Miss) {
	miss = run(step, scene, func(c *check) { file = c.someFile(step.Node) })
	return file, miss
}

func (c *check) deliverable() {
	if c.step.MustExist() {
		c.someFile(c.step.Node)
		return
	}
	for _, place := range c.places(c.step.Node) {
		c.absent(place)
	}
}

// place is a path in the workspace, with the value that names it.
type place struct {
	path string
	at   jsondoc.Span
}

// placeOf resolves a path that a scenario gives.
func (c *check) placeOf(folder string, node *jsondoc.Node) place {
	written := strings.TrimSpace(node.Text)
	name, known := c.Fill(path.Join(folder, written))
	switch {
	case !known:
		c.record(Unknowable, node.Span, "", "%s", UnknownCollaboration)
	case path.IsAbs(written) || !fs.ValidPath(name):
		c.record(Broken, node.Span, "", "%s is not inside the workspace; write a path from its root", jsondoc.Show(path.Join(folder, written)))
	}
	return place{name, node.Span}
}

// places lists the paths that will do for a file spec.
func (c *check) places(spec *jsondoc.Node) []place {
	folder := strings.TrimSpace(spec.Get("root").Str())
	var all []place
	for _, node := range slices.Concat(scenarios.Strings(spec.Get("path")), spec.Get("path_alternatives").Items()) {
		all = append(all, c.placeOf(folder, node))
	}
	if ending := spec.Get("path_any_in_collab"); ending.Str() != "" {
		home := c.placeOf(folder, &jsondoc.Node{Span: ending.Span, Text: "collabs/" + collabPlaceholder})
		entries, _ := fs.ReadDir(c.Files, home.path) // No folder offers no more paths.
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ending.Text) {
				all = append(all, place{path.Join(home.path, entry.Name()), ending.Span})
			}
		}
	}
	return all
}

// someFile returns the first of a spec's files that meets it. If none does, the miss is that of the first that is there.
func (c *check) someFile(spec *jsondoc.Node) File {
	places := c.places(spec)
	if there := slices.DeleteFunc(slices.Clone(places), func(p place) bool { _, err := fs.Stat(c.Files, p.path); return isAbsence(err) }); len(there) > 0 {
		places = there
	}
	earlier := c.first
	var own *Miss
	for _, p := range places {
		c.first = nil // A file's miss is set aside, since the next may do.
		text := c.content(p, spec)
		if c.first == nil {
			c.first = earlier
			return File{p.path, text}
		}
		own = cmp.Or(own, c.first)
	}
	c.first = cmp.Or(earlier, own)
	return File{}
}

func isAbsence(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (c *check) absent(p place) {
	if _, err := fs.Lstat(c.Files, p.path); err == nil {
		c.miss(p.at, "", "%s should be absent, and is there", p.path)
	} else if !isAbsence(err) {
		c.miss(p.at, "", "%s cannot be looked for: %v", p.path, cause(err))
	}
}

// present reports whether there is a plain file of the size that a value, which may be nil, asks for.
func (c *check) present(p place, minBytes *jsondoc.Node) (size int64, ok bool) {
	info, err := fs.Stat(c.Files, p.path)
	switch least, _ := minBytes.Float(); {
	case isAbsence(err):
		c.miss(p.at, "", "there is no file %s", p.path)
	case err != nil:
		c.miss(p.at, "", "%s cannot be read: %v", p.path, cause(err))
	case !info.Mode().IsRegular():
		c.miss(p.at, "", "%s is not a plain file", p.path)
	case float64(info.Size()) < least:
		c.miss(scenarios.Spot(minBytes), "", "min_bytes is %.0f, and %s has %d", least, p.path, info.Size())
	default:
		return info.Size(), true
	}
	return 0, false
}

// ReadFile reads a plain file of a workspace, if it is not too large to check.
func ReadFile(files fs.FS, name string) (string, error) {
	switch info, err := fs.Stat(files, name); {
	case err != nil:
		return "", cause(err)
	case !info.Mode().IsRegular(): // Opening a pipe would wait for ever.
		return "", errors.New("it is not a plain file")
	case info.Size() > maxFileBytes:
		return "", fmt.Errorf("it is over the limit of %d MB", maxFileBytes>>20)
	}
	data, err := fs.ReadFile(files, name)
	return asLines(string(data)), cause(err)
}

func cause(err error) error {
	if wrapper, is := errors.AsType[*fs.PathError](err); is {
		return wrapper.Err
	}
	return err
}

// content holds one file to a spec, and returns its text.
func (c *check) content(p place, spec *jsondoc.Node) string {
	if _, ok := c.present(p, spec.Get("min_bytes")); !ok || c.broken != nil {
		return ""
	}
	text, err := ReadFile(c.Files, p.path)
	if err != nil {
		c.miss(p.at, "", "%s cannot be read: %v", p.path, err)
		return ""
	}
	if deny, leak := spec.Get("deny_task_status"), taskStatus.FindString(text); deny.IsTrue() && leak != "" {
		c.miss(scenarios.Spot(deny), text, "a TASK_STATUS line has leaked into %s", p.path).Hit = leak
	}
	if want := spec.Get("contains"); !strings.Contains(text, asLines(want.Str())) {
		c.miss(want.Span, text, "contains found no %s in %s", jsondoc.Show(want.Text), p.path)
	}
	want := scenarios.Demand(spec, "min_markdown_bullets")
	if least, wanted := want.Float(); wanted {
		if count := len(bullet.FindAllStringIndex(text, -1)); float64(count) < least {
			c.miss(scenarios.Spot(want), text, "min_markdown_bullets is %.0f, and %s has %d", least, p.path, count)
		}
	}
	passages := []passage{{p.path, text}}
	c.needEach(Unmet, scenarios.Demand(spec, "contains_all"), p.path, passages)
	c.forbid(scenarios.Demand(spec, "none_match"), inText, passages)
	c.needOne(Unmet, scenarios.Demand(spec, "any_match"), p.path, passages)
	return text
}
