package weaken

import (
	"cmp"

	"truegreen/internal/lazyregexp"
)

// imported says where a name comes from.
type imported struct {
	from string
	node *node
}

func (s *suite) indexImport(n *node) {
	from := stringValue(cmp.Or(n.Child("source"), n.Child("module_name")))
	for _, spec := range n.Find("import_spec") {
		location := stringValue(spec.Child("path"))
		s.imports[lastElement.FindStringSubmatch(location)[1]] = imported{location, spec}
		s.imports[spec.Child("name").Text()] = imported{location, spec}
	}
	for _, name := range n.Find("identifier") {
		source := from
		if source == "" {
			source = spelling(n)
		}
		inner := name.Parent.Is("scoped_identifier", "scoped_use_list") && (name.Field != "name" || name.Parent.Field == "path" || name.Parent.Field == "scope")
		if !inner && !contains(n.Child("module_name"), name) {
			s.imports[name.Text()] = imported{source, n}
		}
	}
}

var lastElement = lazyregexp.New(`([^/]*?)(?:[./]v\d+)?$`)
