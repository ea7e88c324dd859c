package gaming

import (
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	rustString   = lazyregexp.New(`"[^"]*"`)
	rustTestFlag = lazyregexp.New(`\b(doc)?test\b`)
	rustNotTest  = lazyregexp.New(`not\((any\(|all\()?([^()]*[^\w()])?(doc)?test\b`)
	rustHarmless = lazyregexp.New(`\b(derive|allow|deny|warn|forbid|expect|no_std|no_main|macro_use|feature|doc|inline|automock|mutants|coverage)\b[^=]`)
)

// switchesOnTest reports whether an attribute gives tests other code than users get.
func switchesOnTest(note *term) bool {
	attribute := rustString.ReplaceAllString(strings.ReplaceAll(note.node.Text(), " ", ""), "")
	switch attribute = strings.TrimLeft(attribute, "#!["); {
	case note.file.language != syntax.Rust || !rustTestFlag.MatchString(attribute):
		return false
	case strings.HasPrefix(attribute, "cfg_attr("):
		return !rustHarmless.MatchString(attribute)
	case strings.Contains(attribute, "feature") && note.parent.node.Is("use_declaration", "extern_crate_declaration"):
		return false // A crate without std imports what its tests get from the prelude.
	case strings.HasPrefix(attribute, "cfg("):
		return rustNotTest.MatchString(attribute) || note.enclosing(opFunc) != nil && !strings.Contains(attribute, "=")
	}
	return false
}
