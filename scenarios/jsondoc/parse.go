package jsondoc

import "strings"

// parser is written by hand, since encoding/json knows no comments, gives no spans and cannot say how to mend a fault.
// It stops at the first fault, since whatever follows one is a guess. Its methods then return nil or false.
type parser struct {
	doc  *Document
	text string
	at   int
	// open holds the offsets of the brackets that are not closed yet.
	open []int
}

// fail replaces all that was reported with the one error that matters.
func (p *parser) fail(at Span, format string, args ...any) *Diagnostic {
	p.doc.reports = nil
	clear(p.doc.counts)
	return p.doc.Errorf(at, CodeSyntax, format, args...)
}

func (p *parser) document() *Node {
	if !p.skipSpace() {
		return nil
	}
	if p.at == len(p.text) {
		p.fail(Span{}, "the file holds no JSON; start with {}")
		return nil
	}
	root := p.value()
	if root == nil || !p.skipSpace() {
		return nil
	}
	if p.at < len(p.text) {
		p.fail(p.token(), "%s comes after the end of the JSON; remove it, or the bracket that closes too early", p.showToken())
		return nil
	}
	return root
}

// advance moves to the next token, which must exist because a bracket is open.
func (p *parser) advance() bool {
	if !p.skipSpace() {
		return false
	}
	if p.at == len(p.text) {
		start := p.open[len(p.open)-1]
		p.fail(Span{start, start + 1}, "this %c is never closed; finish what it holds and add %c", p.text[start], closer(p.text[start]))
		return false
	}
	return true
}

func closer(opener byte) byte {
	if opener == '{' {
		return '}'
	}
	return ']'
}

func (p *parser) value() *Node {
	switch p.text[p.at] {
	case '{':
		return p.container(Object, p.member)
	case '[':
		return p.container(Array, p.value)
	case '"':
		return p.quoted()
	}
	return p.literal()
}

func (p *parser) container(kind Kind, child func() *Node) *Node {
	node := &Node{Kind: kind, Span: Span{Start: p.at}}
	if len(p.open) == MaxDepth {
		p.fail(p.token(), "values nest more than %d levels deep here; flatten them", MaxDepth).Code = CodeTooDeep
		return nil
	}
	end := closer(p.text[p.at])
	p.open = append(p.open, p.at)
	p.at++
	for p.advance() {
		if p.text[p.at] == end {
			p.at++
			p.open = p.open[:len(p.open)-1]
			node.End = p.at
			p.reportDuplicates(node.Members())
			return node
		}
		next := child()
		if next == nil || !p.separator(next, end) {
			return nil
		}
		node.Children = append(node.Children, next)
	}
	return nil
}

// separator passes the comma after a child, and leaves a closing bracket.
func (p *parser) separator(previous *Node, end byte) bool {
	if !p.advance() {
		return false
	}
	switch c := p.text[p.at]; {
	case c == end:
		return true
	case c == ',':
		p.at++
		return true
	case c == ':' && end == ']':
		p.fail(previous.Head(), "a key cannot stand in a list; close the list with ] before it, or open an object with {")
	case c == '"' || c == '{' || c == '[' || c >= '0' && c <= '9' && p.at > previous.End:
		last := Span{previous.End - 1, previous.End}
		p.fail(last, "a comma is missing after this value; add one").With(Fix{Title: "Add a comma", Span: Span{last.End, last.End}, NewText: ","})
	case previous.Kind == String && p.at == previous.End && !strings.ContainsRune("]}:;", rune(c)):
		p.fail(p.token(), `%s follows the end of a string; write a quote inside a string as \", or add the quote that is missing`, p.showToken())
	default:
		p.fail(p.token(), "found %s; write a comma, or close with %c", p.showToken(), end)
	}
	return false
}

func (p *parser) member() *Node {
	if p.text[p.at] != '"' {
		p.unexpected(`a key in double quotes, or close the object with }`)
		return nil
	}
	key := p.quoted()
	if key == nil || !p.advance() {
		return nil
	}
	if p.text[p.at] != ':' {
		p.fail(key.Span, "the key %s needs a colon and a value after it", Show(key.Text))
		return nil
	}
	p.at++
	if !p.advance() {
		return nil
	}
	var value *Node
	if !strings.ContainsRune(",}]", rune(p.text[p.at])) {
		if value = p.value(); value == nil {
			return nil
		}
	}
	// A string that a colon follows is the next key.
	if value == nil || value.Kind == String && strings.HasPrefix(p.text[p.at:], ":") {
		p.fail(key.Span, "the key %s has no value; write one after the colon", Show(key.Text))
		return nil
	}
	value.Key = key
	return value
}

func (p *parser) reportDuplicates(members []*Node) {
	seen := make(map[string]*Node, len(members))
	for _, member := range members {
		if earlier := seen[member.Key.Text]; earlier != nil {
			p.doc.Errorf(member.Key.Span, CodeDuplicateKey, "%s is already a key of this object; keep only one of them", Show(member.Key.Text)).
				With(p.doc.Removal(earlier).Titled("Remove the earlier "+Show(member.Key.Text)), p.doc.Removal(member).Titled("Remove this "+Show(member.Key.Text)))
		}
		seen[member.Key.Text] = member
	}
}
