package weaken

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"truegreen/loop/internal/syntax"
)

// definition is one place where a variable gets a value.
type definition struct {
	name, value *node
	// place tells apart the names that share one value, as in a, b = f().
	place string
	// scope is where the name is visible; nil for an assignment until resolved.
	scope     *node
	statement *node
	// open marks a parameter or a loop's variable, whose value comes from outside.
	open bool
	// updates marks an assignment, such as +=, that keeps the earlier value.
	updates bool
}

// index records the file's variables, functions and imports.
func (s *suite) index() {
	var assignments []*definition
	s.root.Walk(func(n *node) bool {
		switch {
		case n.Is("import_statement", "import_from_statement", "import_declaration", "use_declaration"):
			s.indexImport(n)
			return false
		case n.Is(functionKinds...):
			s.indexFunction(n)
		case n.Is("short_var_declaration", "var_spec", "const_spec", "variable_declarator", "let_declaration", "const_item", "static_item", "resource"):
			s.declare(n)
		case n.Is("range_clause", "for_statement", "for_in_statement", "enhanced_for_statement", "for_expression", "for_in_clause"):
			scope := n
			if n.Is("range_clause", "for_in_clause") {
				scope = n.Parent
			}
			s.bind(cmp.Or(n.Child("left"), n.Child("pattern"), n.Child("name")), definition{scope: scope, statement: n, open: true})
		case n.Is("as_pattern") && n.Parent.Is("with_item"):
			assignments = append(assignments, s.bind(n.Child("alias"), definition{value: n.Part(0), statement: n})...)
		case n.Is("as_pattern", "catch_clause", "catch_formal_parameter"):
			s.bind(cmp.Or(n.Child("alias"), n.Child("parameter"), n.Child("name")), definition{scope: cmp.Or(n.Ancestor(functionKinds...), s.root), statement: n, open: true})
		case n.Is("assignment", "assignment_statement", "assignment_expression", "augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr"):
			operator := n.Child("operator")
			assignments = append(assignments, s.bind(n.Child("left"), definition{value: n.Child("right"), statement: n, updates: operator != nil && operator.Text() != "="})...)
		}
		return true
	})
	s.indexScopes()
	for _, d := range assignments {
		d.scope = s.assignedScope(d)
		if key := (scopedName{d.scope, d.name.Text()}); s.scoped[key] == nil {
			s.scoped[key] = []*definition{d}
		}
	}
	s.indexScopes()
}

type scopedName struct {
	scope *node
	name  string
}

func (s *suite) indexScopes() {
	clear(s.scoped)
	for name, definitions := range s.definitions {
		slices.SortStableFunc(definitions, func(a, b *definition) int { return a.name.Start - b.name.Start })
		for _, d := range definitions {
			s.scoped[scopedName{d.scope, name}] = append(s.scoped[scopedName{d.scope, name}], d)
		}
	}
}

// near returns a scope's definitions of a name: of very many, the first and those just before use.
func (s *suite) near(scope, use *node) []*definition {
	const enough = 24
	all := s.scoped[scopedName{scope, use.Text()}]
	if len(all) <= 2*enough {
		return all
	}
	end := max(enough, sort.Search(len(all), func(i int) bool { return all[i].name.Start >= use.Start }))
	return slices.Concat(all[:enough], all[max(enough, end-enough):end])
}

func (s *suite) declare(n *node) {
	value := cmp.Or(n.Child("right"), n.Child("value"))
	if _, links := chain(value); len(links) > 0 && links[0].name == "require" && links[0].called {
		for _, name := range n.Child("name").Find("identifier", "shorthand_property_identifier_pattern") {
			s.imports[name.Text()] = imported{stringValue(at(links[0].args, 0)), n}
		}
		return
	}
	scope := n.Parent
	for scope.Parent != nil && !scope.Is(blockKinds...) && !scope.Is("if_statement", "for_statement", "expression_switch_statement", "try_with_resources_statement") {
		scope = scope.Parent
	}
	names := slices.DeleteFunc(n.Parts(), func(part *node) bool { return !oneOf(part.Field, "left", "name", "pattern") })
	for i, name := range names {
		d := definition{value: value, scope: scope, statement: n}
		if len(names) > 1 && len(value.Parts()) == len(names) {
			d.value = value.Part(i)
		}
		s.bind(name, d)
	}
}

// bind records a definition for each name in a pattern.
func (s *suite) bind(pattern *node, d definition) []*definition {
	if pattern == nil {
		return nil
	}
	if pattern.Is("identifier", "shorthand_property_identifier_pattern") || pattern.Is(memberKinds...) {
		d.name = pattern
		s.definitions[pattern.Text()] = append(s.definitions[pattern.Text()], &d)
		return []*definition{&d}
	}
	if pattern.Is("subscript", "index_expression", "subscript_expression", "array_access") {
		return nil
	}
	var bound []*definition
	parts := pattern.Parts()
	for i, part := range parts {
		inner := d
		switch {
		case part.Field == "type" || part.Field == "key":
			continue
		case pattern.Is("object_pattern"):
			inner.place += "." + cmp.Or(part.Child("key"), part).Text()
		case d.value.Is("expression_list") && len(d.value.Parts()) == len(parts):
			inner.value = d.value.Part(i)
		case len(parts) > 1 && !pattern.Is("pair_pattern", "tuple_struct_pattern") && i > 0:
			inner.place += "#" + strconv.Itoa(i)
		}
		bound = append(bound, s.bind(part, inner)...)
	}
	return bound
}

func (s *suite) assignedScope(d *definition) *node {
	if d.name.Is(memberKinds...) {
		if oneOf(d.name.Part(0).Text(), "self", "cls", "this") {
			return cmp.Or(d.name.Ancestor(classKinds...), s.root)
		}
		return cmp.Or(d.name.Ancestor(functionKinds...), s.root)
	}
	if s.language == syntax.Python {
		return cmp.Or(d.name.Ancestor("function_definition", "class_definition"), s.root)
	}
	return cmp.Or(s.innermost(d.name), s.root)
}

// innermost returns the scope of the declaration that a use refers to.
func (s *suite) innermost(use *node) *node {
	if s.definitions[use.Text()] == nil {
		return nil
	}
	for scope := use; scope != nil; scope = scope.Parent {
		for _, d := range s.near(scope, use) {
			later := d.statement.End > use.Start && !d.open && scope.Ancestor(functionKinds...) != nil &&
				d.name.Ancestor(functionKinds...) == use.Ancestor(functionKinds...)
			if !later {
				return scope
			}
		}
	}
	return nil
}

// reaching lists the definitions that can give a variable its value at use.
func (s *suite) reaching(use *node) []*definition {
	scope := s.innermost(use)
	if scope == nil {
		return nil
	}
	var found []*definition
	for _, d := range s.near(scope, use) {
		owner := d.name.Ancestor(functionKinds...)
		switch {
		case d.open:
			found = append(found[:0], d)
		case contains(d.statement, use):
		case owner == nil && use.Ancestor(functionKinds...) != nil, isSetUp(owner) && !contains(owner, use) && prepares(owner, use):
			found = append(found, d)
		case d.statement.End > use.Start:
		case contains(statementOf(d.statement).Parent, use) && !d.updates:
			found = append(found[:0], d)
		case owner == nil || contains(owner, use) || scope.Is(functionKinds...) || s.sameTest(owner, use):
			found = append(found, d)
		}
	}
	return found
}

func (s *suite) sameTest(a, b *node) bool {
	for up := a; up != nil; up = up.Parent {
		if s.bodies[up] {
			return contains(up, b)
		}
	}
	return false
}
