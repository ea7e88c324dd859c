package outline

import (
	"strings"

	"truegreen/internal/lazyregexp"
)

// parseStatements reads lines and blocks of lines: Gradle's scripts, whose
// blocks open with a brace, and go.mod, whose blocks open with a parenthesis.
// Gradle needs this scanner anyway, so x/mod would add a second reader and save none.
func parseStatements(source []byte, opener byte) *Entry {
	scanner := &statementScanner{source: string(source), opener: opener}
	root := newRoot(source)
	if root.Children = scanner.block(0); scanner.failed || scanner.at < len(source) {
		return nil
	}
	return root
}

type statementScanner struct {
	source   string
	opener   byte
	at       int
	unclosed int
	failed   bool
}

// maxUnclosed is how many strings and comments may lack an end before a file counts as malformed.
const maxUnclosed = 8

var (
	statementToken = lazyregexp.New(`^(?s:"""..*?"""|'''.*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//(?:[^\r\n\\]|\\[^u\r\n])*|/\*.*?\*/|[\w.-]+|.)`)
	statementName  = lazyregexp.New(`^[\w.-]+`)
)

// block reads statements up to a closing bracket, which it leaves unread.
func (s *statementScanner) block(depth int) []*Entry {
	var entries []*Entry
	for s.at < len(s.source) && !s.failed && !strings.ContainsRune(")}]", rune(s.source[s.at])) {
		if entry := s.statement(depth); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (s *statementScanner) statement(depth int) *Entry {
	entry := &Entry{}
	var words []string
	for brackets := 0; s.at < len(s.source) && !s.failed; {
		token := statementToken.FindString(s.source[s.at:])
		// Each opening without an end costs a scan of all that follows.
		if isUnclosed(token, s.source[s.at:]) {
			s.unclosed++
			s.failed = s.unclosed > maxUnclosed
		}
		closing := strings.Contains(")}]", token)
		if closing && brackets == 0 {
			break
		}
		start := s.at
		s.at += len(token)
		if (token == "\n" || token == ";") && brackets == 0 && (len(words) == 0 || !strings.Contains(",=+", words[len(words)-1])) {
			break
		}
		if strings.TrimSpace(token) == "" || strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*") {
			continue
		}
		if len(words) == 0 {
			entry.Start = start
		}
		switch {
		case token[0] == s.opener && brackets == 0 && len(words) > 0 && !entry.Nested:
			entry.Name, entry.Nested, entry.Open = []string{strings.Join(words, " ")}, true, s.at
			if s.failed = depth > maxDepth; !s.failed {
				entry.Children = s.block(depth + 1)
			}
			s.failed = s.failed || s.at >= len(s.source)
			s.at, words = s.at+1, []string{"{}"}
		case strings.Contains("({[", token):
			brackets, words = brackets+1, append(words, token)
		case closing:
			brackets, words = brackets-1, append(words, token)
		default:
			words = append(words, strings.ReplaceAll(token, "'", `"`))
		}
		entry.End = s.at
	}
	return finishStatement(entry, words)
}

// isUnclosed reports whether rest opens a string or a comment, and its first token is too short to be one.
func isUnclosed(token, rest string) bool {
	return token == `"` || token == "'" ||
		len(token) < 3 && (strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''"))
}

func finishStatement(entry *Entry, words []string) *Entry {
	switch {
	case len(words) == 0:
		return nil
	case entry.Nested && len(words) == 1:
		return entry
	case entry.Nested: // More follows the block, such as an else.
		words = append([]string{entry.Name[0], entry.Meaning()}, words[1:]...)
		entry.Nested, entry.Children = false, nil
	}
	name := statementName.FindString(words[0])
	entry.Name, entry.ID = []string{name}, strings.Join(words, " ")
	entry.Value = strings.TrimSpace(strings.TrimPrefix(entry.ID, name))
	if value, assigned := strings.CutPrefix(entry.Value, "= "); assigned {
		entry.ID, entry.Value = name, value
	}
	return entry
}
