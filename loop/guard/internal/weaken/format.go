package weaken

import "truegreen/internal/lazyregexp"

var placeholder = lazyregexp.New(`\{\{|\{(\w*)[:}]`)

// formatted reads Rust's format!, whose arguments can stand in the template or after it.
func (f *frame) formatted(n *node) *term {
	tokens := n.Part(1)
	if tokens == nil || len(tokens.Children) < 3 || !isString(tokens.Children[1]) {
		return newTerm(name, spelling(n), n)
	}
	var args [][]*node
	for _, token := range tokens.Children[2 : len(tokens.Children)-1] {
		if token.Is(",") {
			args = append(args, nil)
		} else if len(args) > 0 {
			args[len(args)-1] = append(args[len(args)-1], token)
		}
	}
	template := tokens.Children[1]
	var values []*term
	text, bare, from := template.Text(), "", 0
	for _, match := range placeholder.FindAllStringSubmatchIndex(text, maxLookAlikes) {
		switch start, end := match[2], match[3]; {
		case start < end:
			use := *template
			use.Kind, use.Start, use.End, use.Children = "identifier", template.Start+start, template.Start+end, nil
			values, bare, from = append(values, f.value(&use)), bare+text[from:start], end
		case start >= 0 && len(args) > 0:
			values, args = append(values, f.all(args[0])...), args[1:]
		}
	}
	for _, arg := range args {
		values = append(values, f.all(arg)...)
	}
	return newTerm(compound, "format "+bare+text[from:], n, values...)
}
