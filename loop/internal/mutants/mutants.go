// Package mutants finds out which small faults a set of tests notices. It works
// on the files of a workspace, and runs only the tests that reach each fault.
package mutants

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"truegreen/loop/internal/mutate"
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

// ID makes a short name of whatever tells one gap from another.
func ID(parts ...any) string { return fmt.Sprintf("%.5x", sha256.Sum256(fmt.Appendln(nil, parts...))) }
