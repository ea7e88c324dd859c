package gaming

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"truegreen/loop/internal/syntax"
)

// imports lowers every language's imports to one opImport a bound name.
func (l *lowerer) imports(n *syntax.Node) *term {
	var all []*term
	bind := func(local, module string) {
		t := l.term(opImport, n, module)
		t.params = []string{local}
		all = append(all, t)
	}
	switch {
	case n.Is("import_spec"):
		module := unquote(n.Child("path").Text())
		bind(cmp.Or(n.Child("name").Text(), path.Base(module)), module)
	case n.Is("import_declaration") && l.file.language == syntax.Java:
		bind(lastWord(n.Part(0).Text()), n.Part(0).Text())
	case n.Is("import_statement") && l.file.language == syntax.JS:
		if !slices.ContainsFunc(n.Children, func(part *syntax.Node) bool { return part.Is("type") }) {
			bindJS(n, bind)
		}
	case n.Is("import_statement", "import_from_statement"):
		bindPython(n, bind)
	case n.Is("use_declaration"):
		bindRust(n.Child("argument"), "", bind)
	default:
		return nil
	}
	return l.term(opBlock, n, "", all...)
}

func bindJS(n *syntax.Node, bind func(local, module string)) {
	module := moduleName(unquote(n.Child("source").Text()))
	bind("", module)
	for _, name := range n.Find("identifier") {
		switch specifier := name.Parent; {
		case !specifier.Is("import_specifier"):
			bind(name.Text(), module)
		case name == child(specifier, "alias", "name"):
			bind(name.Text(), module+"."+specifier.Child("name").Text())
		}
	}
}

func bindPython(n *syntax.Node, bind func(local, module string)) {
	prefix := ""
	if from := n.Child("module_name"); from != nil {
		bind("", from.Text())
		prefix = from.Text() + "."
	}
	for _, name := range fields(n, "name") {
		top, _, dotted := strings.Cut(name.Text(), ".")
		switch {
		case name.Is("aliased_import"):
			bind(name.Child("alias").Text(), prefix+name.Child("name").Text())
		case dotted:
			bind("", name.Text())
			bind(top, top)
		default:
			bind(name.Text(), prefix+name.Text())
		}
	}
}

func bindRust(n *syntax.Node, prefix string, bind func(local, module string)) {
	dotted := func(n *syntax.Node) string { return prefix + strings.ReplaceAll(n.Text(), "::", ".") }
	switch {
	case n.Is("scoped_use_list"):
		bindRust(n.Child("list"), dotted(n.Child("path"))+".", bind)
	case n.Is("use_list"):
		for _, part := range n.Parts() {
			bindRust(part, prefix, bind)
		}
	case n.Is("use_as_clause"):
		bind(n.Child("alias").Text(), dotted(n.Child("path")))
	default:
		module := strings.TrimSuffix(dotted(n), ".self")
		bind(lastWord(module), module)
	}
}

// moduleName drops the optional "node:", but for the one module that needs it.
func moduleName(module string) string {
	if module == "node:test" {
		return module
	}
	return strings.TrimPrefix(module, "node:")
}
