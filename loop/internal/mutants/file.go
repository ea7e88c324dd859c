package mutants

import (
	"bytes"
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
)

// File is a source file of the product, with its mutants in source order.
type File struct {
	*syntax.File
	Mutants []*Mutant
	// Dark lists the stretches that no test runs, once Measured is true.
	Dark     []mutate.Stretch
	Measured bool
	// Witnesses are the files of the tests that reach it.
	Witnesses []string

	functions []mutate.Function
}

var generated = regexp.MustCompile(`(?i)do not edit|@generated|auto-?generated`)

// maxLine is longer than any line that a person wrote, and shorter than a minified one.
const maxLine = 2000

// headerBytes is how far into a file a generator leaves its notice.
const headerBytes = 600

// Open returns nil for a file that is no hand-written source, or has nothing to mutate.
func Open(path string, source []byte) *File {
	for line := range bytes.Lines(source) {
		if len(line) > maxLine {
			return nil
		}
	}
	parsed := syntax.Parse(path, source)
	if parsed == nil || generated.Match(source[:min(len(source), headerBytes)]) {
		return nil
	}
	file, seen := &File{File: parsed, functions: mutate.Functions(parsed)}, map[string]int{}
	for _, fault := range mutate.Faults(parsed) {
		mutant := &Mutant{Fault: fault, File: file}
		old, mutated, _ := mutant.Lines()
		key := strings.Join([]string{path, fault.Function, old, mutated}, "\x00")
		seen[key]++
		mutant.ID = ID(key, seen[key])
		file.Mutants = append(file.Mutants, mutant)
	}
	if len(file.Mutants) == 0 {
		return nil
	}
	return file
}

// Reopen returns the files as they now are below a folder. Their mutants keep their verdicts.
func Reopen(root *os.Root, files []*File) []*File {
	files = slices.Clone(files)
	for i, old := range files {
		source, _ := root.ReadFile(old.Path)
		if bytes.Equal(source, old.Source) {
			continue
		}
		files[i] = cmp.Or(Open(old.Path, source), &File{File: &syntax.File{Path: old.Path, Source: source, Broken: true}})
		for _, mutant := range files[i].Mutants {
			if same := old.Find(mutant.ID); same != nil {
				mutant.Verdict = same.Verdict
			}
		}
	}
	return files
}

// FunctionAt returns the outermost function that holds a byte.
func (f *File) FunctionAt(offset int) (mutate.Function, bool) {
	for _, function := range f.functions {
		if function.Spans(offset) {
			return function, true
		}
	}
	return mutate.Function{}, false
}

// Find returns the mutant with an id, or nil.
func (f *File) Find(id string) *Mutant {
	for _, mutant := range f.Mutants {
		if mutant.ID == id {
			return mutant
		}
	}
	return nil
}

const padding = "{} \t\r\n"

// LinesOf returns the first and the last line on which a stretch has code.
func (f *File) LinesOf(stretch mutate.Stretch) (first, last int) {
	code := f.Source[stretch.Start:stretch.End]
	first = 1 + bytes.Count(f.Source[:stretch.End-len(bytes.TrimLeft(code, padding))], []byte("\n"))
	return first, first + bytes.Count(bytes.Trim(code, padding), []byte("\n"))
}
