package jsondoc

import "strings"

// Fix is an edit that mends what a diagnostic reports. Its text has "\n" for a line's end.
type Fix struct {
	Title string
	Span
	NewText string
	// Drops marks a fix that throws away something that the user wrote, which no editor should do unasked.
	Drops bool
}

// Titled returns the fix with another title.
func (f Fix) Titled(title string) Fix {
	f.Title = title
	return f
}

// With attaches fixes.
func (d *Diagnostic) With(fixes ...Fix) { d.Fixes = append(d.Fixes, fixes...) }

// Offer attaches a fix that replaces the diagnostic's range with JSON text.
func (d *Diagnostic) Offer(text string) {
	d.With(Fix{Title: "Change to " + shorten(text), Span: Span{d.Start, d.End}, NewText: text})
}

// Removal takes a member or an item out, with its comma.
func (d *Document) Removal(node *Node) Fix {
	fix := Fix{Title: "Remove it", Span: node.withKey(), Drops: true}
	if node.Key != nil {
		fix.Title = "Remove " + Show(node.Key.Text)
	}
	after := &parser{doc: d, text: d.Text, at: fix.End}
	after.skipSpace()
	before := strings.TrimRight(d.Text[:fix.Start], " \t\r\n")
	switch {
	case strings.HasPrefix(d.Text[after.at:], ","):
		fix.End = len(d.Text) - len(strings.TrimLeft(d.Text[after.at+1:], " \t"))
	case strings.HasSuffix(before, ",") && !d.mayJoinComment(before, fix.End): // It is the last, so the comma before it goes.
		fix.Start = len(before) - 1
		return fix
	}
	if indent, alone := d.indentOf(fix.Start); alone && lineLength(d.Text[fix.End:]) == 0 {
		fix.Start -= len(indent)
		fix.End = len(d.Text) - len(strings.TrimPrefix(strings.TrimPrefix(d.Text[fix.End:], "\r"), "\n"))
	}
	return fix
}

// mayJoinComment reports whether the rest of the line at an offset would be lost in a // comment, if it followed a text.
func (d *Document) mayJoinComment(text string, at int) bool {
	lineStart := strings.LastIndexAny(text, "\r\n") + 1
	lineEnded := len(text)+lineLength(d.Text[len(text):]) < at
	return lineEnded && strings.Contains(text[lineStart:], "//") && lineLength(d.Text[at:]) > 0
}

// Addition gives an object a last member, whose value is JSON text.
func (d *Document) Addition(object *Node, key, value string) Fix {
	return d.Appending(object, Quote(key)+": "+value).Titled("Add " + Quote(key))
}

// Appending gives a list or an object a last child, laid out like the one before it.
func (d *Document) Appending(parent *Node, child string) Fix {
	fix := Fix{Title: "Add " + shorten(child), Span: Span{parent.Start + 1, parent.Start + 1}, NewText: child}
	if len(parent.Children) > 0 {
		last := parent.Children[len(parent.Children)-1].withKey()
		fix.Span, fix.NewText = Span{last.End, last.End}, d.separator(last.Start)+child
	}
	return fix
}

// Insertion puts an item before another in its list.
func (d *Document) Insertion(next *Node, item string) Fix {
	return Fix{Title: "Add " + shorten(item), Span: Span{next.Start, next.Start}, NewText: item + d.separator(next.Start)}
}

// separator is what stands between children that are laid out like the one at an offset.
func (d *Document) separator(at int) string {
	if indent, alone := d.indentOf(at); alone {
		return ",\n" + indent
	}
	return ", "
}

// indentOf returns the blanks before an offset, and whether its line has nothing else before it.
func (d *Document) indentOf(at int) (indent string, alone bool) {
	before := strings.TrimRight(d.Text[:at], " \t")
	return d.Text[len(before):at], strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
}

func (n *Node) withKey() Span {
	if n.Key == nil {
		return n.Span
	}
	return Span{n.Key.Start, n.End}
}
