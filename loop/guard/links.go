package guard

import (
	"bytes"
	"path"
	"strings"

	"truegreen/loop/guard/internal/layout"
)

// maxHops bounds a chain of links, which may be a circle.
const maxHops = 8

// linkTarget reports whether content can be a link's. A tree gives a link's
// target as its content, so a link is known by that: one line without an end.
func linkTarget(content []byte) (string, bool) {
	const longest = 4096
	return string(content[:min(len(content), longest)]), len(content) > 0 && len(content) <= longest && !bytes.ContainsAny(content, "\n\x00")
}

// isLink reports whether a submitted file can be a link that leads somewhere.
func (g *Guard) isLink(file string, submitted *submission) bool {
	target, ok := linkTarget(submitted.read(file))
	step, _, _ := strings.Cut(target, "/")
	next := path.Join(path.Dir(file), step)
	return ok && (step == "" || step == "." || step == ".." || g.has(next) || g.hasFolder(next) || submitted.paths[next])
}

// indexLinks maps what the base's protected links lead to, to those links.
func (g *Guard) indexLinks() map[string]string {
	links := map[string]string{}
	for _, link := range g.paths() {
		if isForeign(link) || g.ownRole(link, nil).Role == layout.Product && !isTestFolderName(link) {
			continue
		}
		for hops, file := 0, link; hops < maxHops && g.has(file); hops++ {
			target, ok := linkTarget(g.read(file))
			if file = path.Join(path.Dir(file), target); !ok || file == "." {
				break
			}
			links[file] = link
		}
	}
	return links
}

func isTestFolderName(file string) bool {
	return path.Ext(file) == "" && layout.Of(file+"/file").Role != layout.Product
}

// linkedRole protects a link in the place of a folder of tests, and what the
// tests reach through a link, unless the product uses it too.
func (g *Guard) linkedRole(file string) layout.Guess {
	if isTestFolderName(file) {
		if target, ok := linkTarget(g.read(file)); ok && g.hasFolder(path.Join(path.Dir(file), target)) {
			return layout.Guess{Role: layout.Data, Reason: "a link to tests or their data"}
		}
	}
	for _, target := range append([]string{file}, foldersAbove(file)...) {
		link := g.links()[target]
		if link == "" {
			continue
		}
		seen := layout.Of(link + file[len(target):])
		var isProduct bool
		if isSource(file) {
			// Fixtures often link to the product, to give a sample project something to import.
			fromFixture := seen.Role == layout.Data || layout.IsFixture(link)
			isProduct = fromFixture || g.usedByProduct(file) || g.isSubject(file) || target != file && !isTestFolderName(link)
		} else {
			isProduct = projectFile.MatchString(path.Base(file)) || g.productNames().mayName(file)
		}
		if seen.Role != layout.Product && !isProduct {
			return layout.Guess{Role: seen.Role, Reason: "the tests reach it through the link " + link}
		}
	}
	return layout.Guess{}
}
