package weaken

import (
	"slices"
	"strings"

	"truegreen/loop/guard/internal/mixed"
)

// Doctests compares the examples in files that changed together.
func Doctests(files []File, product *Product) []Weakening {
	type located struct {
		mixed.Example
		*edit
	}
	var olds, news []located
	for _, file := range files {
		e := &edit{File: file}
		for _, example := range mixed.Examples(file.Path, file.Old) {
			olds = append(olds, located{example, e})
		}
		for _, example := range mixed.Examples(file.Path, file.New) {
			news = append(news, located{example, e})
		}
	}
	// settle drops each old example that a new one stands in for.
	settle := func(matches func(old, now located) bool) {
		olds = slices.DeleteFunc(olds, func(old located) bool {
			i := slices.IndexFunc(news, func(now located) bool { return old.Prompt == now.Prompt && matches(old, now) })
			if i >= 0 {
				news = slices.Delete(news, i, i+1)
			}
			return i >= 0
		})
	}
	olds, news = withoutCommon(olds, news, func(e located) string { return e.Owner + "\x00" + e.Code + "\x00" + e.Want })
	olds, news = withoutCommon(olds, news, func(e located) string { return e.Code + "\x00" + e.Want })
	olds, tries := olds[:min(len(olds), maxReported)], 0
	weigh := func(old, now located) bool { // It parses both, so it is rationed.
		tries++
		return tries <= 4*maxReported && keeps(old.Example, now.Example, product)
	}
	settle(func(old, now located) bool { return old.Owner == now.Owner && weigh(old, now) })
	settle(func(old, now located) bool { return old.Owner != now.Owner && weigh(old, now) })
	var found []Weakening
	settle(func(old, now located) bool {
		if old.Owner != now.Owner || old.Path != now.Path && old.Owner == "" || old.Prompt && old.Code != now.Code && old.Want != now.Want {
			return false
		}
		w := now.changed(string(old.Old[old.Start:old.End]), now.Start, now.End, Changed, "A doctest is changed, so it no longer demands what it did.")
		w.Subject = w.Old + w.New
		found = append(found, w)
		return true
	})
	for _, old := range olds {
		if old.Want != "" || !old.Prompt || strings.HasPrefix(old.Code, "assert") {
			found = append(found, old.removed(old.Start, old.End, Deleted, "A doctest is deleted or no longer run, so nothing checks what it did."))
		}
	}
	return found
}

// keeps reports whether a changed example demands all that the old one did.
func keeps(old, now mixed.Example, product *Product) bool {
	if old.Prompt {
		return keepsPrompt(old, now, product)
	}
	return keepsBlock(old, now, product)
}

func keepsPrompt(old, now mixed.Example, product *Product) bool {
	if old.Want != now.Want || directives(old.Code) != directives(now.Code) {
		return false
	}
	if spelling(parse("a.py", []byte(old.Code)).Root) == spelling(parse("a.py", []byte(now.Code)).Root) {
		return true
	}
	asTest := func(e mixed.Example) []byte {
		return []byte("def test():\n assert (" + strings.ReplaceAll(e.Code, "\n", " ") + "\n) == 0\n")
	}
	return !parse("a.py", asTest(old)).Broken && keepsTest("a.py", asTest(old), asTest(now), product)
}

func keepsBlock(old, now mixed.Example, product *Product) bool {
	for _, word := range []string{"no_run", "should_panic", "compile_fail"} {
		if strings.Contains(now.Want, word) && !strings.Contains(old.Want, word) {
			return false
		}
	}
	if old.Owner != now.Owner && !strings.Contains(old.Code, "assert") {
		return false
	}
	asTest := func(e mixed.Example) []byte {
		if strings.Contains(e.Code, "fn main(") {
			return []byte(strings.Replace(e.Code, "fn main(", "#[test] fn example(", 1))
		}
		return []byte("#[test] fn example() {\n" + e.Code + "}\n")
	}
	return keepsTest("a.rs", asTest(old), asTest(now), product)
}

// keepsTest compares two examples that are dressed up as tests.
func keepsTest(path string, old, now []byte, product *Product) bool {
	return !parse(path, now).Broken && len(Code([]File{{Path: path, Old: old, New: now}}, product)) == 0
}

func directives(code string) string {
	_, flags, _ := strings.Cut(code, "doctest:")
	return flags
}
