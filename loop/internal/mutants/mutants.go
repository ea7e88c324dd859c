// Package mutants finds out which small faults a set of tests notices. It works
// on the files of a workspace, and runs only the tests that reach each fault.
package mutants

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/syntax"
)

// Fate is what the tests made of a mutant.
type Fate string

// The fates. Only Survived and Unreached are gaps, and only Killed shows that a test can tell.
const (
	Unjudged    Fate = ""
	Killed      Fate = "killed"
	Endless     Fate = "endless"
	Unbuildable Fate = "unbuildable"
	Survived    Fate = "survived"
	Unreached   Fate = "unreached"
)

// Missed reports whether the tests pass with the mutant.
func (f Fate) Missed() bool { return f == Survived || f == Unreached }

// Verdict is a fate with its grounds.
type Verdict struct {
	Fate Fate `json:"fate"`
	// Tests counts those that ran with a survivor.
	Tests int `json:"tests,omitempty"`
	// By holds the ids of the tests that were seen to fail.
	By []string `json:"-"`
}

// Mutant is a file with one fault.
type Mutant struct {
	mutate.Fault
	Verdict
	File *File
	// ID survives changes to other lines.
	ID string
}

// Source returns the whole mutated file.
func (m *Mutant) Source() []byte { return m.Apply(m.File.Source) }

// Lines returns the mutant's line as it is and as it would be, and the text before the fault on it.
func (m *Mutant) Lines() (old, mutated, before string) {
	source := m.File.Source
	before = string(source[bytes.LastIndexByte(source[:m.Offset], '\n')+1 : m.Offset])
	after, _, _ := bytes.Cut(source[m.Offset+len(m.Old):], []byte("\n"))
	return strings.TrimSpace(before + m.Old + string(after)), strings.TrimSpace(before + m.New + string(after)), before
}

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

// Open returns nil for a file that is no hand-written source, or has nothing to mutate.
func Open(path string, source []byte) *File {
	for line := range bytes.Lines(source) {
		if len(line) > maxLine {
			return nil
		}
	}
	parsed := syntax.Parse(path, source)
	if parsed == nil || generated.Match(source[:min(len(source), 600)]) {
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

// ID makes a short name of whatever tells one gap from another.
func ID(parts ...any) string { return fmt.Sprintf("%.5x", sha256.Sum256(fmt.Appendln(nil, parts...))) }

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
