package guard

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var goStandIn = lazyregexp.New(`(^|[._])(mocks?|fakes?|stubs?)[._]`)

// servesOnlyTests reports whether tests use what a Go file declares, and the
// product does not. Its package may be product all the same.
func (g *Guard) servesOnlyTests(file string, content []byte) bool {
	names := goNames(content)
	if len(names) == 0 || slices.Contains(names, "init") || slices.Contains(names, "main") || g.has(strings.TrimSuffix(file, ".go")+"_test.go") {
		return false
	}
	users := slices.DeleteFunc(g.goPackageOf(file), func(other string) bool { return other == file })
	if slices.ContainsFunc(names, token.IsExported) {
		if !goStandIn.MatchString(path.Base(file)) && !inFolder(file, "internal") {
			return false // Other projects may use it.
		}
		users = append(users, g.importersOf(file)...)
	}
	outsideComment := lazyregexp.New(`(?m)^(?:[^/\n]|/[^/\n])*?\b(` + strings.Join(names, "|") + `)\b`)
	uses := func(user string) bool {
		text := string(g.read(user))
		// The pattern is slow, and most files hold none of the names.
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(text, name) }) && outsideComment.MatchString(text)
	}
	byTest := func(user string) bool { return isGoTest(user) && uses(user) }
	byProduct := func(user string) bool {
		return !isGoTest(user) && !goStandIn.MatchString(path.Base(user)) && uses(user)
	}
	return !slices.ContainsFunc(users, byProduct) && slices.ContainsFunc(users, byTest)
}

// goNames lists what a file declares at its top level. A method counts as its receiver's type.
func goNames(content []byte) []string {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	var names []string
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name.Name)
			} else {
				names = append(names, receiverTypes(node.Recv)...)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name.Name)
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names = append(names, name.Name)
			}
		default:
			return true
		}
		return false
	})
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "_" })
}

func receiverTypes(receiver *ast.FieldList) []string {
	for _, field := range receiver.List {
		for node := range ast.Preorder(field.Type) {
			if name, ok := node.(*ast.Ident); ok {
				return []string{name.Name}
			}
		}
	}
	return nil
}
