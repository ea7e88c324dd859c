package weaken

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"truegreen/loop/internal/syntax"
)

// maxInlining bounds how many helpers deep a test is followed.
const maxInlining = 4

// frame is the setting in which a function's code is read: in itself, or as
// called with certain arguments.
type frame struct {
	*suite
	function *node
	args     map[*node]*node
	caller   *frame
	depth    int
	values   map[*node]*term
}

func (s *suite) topFrame() *frame { return &frame{suite: s, values: map[*node]*term{}} }

// enter returns the frame of a call, or nil if following it would never end.
func (f *frame) enter(function *node, args []*node) *frame {
	for up := f; up != nil; up = up.caller {
		if up.function == function {
			return nil
		}
	}
	if f.budget--; f.depth >= maxInlining || f.budget < 0 {
		return nil
	}
	inner := &frame{suite: f.suite, function: function, args: map[*node]*node{}, caller: f, depth: f.depth + 1, values: map[*node]*term{}}
	names := parameters(function)
	for i, arg := range args {
		if key, value, named := pairOf(arg); named {
			i, arg = slices.IndexFunc(names, func(n *node) bool { return n.Text() == key }), value
		}
		if name := at(names, i); name != nil {
			inner.args[name] = arg
		}
	}
	return inner
}

// argument returns what a caller passed for a parameter.
func (f *frame) argument(parameter *node) (*node, *frame) {
	for ; f != nil; f = f.caller {
		if arg := f.args[parameter]; arg != nil {
			return arg, f.caller
		}
	}
	return nil, nil
}

func (f *frame) value(n *node) *term {
	if n = unwrap(n); n == nil {
		return nothing
	}
	if known := f.values[n]; known != nil {
		return known
	}
	f.values[n] = nothing // Ends a definition that refers to itself.
	f.values[n] = f.evaluate(n)
	return f.values[n]
}

func (f *frame) all(nodes []*node) []*term {
	terms := make([]*term, len(nodes))
	for i, n := range nodes {
		terms[i] = f.value(n)
	}
	return terms
}

func (f *frame) evaluate(n *node) *term {
	parts := n.Parts()
	if value, ok := literalValue(n); ok {
		return newTerm(literal, value, n)
	}
	if key, value, ok := pairOf(n); ok && value != n {
		return newTerm(pair, key, n, f.value(value))
	}
	switch {
	case n.Is("shorthand_property_identifier"):
		return newTerm(pair, n.Text(), n, f.variable(n))
	case n.Is("identifier"):
		return f.variable(n)
	case n.Is(memberKinds...) && len(parts) > 1:
		return f.member(n)
	case n.Is("scoped_identifier"):
		return newTerm(name, n.Child("name").Text(), n)
	case n.Is(callKinds...):
		return f.call(n)
	case n.Is(functionKinds...):
		return f.value(n.Child("body"))
	case n.Is("block", "statement_block", "return_statement") && len(parts) == 1:
		return f.value(parts[0])
	case n.Is("macro_invocation") && n.Child("macro").Text() == "format":
		return f.formatted(n)
	case n.Is("composite_literal"):
		return f.value(n.Child("body"))
	case n.Is("concatenated_string"):
		var text string
		for _, part := range parts {
			text += stringValue(part)
		}
		return newTerm(literal, `"`+text, n)
	case n.Is(listKinds...):
		return newTerm(compound, "list", n, f.all(parts)...)
	case n.Is("binary_expression", "binary_operator", "boolean_operator", "comparison_operator") && len(parts) == 2:
		return f.binary(n, parts)
	case n.Is("unary_expression", "unary_operator", "not_operator") && len(parts) == 1:
		return newTerm(compound, strings.Replace(n.Children[0].Text(), "not", "!", 1), n, f.value(parts[0]))
	case len(n.Children) == 0:
		return newTerm(name, n.Text(), n)
	}
	head := n.Kind
	for _, child := range n.Children {
		if !child.Named && !child.Is(",", ";") {
			head += " " + child.Kind
		}
	}
	return newTerm(compound, head, n, f.all(slices.DeleteFunc(parts, func(part *node) bool {
		return part.Is("type_annotation", "type_arguments", "string_start", "string_end")
	}))...)
}

func (f *frame) binary(n *node, parts []*node) *term {
	var words []string
	for _, child := range n.Children {
		if !child.Named {
			words = append(words, child.Kind)
		}
	}
	operator, left, right := strings.Join(words, " "), f.value(parts[0]), f.value(parts[1])
	if operator == "+" && left.kind == literal && right.kind == literal && left.head[0] == '"' && right.head[0] == '"' {
		return newTerm(literal, left.head+right.head[1:], n)
	}
	t := operation(operator, n, left, right)
	if f.language == syntax.JS && (operator == "==" || operator == "!=") {
		t.strict = coercing
	}
	return t
}

