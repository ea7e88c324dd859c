package suspect

import (
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/syntax"
)

const (
	// coverTime is for the failing tests of one package, and again for its passing ones.
	coverTime = 5 * time.Second
	// maxCovered bounds the packages that are rebuilt with counters.
	maxCovered = 25
	maxUses    = 100
)

// coverage says, by file and line, whether one test ran the line.
type coverage map[string][]hit

type hit uint8

const (
	noStatement hit = iota
	missed
	ran
)

// ran reports whether a line ran. A line between statements, such as a case
// label, goes with the statement before it.
func (c coverage) ran(file *source, line int) (did, known bool) {
	hits, u := c[file.path], file.unitAt(line)
	if u.isValue { // It counts as run where it is used.
		did = slices.ContainsFunc(u.uses, func(at use) bool {
			used, _ := c.ran(at.file, at.line)
			return used
		})
		return did, did
	}
	if line >= len(hits) || u == file.rest {
		return false, false
	}
	if hits[line] == missed && strings.HasPrefix(strings.TrimSpace(file.lines[line-1]), "case ") {
		return false, !slices.Contains(hits[u.first:line], ran) // Its test may have run, though its body did not.
	}
	for ; line >= u.first; line-- {
		if hits[line] != noStatement {
			return hits[line] == ran, true
		}
	}
	return false, false
}

// findUses notes the lines of Go functions that name each constant and variable.
func (x *index) findUses() {
	for _, file := range x.files {
		for _, function := range file.units {
			if file.language != syntax.Go || function.isValue || function.isTest {
				continue
			}
			for line := function.first; line <= function.last; line++ {
				for _, name := range identifiers(file.lines[line-1]) {
					for _, u := range x.byName[name] {
						if u.isValue && len(u.uses) < maxUses && !file.unitAt(line).isValue {
							u.uses = append(u.uses, use{file, line})
						}
					}
				}
			}
		}
	}
}

func (c coverage) touches(file string) bool { return slices.Contains(c[file], ran) }
