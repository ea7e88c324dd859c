package suite

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	jsSpecifier  = lazyregexp.New(`(?:\bfrom|\bimport|\b(?:require|import|requireActual|importActual)\s*\()\s*["']([^"'\n]+)["']`)
	jsExtensions = strings.Fields(".js .ts .jsx .tsx .mjs .mts .cjs .cts .json .vue .svelte")
)

func (r jsRunner) Related(site Site, file string) ([]string, bool) {
	s := newJSSuite(r, site)
	if _, inside := s.local(file); !inside || !slices.Contains(jsExtensions, path.Ext(file)) && path.Ext(file) != ".snap" {
		return nil, false
	}
	if owner := path.Join(path.Dir(file), "..", stemOf(file)); path.Ext(file) == ".snap" && s.has(owner) {
		file = owner
	}
	// A file in a test folder that declares nothing is a helper, and belongs to those who import it.
	declaresTests := func(file string) bool { return s.isTest(file) && jsMentionsTests.Match(s.read(file)) }
	if declaresTests(file) {
		return []string{file}, true
	}
	sources := slices.DeleteFunc(slices.Clone(s.under(s.Dir)), func(file string) bool { return syntax.LanguageOf(file) != syntax.JS })
	return relatedTests(file, sources, declaresTests, s.importsOf), true
}

var jsMentionsTests = lazyregexp.New(`(?m)(^|[^.\w])(describe|suite|it|test)\s*[(.]`)

func (s *jsSuite) importsOf(file string) []string {
	var files []string
	for _, match := range jsSpecifier.FindAllSubmatch(s.read(file), -1) {
		specifier := string(match[1])
		targets := []string{path.Join(path.Dir(file), specifier)}
		if !strings.HasPrefix(specifier, ".") {
			// The package's own name and the usual aliases start at its folder, or at src.
			for _, alias := range []string{s.manifest.Get("name").String() + "/", "@/", "~/", "#"} {
				specifier = strings.TrimPrefix(specifier, alias)
			}
			if specifier == s.manifest.Get("name").String() {
				specifier = "."
			}
			targets = []string{s.in(specifier), s.in("src/" + specifier)}
		}
		for _, target := range targets {
			files = append(files, s.modulesAt(target)...)
		}
	}
	return files
}

// modulesAt lists the files that an import of a path may mean. TypeScript writes .js for a .ts file.
func (s *jsSuite) modulesAt(target string) []string {
	stems := []string{target, strings.TrimSuffix(target, path.Ext(target)), path.Join(target, "index")}
	if target == s.Dir {
		main := s.in(s.manifest.Get("main").String())
		stems = append(stems, strings.TrimSuffix(main, path.Ext(main)), path.Join(main, "index"))
	}
	var files []string
	for _, stem := range stems {
		for _, extension := range jsExtensions {
			if s.has(stem + extension) {
				files = append(files, stem+extension)
			}
		}
	}
	return files
}
