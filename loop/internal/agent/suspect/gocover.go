package suspect

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/cover"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/result"
)

var testingParameter = lazyregexp.New(`^\(([A-Za-z]\w*) \*testing\.T\)$`)

// cover measures which lines each Go test runs. A test that leaves no
// profile is judged by names alone, like a test in another language.
func (g *goTests) cover(ctx context.Context, failing, passing []*witness) {
	var cases []result.Case
	for _, w := range failing {
		cases = append(cases, w.Case)
	}
	for _, folder := range goPackages(cases) {
		g.project.Progress("measuring what the tests in " + folder + " run")
		top, module := g.ModuleOf(folder)
		overlay, err := g.Overlay(g.recovering(cases))
		if err != nil {
			g.project.Logf("coverage: %v", err)
			return
		}
		program := g.Build(ctx, folder, func(line []byte) { g.project.Logf("coverage: %s", line) },
			"-overlay="+overlay, "-cover", "-coverpkg="+strings.Join(g.reachedPackages(folder, failing), ","))
		for _, group := range [][]*witness{failing, passing} {
			deadline := time.Now().Add(coverTime)
			for _, w := range slices.SortedStableFunc(slices.Values(group), func(a, b *witness) int { return cmp.Compare(a.Seconds, b.Seconds) }) {
				if left := time.Until(deadline); program != "" && gotest.Package(w.Case) == folder && left.Seconds() > 2*w.Seconds {
					w.covered = readProfile(g.profile(ctx, program, w.Case, left), top, module)
				}
			}
		}
	}
}

// recovering returns the cases' test files with every panic turned into a
// failure, because a test program that panics writes no profile.
func (g *goTests) recovering(cases []result.Case) map[string][]byte {
	files := map[string][]byte{}
	for _, c := range cases {
		if gotest.Package(c) == "" || files[c.Declared.File] != nil {
			continue
		}
		content, err := g.project.Root.ReadFile(c.Declared.File)
		parsed := syntax.Parse(c.Declared.File, content)
		if err != nil || parsed == nil {
			continue
		}
		for _, function := range slices.Backward(parsed.Root.Find("function_declaration", "func_literal")) {
			isTest := function.Is("func_literal") || strings.HasPrefix(function.Child("name").Text(), "Test")
			if t := testingParameter.FindStringSubmatch(function.Child("parameters").Text()); isTest && t != nil && function.Child("body") != nil {
				at := function.Child("body").Start + 1
				content = slices.Concat(content[:at], []byte("defer func() { if recover() != nil { "+t[1]+".Fail() } }();"), content[at:])
			}
		}
		files[c.Declared.File] = content
	}
	return files
}

func (g *goTests) profile(ctx context.Context, program string, c result.Case, limit time.Duration) []byte {
	file, _ := g.Temp(".out") // The folder exists, as the program is in it.
	g.run(ctx, program, c, limit, nil, "-test.coverprofile="+file)
	content, _ := os.ReadFile(file)
	return content
}

// reachedPackages lists the packages of its own module that a folder's failing tests are closest to.
func (g *goTests) reachedPackages(folder string, failing []*witness) []string {
	closeness := map[string]float64{folder: 2}
	for _, w := range failing {
		for u, value := range w.reach {
			if dir := path.Dir(u.file.path); gotest.Package(w.Case) == folder && u.file.editable && u.file.language == syntax.Go {
				closeness[dir] = max(closeness[dir], value)
			}
		}
	}
	own, _ := g.ModuleOf(folder)
	var patterns []string
	for _, dir := range slices.SortedFunc(maps.Keys(closeness), func(a, b string) int { return cmp.Or(cmp.Compare(closeness[b], closeness[a]), cmp.Compare(a, b)) }) {
		if top, _ := g.ModuleOf(dir); top == own && len(patterns) < maxCovered {
			relative, _ := filepath.Rel(folder, dir)
			patterns = append(patterns, "./"+filepath.ToSlash(relative))
		}
	}
	return patterns
}

// readProfile returns nil for a profile in which nothing ran.
func readProfile(content []byte, top, module string) coverage {
	profiles, _ := cover.ParseProfilesFromReader(bytes.NewReader(content))
	covered, anything := coverage{}, false
	for _, profile := range profiles {
		var hits []hit
		for _, block := range profile.Blocks {
			if block.EndLine > syntax.MaxBytes {
				return nil
			}
			hits = append(hits, make([]hit, max(block.EndLine+1-len(hits), 0))...)
			for line := block.StartLine; line <= block.EndLine; line++ {
				if hits[line] = max(hits[line], missed); block.Count > 0 {
					hits[line], anything = ran, true
				}
			}
		}
		covered[path.Join(top, strings.TrimPrefix(profile.FileName, module+"/"))] = hits
	}
	if !anything {
		return nil
	}
	return covered
}
