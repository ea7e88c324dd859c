package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// docSuffix turns a library's unit into that of its doctests.
const docSuffix = "#doc"

type cargoManifest struct {
	Package *struct {
		Name                string
		Autobins, Autotests *bool
	}
	Workspace          *struct{ Exclude []string }
	Features           map[string][]string
	Lib                cargoTargetTable
	Bin, Test, Example []cargoTargetTable
}

type cargoTargetTable struct {
	Name, Path             string
	Test, Doctest, Harness *bool
	RequiredFeatures       []string `toml:"required-features"`
}

type cargoPackage struct {
	dir, name string
	// features are those that the command turns on.
	features map[string]bool
	targets  []*cargoTarget
}

type cargoTarget struct {
	owner *cargoPackage
	// kind is the flag that selects it: lib, doc, bin, test or example.
	kind, name string
	// root is its first source file.
	root, unit      string
	tested, harness bool
	required        []string
}

func readCargoManifest(site Site, dir string) (manifest cargoManifest) {
	if file := path.Join(dir, "Cargo.toml"); site.has(file) {
		// Cargo itself reports a broken manifest, with its line.
		_ = toml.Unmarshal(withoutBOM(site.read(file)), &manifest)
	}
	return manifest
}

// cargoWorkspaceOf returns the folder of the workspace that a package belongs to, else its own.
func cargoWorkspaceOf(site Site, dir string) string {
	for above := dir; ; above = path.Dir(above) {
		workspace := readCargoManifest(site, above).Workspace
		if workspace != nil && !slices.ContainsFunc(workspace.Exclude, func(out string) bool { return withinFolder(path.Join(above, out), dir) }) {
			return above
		}
		if above == "." {
			return dir
		}
	}
}

// packageOf returns the package around a file, if the command tests it.
func (s *cargoSuite) packageOf(file string) *cargoPackage {
	dir := s.nearest("Cargo.toml", file)
	if p := s.load(dir); p != nil && s.chooses(p) {
		return p
	}
	return nil
}

func (s *cargoSuite) packages() []*cargoPackage {
	var packages []*cargoPackage
	for _, file := range s.named("Cargo.toml") {
		sample := slices.ContainsFunc(strings.Split(strings.TrimPrefix(path.Dir(file), s.Dir), "/"), holdsNoSuite)
		if p := s.packageOf(file); p != nil && p.dir == path.Dir(file) && !sample {
			packages = append(packages, p)
		}
	}
	return packages
}

func (s *cargoSuite) targetOf(unit string) *cargoTarget {
	if p := s.packageOf(strings.TrimSuffix(unit, docSuffix)); p != nil {
		for _, target := range p.targets {
			if target.unit == unit {
				return target
			}
		}
	}
	return nil
}

func (s *cargoSuite) load(dir string) *cargoPackage {
	if p, ok := s.loaded[dir]; ok {
		return p
	}
	s.loaded[dir] = nil
	manifest := readCargoManifest(s.Site, dir)
	if manifest.Package == nil {
		return nil
	}
	p := &cargoPackage{dir: dir, name: manifest.Package.Name, features: s.enabledFeatures(manifest)}
	s.loaded[dir] = p
	library := manifest.Lib
	library.Name = cmp.Or(library.Name, strings.ReplaceAll(p.name, "-", "_"))
	s.addTarget(p, "lib", library, "src/lib.rs")
	library.Test, library.Harness = library.Doctest, nil
	s.addTarget(p, "doc", library, "src/lib.rs")
	s.addTargets(p, "bin", "src/bin", manifest.Bin, manifest.Package.Autobins)
	s.addTargets(p, "test", "tests", manifest.Test, manifest.Package.Autotests)
	s.addTargets(p, "example", "examples", manifest.Example, nil)
	return p
}

// addTargets adds the targets that the manifest lists, and then those that Cargo finds by their place.
func (s *cargoSuite) addTargets(p *cargoPackage, kind, folder string, tables []cargoTargetTable, auto *bool) {
	if auto == nil || *auto {
		if kind == "bin" {
			tables = append(tables, cargoTargetTable{Name: p.name, Path: "src/main.rs"})
		}
		for _, file := range s.under(path.Join(p.dir, folder)) {
			below := strings.TrimPrefix(file, path.Join(p.dir, folder)+"/")
			if name := strings.TrimSuffix(strings.TrimSuffix(below, "/main.rs"), ".rs"); name != below && !strings.Contains(name, "/") {
				tables = append(tables, cargoTargetTable{Name: name, Path: path.Join(folder, below)})
			}
		}
	}
	for _, table := range tables {
		places := []string{folder + "/" + table.Name + ".rs", folder + "/" + table.Name + "/main.rs"}
		if kind == "bin" {
			places = append(places, "src/main.rs")
		}
		s.addTarget(p, kind, table, places...)
	}
}

func (s *cargoSuite) addTarget(p *cargoPackage, kind string, table cargoTargetTable, places ...string) {
	if table.Path != "" {
		places = []string{table.Path}
	}
	at := slices.IndexFunc(places, func(place string) bool { return s.has(path.Join(p.dir, place)) })
	if at < 0 {
		return
	}
	t := &cargoTarget{
		owner: p, kind: kind, name: table.Name, root: path.Join(p.dir, places[at]), required: table.RequiredFeatures,
		tested: table.Test == nil && kind != "example" || table.Test != nil && *table.Test, harness: table.Harness == nil || *table.Harness,
	}
	if t.unit = t.root; kind == "doc" {
		t.unit += docSuffix
	}
	if !slices.ContainsFunc(p.targets, func(o *cargoTarget) bool { return o.unit == t.unit || o.kind == kind && o.name == t.name }) {
		p.targets = append(p.targets, t)
	}
}

func (s *cargoSuite) enabledFeatures(manifest cargoManifest) map[string]bool {
	wanted := slices.Clone(s.features)
	if !slices.Contains(s.flags, "--no-default-features") {
		wanted = append(wanted, "default")
	}
	for feature := range manifest.Features {
		if slices.Contains(s.flags, "--all-features") {
			wanted = append(wanted, feature)
		}
	}
	enabled := map[string]bool{}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		if feature := strings.TrimPrefix(wanted[0], manifest.Package.Name+"/"); !enabled[feature] {
			enabled[feature], wanted = true, append(wanted, manifest.Features[feature]...)
		}
	}
	return enabled
}
