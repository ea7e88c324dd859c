package outline

import (
	"strings"

	"truegreen/internal/lazyregexp"
)

// IsRequirements reports whether a file's name is that of a list for pip.
var IsRequirements = lazyregexp.New(`^([\w.-]+[-_.])?(requirements|constraints)([-_.][\w.-]+)?\.(txt|in)$`).MatchString

var requirementName = lazyregexp.New(`^[\w.-]*`)

// parseRequirements reads one requirement or option a line.
func parseRequirements(source []byte) *Entry {
	root, offset, continued := newRoot(source), 0, false
	for line := range strings.Lines(lineEnds.Replace(string(source))) {
		text := strings.TrimSpace(line)
		start := offset + strings.Index(line, text)
		offset += len(line)
		if continued {
			last := root.Children[len(root.Children)-1]
			last.End = start + len(text)
		} else if text != "" && text[0] != '#' {
			name := requirementName.FindString(text)
			root.Children = append(root.Children, &Entry{Name: []string{name}, Start: start, End: start + len(text)})
		}
		continued = strings.HasSuffix(text, `\`) && (continued || text[0] != '#')
	}
	for _, entry := range root.Children {
		entry.Value = strings.TrimSpace(string(source[entry.Start+len(entry.Name[0]) : entry.End]))
	}
	return root
}
