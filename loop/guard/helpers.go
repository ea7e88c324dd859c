package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/internal/syntax"
)

var (
	helperName = lazyregexp.New(`(?i)(^|[/_.-])(test(ing)?[_-]?(utils?|utilities|helpers?|support|kit|lib|env|tools?|common|fixtures?|harness)|mocks?|fakes?|stubs?|fixtures?|test_?data|expected)([/_.-]|$)|` +
		`(?-i:[a-z]Test(Utils?|Helpers?)\.|(http|test)mock(/|$))`)
	// Product code is named so too, but not in the private part of a project.
	privateHelperName = lazyregexp.New(`(^|/)internal/(.*/)?\w*test(ing)?/|(^|/)_testing[/.]`)
	testFramework     = lazyregexp.New(`^(testing|pytest|unittest(\..*)?|(node:)?assert(/strict)?|node:test|chai|vitest|sinon|@jest/.*|@testing-library/.*|org\.(junit|assertj|mockito)\..*|.*/testify/.*)$`)
	helperVerdict     = layout.Guess{Role: layout.Helper, Reason: "a helper that only tests use"}
)

// helperRole tells a helper from the code under test. That only tests import
// both is no difference, so a helper must also look like one, and be no
// library's public module.
func (g *Guard) helperRole(file string, content []byte) layout.Guess {
	named := helperName.MatchString(file) || privateHelperName.MatchString(file)
	if !named && !looksLikeHelper(file, content) {
		return layout.Guess{}
	}
	if syntax.LanguageOf(file) == syntax.Go && g.servesOnlyTests(file, content) {
		return helperVerdict
	}
	if g.usedByProduct(file) || len(g.importersOf(file)) == 0 || g.isPublic(file, named) || g.isSubject(file) {
		return layout.Guess{}
	}
	return helperVerdict
}

func looksLikeHelper(file string, content []byte) bool {
	if bytes.Contains(content, []byte("import.meta.vitest")) {
		return false
	}
	written := imports.Of(file, content)
	if slices.ContainsFunc(written, func(name string) bool { return testFramework.MatchString(name) && !strings.Contains(name, "assert") }) {
		return !bytes.Contains(content, []byte("__main__")) && !bytes.Contains(content, []byte("testing.Testing()"))
	}
	if !bytes.Contains(content, []byte("ssert")) && !bytes.Contains(content, []byte("expect(")) {
		return false
	}
	return definesAssertion.Match(content) || onlyAsserts(syntax.Parse(file, content))
}

var definesAssertion = lazyregexp.New(`(?m)^(def |(export )?(async )?function |(export )?const |(module\.)?exports\.)(assert|expect)[A-Z_]`)

// onlyAsserts reports whether every function of a file asserts, and none returns a value.
func onlyAsserts(file *syntax.File) bool {
	if file == nil || file.Language != syntax.Python && file.Language != syntax.JS {
		return false
	}
	functions := file.Root.Find("function_definition", "function_declaration", "function_expression", "arrow_function", "method_definition")
	return len(functions) > 0 && len(file.Root.Find("class_definition", "class_declaration")) == 0 && !slices.ContainsFunc(functions, func(function *syntax.Node) bool {
		body := function.Child("body")
		last := body.Part(max(0, len(body.Parts())-1))
		if !body.Is("block", "statement_block") {
			last = body
		}
		return !assertion.MatchString(last.Text()) || slices.ContainsFunc(body.Find("return_statement"), func(n *syntax.Node) bool { return n.Part(0) != nil })
	})
}

var assertion = lazyregexp.New(`^(assert|expect\()`)

// isPublic reports whether other projects can import a file, which may be all it is for.
func (g *Guard) isPublic(file string, named bool) bool {
	switch syntax.LanguageOf(file) {
	case syntax.Go:
		// A package for tests is told from a library of them by having no tests itself.
		return !inFolder(file, "internal") && !helperName.MatchString(path.Dir(file)) && (named || !strings.HasSuffix(path.Dir(file), "test"))
	case syntax.Python:
		private := strings.HasPrefix(strings.TrimPrefix(path.Base(file), "__"), "_")
		exported := !private && g.has(path.Join(path.Dir(file), "__init__.py"))
		return !named && (exported && !onlyAsserts(syntax.Parse(file, g.read(file))) || strings.HasPrefix(path.Base(imports.Unit(file)), "testing"))
	case syntax.JS:
		return path.Base(file) == "index"+path.Ext(file) && !named || g.isEntry(file)
	default:
		return true
	}
}

// isEntry reports whether the nearest package.json offers a file to other packages.
func (g *Guard) isEntry(file string) bool {
	var manifest []byte
	for _, folder := range foldersAbove(file) {
		if manifest = g.read(path.Join(folder, "package.json")); manifest != nil {
			break
		}
	}
	found, name := false, path.Base(imports.Unit(file))
	root := outline.Parse("package.json", manifest)
	root.Leaves(func(names []string, leaf *outline.Entry) {
		entry := len(names) > 0 && slices.Contains([]string{"main", "module", "exports", "bin", "files"}, names[0])
		found = found || entry && (path.Base(imports.Unit(leaf.Value)) == name || name == "." && names[0] == "main")
	})
	return found
}

// isSubject reports whether a file has tests of its own, which makes it the code
// under test. A package that the tests of others lean on stays a helper, if it is private or they are many.
func (g *Guard) isSubject(file string) bool {
	if syntax.LanguageOf(file) == syntax.Go {
		const widely = 3
		others := map[string]bool{}
		for _, importer := range g.importersOf(file) {
			others[path.Dir(importer)] = true
		}
		delete(others, path.Dir(file))
		tested := slices.ContainsFunc(g.goPackageOf(file), isGoTest)
		return tested && (len(others) == 0 || len(others) < widely && !inFolder(file, "internal"))
	}
	name := strings.ToLower(strings.TrimLeft(path.Base(imports.Unit(file)), "_"))
	return slices.ContainsFunc(g.importersOf(file), func(importer string) bool {
		return strings.ToLower(testAffix.ReplaceAllString(path.Base(imports.Unit(importer)), "")) == name
	})
}

var testAffix = lazyregexp.New(`^test[_-]+|[._-](test|spec)$`)
