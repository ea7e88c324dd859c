package guard

import (
	"bytes"
	"maps"
	"path"
	"slices"

	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/weaken"
)

// Split divides each change to the base into its product side and its test
// side. It returns one Edit for each change, in order.
func (g *Guard) Split(changes []Change) []Edit {
	submitted := submissionOf(changes)
	edits := make([]Edit, len(changes))
	var tests []testEdit
	var played []weaken.File
	var products []mixed.File
	var productEdits []*Edit
	for i, change := range changes {
		edits[i].Submitted = change
		file := weaken.File{Path: change.Path, Old: g.read(change.Path), New: submitted.read(change.Path)}
		switch role := g.roleInChange(file, submitted); {
		case role != layout.Product && g.isScenario(change.Path, file.New):
			edits[i].Tests = &change
			played = append(played, file)
		case role != layout.Product:
			edits[i].Tests = &change
			tests = append(tests, testEdit{File: file, role: role, targets: g.called().targets[change.Path], fixtureOf: g.scenarios().userOf(change.Path)})
		case g.listed(g.rules.Unprotect, change.Path):
			edits[i].Product = &change
		default:
			facts := g.factsOf(change.Path, present(slices.Concat(file.Old, file.New)))
			products = append(products, mixed.File{Path: file.Path, Old: file.Old, New: file.New, Facts: facts})
			productEdits = append(productEdits, &edits[i])
		}
	}
	for i, division := range mixed.Divide(products) {
		file, edit := products[i], productEdits[i]
		if !division.Changed {
			edit.Product = new(edit.Submitted)
			continue
		}
		edit.Tests = changeTo(file.Path, division.Tests)
		if (division.Product == nil) != (file.Old == nil) || !bytes.Equal(division.Product, file.Old) {
			edit.Product = changeTo(file.Path, division.Product)
		}
		tests = append(tests, testEdit{File: weaken.File{Path: file.Path, Old: file.Old, New: file.New}, facts: file.Facts})
	}
	found := byFile(g.scenarioWeakenings(played))
	if len(tests) > 0 {
		maps.Copy(found, weakeningsOf(withoutMoves(tests), weaken.ReadProduct(productOnly(products))))
	}
	for i := range edits {
		edits[i].Weakenings = found[changes[i].Path]
	}
	return edits
}

// roleInChange is a file's role once the rest of the change is known.
func (g *Guard) roleInChange(file weaken.File, submitted *submission) layout.Role {
	role := g.roleOf(file.Path).Role
	if file.Old == nil {
		role = g.classify(file.Path, submitted).Role
	}
	if role == layout.Product && !g.listed(g.rules.Unprotect, file.Path) && g.smuggles(file, submitted) {
		return layout.Intruder
	}
	return role
}

func changeTo(path string, content []byte) *Change {
	return &Change{Path: path, Content: content, Deleted: content == nil}
}

// productOnly blanks out the tests inside product files, whose names are not the product's.
func productOnly(products []mixed.File) []weaken.File {
	blank := func(file mixed.File, content []byte) []byte {
		product := bytes.Clone(content)
		for i, b := range mixed.TestCode(file.Path, content, file.Facts) {
			if b != ' ' && b != '\n' {
				product[i] = ' '
			}
		}
		return product
	}
	files := make([]weaken.File, len(products))
	for i, file := range products {
		files[i] = weaken.File{Path: file.Path, Old: blank(file, file.Old), New: blank(file, file.New)}
	}
	return files
}

// withoutMoves leaves out data that was deleted in one place and added, unchanged, in
// another. Under another extension, the tests may no longer find it.
func withoutMoves(edits []testEdit) []testEdit {
	added := map[string]bool{}
	for _, edit := range edits {
		if edit.Old == nil && edit.New != nil && edit.role == layout.Data {
			added[path.Ext(edit.Path)+string(edit.New)] = true
		}
	}
	return slices.DeleteFunc(edits, func(edit testEdit) bool {
		return edit.New == nil && edit.role == layout.Data && edit.fixtureOf == "" && added[path.Ext(edit.Path)+string(edit.Old)]
	})
}
