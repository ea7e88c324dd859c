package outline

import "strings"

// lineEnds are all those of Python's readers. Each keeps its length, and so the offsets.
var lineEnds = strings.NewReplacer("\r\n", "\r\n", "\r", "\n", "\v", "\n", "\f", "\n", "\x1c", "\n", "\x1d", "\n", "\x1e", "\n",
	"\u0085", " \n", "\u2028", "  \n", "\u2029", "  \n")

// parseINI reads sections of keys whose values may go on over indented lines.
// That also serves for properties files and for the top level of YAML.
// A graft needs each entry's range of bytes, and one scanner gives that for all three, where libraries would take three readers.
func parseINI(source []byte) *Entry {
	root := newRoot(source)
	section, offset, keyIndent := root, 0, 0
	var key *Entry
	more := map[*Entry][]string{}
	for line := range strings.Lines(lineEnds.Replace(string(source))) {
		text := strings.TrimSpace(line)
		indent := strings.Index(line, text)
		start := offset + indent
		end := start + len(text)
		offset += len(line)
		switch {
		case text == "" || text[0] == '#' || text[0] == ';':
			continue
		case key != nil && (indent > keyIndent || strings.HasPrefix(text, "- ")):
			more[key], key.End = append(more[key], strings.TrimPrefix(text, "- ")), end
		case text[0] == '[' && strings.Contains(text, "]"):
			name := text[1:strings.Index(text, "]")]
			section, key = &Entry{Name: []string{strings.TrimSpace(name)}, Start: start, Open: end, Nested: true}, nil
			root.Children = append(root.Children, section)
		default:
			cut := strings.IndexAny(text+"=", "=:")
			key = &Entry{Name: []string{strings.TrimSpace(text[:cut])}, Value: strings.TrimSpace(text[min(cut+1, len(text)):]), Start: start, End: end}
			keyIndent, section.Children = indent, append(section.Children, key)
		}
		section.End = max(section.End, end)
	}
	for key, lines := range more {
		key.Value = strings.TrimSpace(key.Value + "\n" + strings.Join(lines, "\n"))
	}
	return root
}
