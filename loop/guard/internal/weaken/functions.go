package weaken

import (
	"cmp"
	"slices"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

func (s *suite) indexFunction(function *node) {
	for _, parameter := range parameters(function) {
		s.bind(parameter, definition{scope: function, statement: parameter, open: true})
	}
	if name := functionName(function); name != "" {
		s.functions[name] = append(s.functions[name], function)
	}
}

// functionName returns the name that a function is called by, or "".
func functionName(function *node) string {
	holder := function.Parent
	if holder.Is("expression_list") {
		holder = holder.Parent
	}
	if holder.Is("variable_declarator", "short_var_declaration", "let_declaration", "var_spec", "assignment") {
		return cmp.Or(holder.Child("name"), holder.Child("left"), holder.Child("pattern")).Text()
	}
	if holder.Is("arguments", "object") {
		return ""
	}
	return function.Child("name").Text()
}

// localFunction returns the function of this file that a chain calls, or nil.
func (s *suite) localFunction(links []link) *node {
	own := len(links) == 2 && !links[0].called && oneOf(links[0].name, "self", "this", "cls", "s", "suite")
	if len(links) != 1 && !own {
		return nil
	}
	last := links[len(links)-1]
	var best *node
	for _, function := range s.functions[last.name] {
		scope := cmp.Or(function.Ancestor(blockKinds...), s.root) // A file that is cut short may have no block at its top.
		method := scope.Parent.Is("class_definition", "impl_item") || function.Is("method_definition") || function.Child("receiver") != nil
		if method != own && s.language != syntax.Java || !contains(scope, last.node) && (!own || best != nil) {
			continue
		}
		if best == nil || s.language != syntax.Java || len(parameters(function)) == len(last.args) {
			best = function
		}
	}
	return best
}

var setUpName = lazyregexp.New(`^(set[uU]p|before|@(org\.junit[\w.]*)?Before)`)

func isSetUp(function *node) bool {
	if function == nil {
		return false
	}
	if function.Parent.Is("arguments") {
		return setUpName.MatchString(lastStep(nameOf(function.Parent.Parent)))
	}
	return setUpName.MatchString(function.Child("name").Text()) || setUpName.MatchString(function.Part(0).Text())
}

// prepares reports whether set-up runs before use. A hook runs only for its own group.
func prepares(setUp, use *node) bool {
	return !setUp.Parent.Is("arguments") || contains(statementOf(setUp).Parent, use)
}

// finalResult returns the expression of a function that returns only at its end.
func finalResult(function *node) *node {
	body := function.Child("body")
	statements, returns := body.Parts(), body.Find("return_statement", "return_expression")
	switch last := at(statements, len(statements)-1); {
	case len(returns) == 1 && returns[0] == last:
		return last.Part(0)
	case len(returns) == 0 && function.Is("function_item") && !last.Is("expression_statement", "let_declaration"):
		return last
	}
	return nil
}

// soleResult returns the expression of a function that does nothing but return it.
func soleResult(function *node) *node {
	body := function.Child("body")
	if !body.Is(blockKinds...) {
		return body
	}
	statements := slices.DeleteFunc(body.Parts(), func(n *node) bool { return isString(unwrap(n)) && n.Is("expression_statement") })
	if len(statements) == 1 && statements[0].Is("return_statement") {
		return statements[0].Part(0)
	}
	if len(statements) == 1 && function.Is("function_item") && !statements[0].Is("expression_statement", "let_declaration") {
		return statements[0]
	}
	return nil
}

// parameters returns the names that a function's arguments are bound to.
func parameters(function *node) []*node {
	if single := cmp.Or(function.Child("parameter"), function.Child("parameters")); single.Is("identifier") {
		return []*node{single}
	}
	var names []*node
	for _, parameter := range function.Child("parameters").Parts() {
		if parameter.Is("parameter_declaration") {
			names = append(names, slices.DeleteFunc(parameter.Parts(), func(n *node) bool { return n.Field != "name" })...)
			continue
		}
		name := cmp.Or(parameter.Child("name"), parameter.Child("pattern"), parameter.Child("left"))
		if name == nil && parameter.Is("typed_parameter", "spread_parameter") {
			name = at(parameter.Find("identifier"), 0)
		}
		if name = cmp.Or(name, parameter); !oneOf(name.Text(), "self", "cls", "&self") {
			names = append(names, name)
		}
	}
	return names
}
