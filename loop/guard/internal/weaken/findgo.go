package weaken

import (
	"cmp"
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var (
	goTestName    = lazyregexp.New(`^(Test|Fuzz|Example)($|[^\p{Ll}])`)
	goOutput      = lazyregexp.New(`(?i)^//\s*(unordered )?output:`)
	goPlatformEnd = lazyregexp.New(`_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos|386|amd64|arm|arm64|mips\w*|ppc64\w*|riscv64|s390x|wasm)_test\.go$`)
)

func (f *frame) goTests() {
	name := path.Base(f.path)
	if !strings.HasSuffix(name, "_test.go") || strings.ContainsAny(name[:1], "_.") {
		return
	}
	var marks []mark
	clause := cmp.Or(f.root.Part(0), f.root)
	if platform := goPlatformEnd.FindString(name); platform != "" {
		marks = append(marks, markAt(clause, platform))
	}
	for _, child := range f.root.Children {
		if child.Is("comment") && child.Start < clause.Start && (len(marks) == 0 || constraint.IsGoBuild(child.Text())) {
			if tags, err := constraint.Parse(child.Text()); err == nil {
				marks = append(marks, markAt(child, tags.String()))
			}
		}
		name := child.Child("name").Text()
		if child.Is("function_declaration", "method_declaration") && goTestName.MatchString(name) && name != "TestMain" {
			f.addTest(name, child, child, context{}, marks).expectOutput()
		}
	}
}

// expectOutput records the comment that an Example's output is compared with.
func (u *unit) expectOutput() {
	comments := u.node.Find("comment")
	start := slices.IndexFunc(comments, func(n *node) bool { return goOutput.MatchString(n.Text()) })
	if start < 0 || !strings.HasPrefix(u.name, "Example") {
		return
	}
	for _, comment := range comments[start:] {
		line := newTerm(literal, `"`+strings.TrimSpace(comment.Text()[2:]), comment)
		u.checks = append(u.checks, &check{claim: newTerm(compound, "prints", comment, line), site: comment, entry: comment})
	}
}
