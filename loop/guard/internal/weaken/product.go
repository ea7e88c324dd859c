package weaken

import (
	"cmp"
	"strings"

	"truegreen/loop/internal/syntax"
)

// Product is what a change did to the names and signatures in product code,
// which tests have to follow. A nil Product means that this is unknown, as in
// an editor, and gives a changed call the benefit of the doubt.
type Product struct {
	before, after        map[string]bool
	oldShapes, newShapes map[string]string
}

// ReadProduct compares the product files of a change.
func ReadProduct(files []File) *Product {
	p := &Product{map[string]bool{}, map[string]bool{}, map[string]string{}, map[string]string{}}
	for _, file := range files {
		readNames(syntax.Parse(file.Path, file.Old), p.before, p.oldShapes)
		readNames(syntax.Parse(file.Path, file.New), p.after, p.newShapes)
	}
	return p
}

func readNames(file *syntax.File, names map[string]bool, shapes map[string]string) {
	if file == nil {
		return
	}
	file.Root.Walk(func(n *node) bool {
		if strings.HasSuffix(n.Kind, "identifier") && len(n.Children) == 0 {
			names[n.Text()] = true
		}
		if !n.Is(functionKinds...) {
			return true
		}
		name := functionName(n)
		if name == "" {
			name = cmp.Or(n.Parent.Child("left").Child("property"), n.Parent.Child("key")).Text()
		}
		if oneOf(name, "__init__", "constructor") {
			name = n.Ancestor(classKinds...).Child("name").Text()
		}
		shapes[name] += spelling(cmp.Or(n.Child("parameters"), n.Child("parameter"))) + spelling(n.Child("result"))
		return true
	})
}

func (p *Product) adds(name string) bool { return p != nil && p.after[name] && !p.before[name] }

func (p *Product) removes(name string) bool { return p != nil && p.before[name] && !p.after[name] }

func (p *Product) renames(old, now string) bool { return p.removes(old) && p.after[now] }

// replaces reports whether calls of old became calls of new. Gone says that
// the test file has no call of old left, and had none of new.
func (p *Product) replaces(old, now string, gone bool) bool {
	if p == nil {
		return gone && !fakeSource.MatchString(now) && !tolerances.MatchString(now)
	}
	return p.renames(old, now) || p.before[old] && p.adds(now) && gone
}

// reshapes reports whether a function's signature may have changed.
func (p *Product) reshapes(name string) bool {
	return p == nil || p.oldShapes[name] != "" && p.oldShapes[name] != p.newShapes[name]
}