// literalValue spells a constant so that 1_000 and 1000.0, or 'a' and "a", are one.
func literalValue(n *node) (string, bool) {
	switch text := n.Text; {
	case isString(n):
		return `"` + stringValue(n), len(n.Find("interpolation", "template_substitution")) == 0
	case n.Is("nil", "none", "null", "null_literal"):
		return null.head, true
	case n.Is("true", "false", "boolean_literal"):
		return strings.ToLower(text()), true
	case n.Is("regex", "undefined", "class_literal"):
		return text(), true
	case len(n.Children) == 0 && n.End > n.Start && n.Named && !n.Is("string_content", "string_fragment") && unicode.IsDigit(rune(text()[0])):
		digits := strings.TrimRight(strings.ReplaceAll(text(), "_", ""), "lL")
		if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
			return strconv.FormatInt(whole, 10), true
		}
		if value, err := strconv.ParseFloat(digits, 64); err == nil && strings.ContainsAny(digits, ".eE") {
			return strconv.FormatFloat(value, 'f', -1, 64), true
		}
		return digits, true
	}
	return "", false
}

func (f *frame) variable(n *node) *term {
	definitions := f.reaching(n)
	var values []*term
	for _, d := range definitions {
		switch arg, caller := f.argument(d.name); {
		case arg != nil:
			values = append(values, caller.value(arg))
		case d.open:
			values = append(values, f.parameter(d, n))
		case d.value != nil:
			value := *f.value(d.value)
			value.stored = true
			if d.place != "" {
				value = *newTerm(member, d.place, d.value, new(value))
			}
			values = append(values, &value)
		}
	}
	if len(values) > 1 && (values[0].hash == no.hash || values[0].hash == null.hash) {
		values = values[1:] // That is the same as starting with nothing.
	}
	switch {
	case len(definitions) == 0:
		return newTerm(name, n.Text(), n)
	case len(values) == 0:
		return newTerm(variable, n.Text(), n)
	case len(values) == 1:
		return values[0]
	}
	return newTerm(compound, "either", n, values...)
}

// parameter follows a pytest fixture that only returns a value.
func (f *frame) parameter(d *definition, use *node) *term {
	if fixture := at(f.functions[use.Text()], 0); f.language == syntax.Python && d.scope.Is("function_definition") && fixture != nil {
		if result := soleResult(fixture); result != nil {
			value := *f.value(result)
			value.stored = true
			return &value
		}
	}
	return newTerm(variable, use.Text(), use)
}

func (f *frame) member(n *node) *term {
	parts := n.Parts()
	field := parts[len(parts)-1].Text()
	if len(f.reaching(n)) > 0 {
		return f.variable(n)
	}
	switch object := f.value(parts[0]); {
	case f.isModule(object):
		return newTerm(name, field, n)
	case object.kind == variable:
		return newTerm(member, field, n, newTerm(variable, object.head, object.node))
	default:
		return newTerm(member, field, n, object)
	}
}

func (f *frame) isModule(t *term) bool {
	_, found := f.imports[t.head]
	return found && t.kind == name
}

func (f *frame) call(n *node) *term {
	base, links := chain(n)
	last := links[len(links)-1]
	if oneOf(last.name, "isEmpty", "is_empty") && len(links) > 1 {
		size := newTerm(call, map[string]string{"isEmpty": "size", "is_empty": "len"}[last.name], n, f.value(links[len(links)-2].node))
		return operation("==", n, size, newTerm(literal, "0", n))
	}
	args := f.all(last.args)
	if function := f.localFunction(links); function != nil && base == nil {
		if value := f.valueInside(function, last.args, soleResult(function)); value != nil {
			return value
		}
		local := newTerm(call, last.name, n, append([]*term{fact("local")}, args...)...)
		local.from, local.result = thisFile, f.valueInside(function, last.args, finalResult(function))
		return local
	}
	receiver, from := f.value(base), ""
	if len(links) > 1 {
		receiver = f.value(links[len(links)-2].node)
	}
	if f.isModule(receiver) || n.Child("function").Is("scoped_identifier") {
		receiver, from = nothing, receiver.head
	}
	if f.language == syntax.Rust && (last.name == "expect" || len(args) == 0 && receiver != nothing && oneOf(last.name, conversions...)) {
		return receiver
	}
	t := newTerm(call, last.name, n, append([]*term{receiver}, args...)...)
	t.from = from
	return t
}

// valueInside is what an expression in a function comes to in one call. It is nil without one, or if the call is not followed.
func (f *frame) valueInside(function *node, args []*node, expression *node) *term {
	if expression == nil {
		return nil
	}
	if inner := f.enter(function, args); inner != nil {
		return inner.value(expression)
	}
	return nil
}

// conversions are Rust's methods that change a value's type and no more.
var conversions = strings.Fields("unwrap clone to_string to_owned into as_str as_ref as_slice to_vec")
