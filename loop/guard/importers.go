package guard

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/internal/syntax"
)

// importIndex knows who imports whom among the base's files of one language.
type importIndex struct {
	// byName lists units by their last step, and modules maps Go's module paths to folders.
	byName  map[string][]string
	modules map[string]string
	// importers lists the files that import a unit, and outside those that import something not in the tree.
	importers, outside map[string][]string
}

func (g *Guard) indexImports(language syntax.Language) *importIndex {
	index := &importIndex{map[string][]string{}, map[string]string{}, map[string][]string{}, map[string][]string{}}
	var files []string
	seen := map[string]bool{}
	for _, file := range g.paths() {
		if language == syntax.Go && path.Base(file) == "go.mod" {
			index.modules[modfile.ModulePath(g.read(file))] = path.Dir(file)
		}
		if syntax.LanguageOf(file) != language || isForeign(file) {
			continue
		}
		files = append(files, file)
		if unit := imports.Unit(file); !seen[unit] {
			seen[unit] = true
			index.byName[path.Base(unit)] = append(index.byName[path.Base(unit)], unit)
		}
	}
	for _, file := range files {
		for _, written := range imports.Of(file, g.read(file)) {
			units := index.resolve(file, written)
			for _, unit := range units {
				index.importers[unit] = append(index.importers[unit], file)
			}
			if len(units) == 0 && language == syntax.Go {
				index.outside[written] = append(index.outside[written], file)
			}
		}
	}
	return index
}

func (x *importIndex) resolve(file, written string) []string {
	if syntax.LanguageOf(file) == syntax.Go {
		for module := written; module != "." && module != "/"; module = path.Dir(module) {
			if folder, ok := x.modules[module]; ok {
				return []string{path.Join(folder, written[len(module):])}
			}
		}
		return nil
	}
	target := imports.Resolve(file, written)
	if target.Exact {
		return []string{target.Path}
	}
	var units []string
	for _, unit := range x.byName[path.Base(target.Path)] {
		root, found := strings.CutSuffix("/"+unit, "/"+target.Path)
		// A bare name reaches only what lies at a root, or beside the importer.
		near := root == "" || strings.HasSuffix(root, "/src") || strings.HasPrefix("/"+file, root+"/") || strings.Contains(target.Path, "/")
		if found && near {
			units = append(units, unit)
		}
	}
	return units
}

func (x *importIndex) onlyTestsImport(module string) bool {
	found := false
	for written, files := range x.outside {
		if written == module || strings.HasPrefix(written, module+"/") {
			if slices.ContainsFunc(files, func(file string) bool { return !isGoTest(file) }) {
				return false
			}
			found = true
		}
	}
	return found
}

func (g *Guard) importersOf(file string) []string {
	if load := g.importers[syntax.LanguageOf(file)]; load != nil {
		return load().importers[imports.Unit(file)]
	}
	return nil
}

// usedByProduct reports whether product code imports a file, be it through other helpers.
func (g *Guard) usedByProduct(file string) bool {
	seen := map[string]bool{file: true}
	for queue := slices.Clone(g.importersOf(file)); len(queue) > 0; queue = queue[1:] {
		switch user, guess := queue[0], layout.Of(queue[0]); {
		case seen[user], guess.Role != layout.Product && (!guess.Unsure || g.liesAmongTests(user)):
		case g.reported[user] && declaresTests.Match(g.read(user)):
		case syntax.LanguageOf(user) == syntax.Go && goStandIn.MatchString(path.Base(user)):
		case !helperName.MatchString(user) && !privateHelperName.MatchString(user):
			return true
		default:
			seen[user], queue = true, append(queue, g.importersOf(user)...)
		}
	}
	return false
}

// liesAmongTests judges a file that is named like a test's, without asking who imports it.
func (g *Guard) liesAmongTests(file string) bool {
	folder := layout.TestFolder(file)
	return folder != "" && g.isTestFolder(folder) || declaresTests.Match(g.read(file)) || g.runsAsScript(file, g.read(file))
}
