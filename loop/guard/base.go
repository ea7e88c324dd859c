package guard

import (
	"path"
	"slices"
)

func (g *Guard) has(file string) bool {
	_, found := slices.BinarySearch(g.paths(), file)
	return found
}

// under lists the files of the base below a folder.
func (g *Guard) under(folder string) []string {
	paths := g.paths()
	if folder == "." {
		return paths
	}
	start, _ := slices.BinarySearch(paths, folder+"/")
	end, _ := slices.BinarySearch(paths, folder+"0") // The character after the slash.
	return paths[start:end]
}

func (g *Guard) hasFolder(folder string) bool { return len(g.under(folder)) > 0 }

// goPackageOf lists the Go files in the folder of a file, tests too.
func (g *Guard) goPackageOf(file string) []string {
	folder := path.Dir(file)
	return slices.DeleteFunc(slices.Clone(g.under(folder)), func(other string) bool { return path.Dir(other) != folder || path.Ext(other) != ".go" })
}

// read returns a file of the base: nil if it is missing, and never nil otherwise.
func (g *Guard) read(file string) []byte {
	if !g.has(file) {
		return nil
	}
	content, _ := g.base.Read(file)
	return present(content)
}

// present keeps an empty file from passing for a missing one.
func present(content []byte) []byte {
	if content == nil {
		return []byte{}
	}
	return content
}
