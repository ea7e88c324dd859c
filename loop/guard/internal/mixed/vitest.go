package mixed

import (
	"strings"

	"truegreen/loop/internal/syntax"
)

func (s *source) readVitest(root *syntax.Node) {
	for _, statement := range root.Parts() {
		if statement.Is("if_statement") && strings.Contains(statement.Child("condition").Text(), "import.meta.vitest") &&
			!strings.Contains(statement.Child("condition").Text(), "!") && statement.Child("alternative") == nil {
			s.add(&part{key: s.unique("vitest", statement.End), start: statement.Start, end: statement.End, atoms: []string{tokens(statement)}})
		}
	}
}
