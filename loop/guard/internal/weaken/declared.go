package weaken

import (
	"slices"
)

// Test is a test as its source declares it.
type Test struct {
	Name string
	// Start and End are bytes, and take in its attributes.
	Start, End    int
	Line, EndLine int
	// Asserts is true if it has an assertion that can fail.
	Asserts bool
	// Claims has a hash for each thing that it checks, whatever its name, messages, layout and variables.
	Claims []uint64
}

// Tests lists the tests that a file declares.
func Tests(path string, source []byte) []Test {
	var tests []Test
	for _, u := range readSuite(path, source).units {
		if !u.isTest || u.function == nil {
			continue
		}
		declaration := u.node
		if declaration.Is(callKinds...) {
			declaration = statementOf(declaration)
		}
		test := Test{Name: u.name, Start: declaration.Start, End: declaration.End, Line: declaration.Line, EndLine: declaration.EndLine}
		for _, c := range u.checks {
			if !c.idle() {
				test.Asserts, test.Claims = true, append(test.Claims, c.hashes()...)
			}
		}
		tests = append(tests, test)
	}
	return tests
}

// idle reports whether a check holds whatever the product does.
func (c *check) idle() bool {
	if slices.ContainsFunc(c.guards, func(g guard) bool { return neverTrue(g.term) || g.effect == swallowed }) {
		return true
	}
	if kids := c.claim.kids; c.claim.is("==", 2) && kids[0].hash == kids[1].hash {
		return true
	}
	constant := len(c.claim.kids) > 0 && c.claim.head != raises
	c.claim.each(func(t *term) { constant = constant && (t.kind == literal || t.kind == compound && len(t.kids) > 0) })
	return constant
}

// hashes gives one for each row of the check's tables, or just one.
func (c *check) hashes() []uint64 {
	claim := c.claim
	for _, g := range c.guards {
		if g.effect == conditional {
			claim = newTerm(compound, "if", nil, g.term, claim)
		}
	}
	var hashes []uint64
	for _, t := range c.tables {
		for _, row := range t.rows {
			hashes = append(hashes, anonymous(newTerm(compound, "row", nil, row, claim), map[*term]uint64{}))
		}
	}
	if hashes == nil {
		return []uint64{anonymous(claim, map[*term]uint64{})}
	}
	return hashes
}

// anonymous hashes a term without the names of its variables, and with either side of an equation first.
func anonymous(t *term, known map[*term]uint64) uint64 {
	if hash, ok := known[t]; ok {
		return hash
	}
	head := t.head
	if t.kind == variable {
		head = ""
	}
	var kids []uint64
	for _, kid := range t.kids {
		kids = append(kids, anonymous(kid, known))
	}
	if t.isEquation() {
		slices.Sort(kids)
	}
	known[t] = hashOf(t.kind, head, kids)
	return known[t]
}
