package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"truegreen/loop/config"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// catalog is a project's layers, for deciding what applies to a file. It is worked out on request, never on a keystroke.
type catalog struct {
	checkout layers.Checkout
	layers   []layers.Layer
	err      error
}

// catalog returns the layers as seen from a real folder, which matters only where there is no repository.
func (p *project) catalog(dir string) catalog {
	if p.HasRepository() {
		dir = p.Root
	}
	p.mu.Lock()
	if p.catalogs[dir] == nil {
		p.catalogs[dir] = sync.OnceValue(func() catalog { return p.readCatalog(dir) })
	}
	read := p.catalogs[dir]
	p.mu.Unlock()
	return read()
}

func (p *project) forgetCatalogs() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.catalogs)
}

func (p *project) readCatalog(dir string) catalog {
	settings, err := config.Load(p.Root)
	if err != nil {
		return catalog{err: err}
	}
	checkout := layers.Checkout{Root: p.Root, Origin: p.Root}
	if !p.HasRepository() {
		checkout.Files = p.filesAbove(dir)
	} else if checkout.Files, err = p.Files(p.ctx); err != nil {
		return catalog{err: err}
	}
	return catalog{checkout: checkout, layers: layers.Resolve(settings, checkout)}
}

// filesAbove lists the files in a folder and in those above it, as far as the root. A folder in no repository may be
// a whole home, so nothing below is looked at.
func (p *project) filesAbove(dir string) []string {
	var files []string
	for ; within(p.Root, dir); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir() {
				files = append(files, p.relative(filepath.Join(dir, entry.Name())))
			}
		}
		if dir == p.Root {
			break
		}
	}
	slices.Sort(files)
	return files
}

// subject is an open file, with what applies to it.
type subject struct {
	*document
	project *project
	// layer is the one that covers the file, or "".
	layer string
	// own is true if the file picks some of the layer's cases, and false if gating it would run them all.
	own   bool
	tests []result.Case
	// scenario is true if the layer plays the file, which is then each of its tests: one for each check.
	scenario bool
}

// subjectOf returns false for a file in no project.
func (s *server) subjectOf(doc *document) (subject, bool) {
	p, err := s.projectOf(filepath.Dir(doc.file))
	if err != nil || !p.contains(doc.file) {
		return subject{}, false
	}
	found := subject{document: doc, project: p}
	file, known := p.relative(doc.file), p.catalog(filepath.Dir(doc.file))
	if _, listed := slices.BinarySearch(known.checkout.Files, file); !listed || file == config.FileName {
		return found, true // It is ignored, as a dependency is, or it has yet to be saved.
	}
	layer, covered := layers.Covering(known.layers, known.checkout, file)
	if !covered {
		return found, true
	}
	found.layer = layer.Name
	for _, check := range layer.Checks {
		if tests, covers := check.Related(known.checkout, file); covers && len(tests) > 0 {
			found.own, found.scenario = true, found.scenario || check.Plays()
			found.tests = append(found.tests, check.Locate(known.checkout, file, []byte(doc.text.String()))...)
		}
	}
	return found, true
}

// growable reports whether the file is product code in a language that can be mutated.
func (s subject) growable() bool {
	return s.layer != "" && stackOf(s.file) != "" && !namedLikeTest(s.project.relative(s.file))
}

func (s subject) isConfig() bool { return s.file == s.project.abs(config.FileName) }

// layers lists the one that covers the file or, for the configuration, all that it names.
func (s subject) layers() []string {
	var names []string
	if s.isConfig() {
		for _, layer := range layerNames(s.text) {
			names = append(names, layer.name)
		}
	} else if s.layer != "" {
		names = append(names, s.layer)
	}
	return names
}
