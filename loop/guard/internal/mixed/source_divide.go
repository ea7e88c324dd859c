package mixed

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
)

type sourceChange struct {
	File
	old, now *source
	// regrouped is true if tests only changed places, within or between files.
	regrouped bool
}

// matchParts finds each part's twin: best the same text in the same place,
// then the same text anywhere, then other text under the same name.
func matchParts(changes []*sourceChange) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c *sourceChange) bool { return c == nil })
	for _, identity := range []func(*sourceChange, *part) string{
		func(c *sourceChange, p *part) string { return c.Path + "\x00" + p.key + "\x00" + p.meaning() },
		func(_ *sourceChange, p *part) string { return p.meaning() },
		func(c *sourceChange, p *part) string { return c.Path + "\x00" + p.key },
		func(c *sourceChange, p *part) string {
			if _, stays := c.old.slots[p.key]; p.doc && (!stays || c.now.slots[p.key] == slot{}) || c.Old == nil || c.New == nil {
				return p.key // Its code came from, or went to, another file.
			}
			return c.Path + "\x00" + p.key
		},
	} {
		matchBy(changes, identity)
	}
	before, after := map[string]int{}, map[string]int{}
	for _, c := range changes {
		c.old.countAtoms(before)
		c.now.countAtoms(after)
	}
	regrouped := maps.Equal(before, after)
	for _, c := range changes {
		c.regrouped = regrouped
	}
}

// matchBy makes twins of the parts that have none yet, and share an identity.
func matchBy(changes []*sourceChange, identity func(*sourceChange, *part) string) {
	waiting := map[string][]*part{}
	for _, c := range changes {
		for _, p := range c.old.parts {
			if p.twin == nil {
				waiting[identity(c, p)] = append(waiting[identity(c, p)], p)
			}
		}
	}
	for _, c := range changes {
		for _, p := range c.now.parts {
			if id := identity(c, p); p.twin == nil && len(waiting[id]) > 0 {
				old := waiting[id][0]
				p.twin, old.twin = old, p
				waiting[id] = waiting[id][1:]
			}
		}
	}
}

func (s *source) countAtoms(counts map[string]int) {
	for _, p := range s.parts {
		if p.doc {
			counts[p.meaning()]++
			continue
		}
		for _, atom := range p.atoms {
			counts[atom]++
		}
	}
}

func (c *sourceChange) divide() Division {
	edited := func(p *part) bool { return p.twin == nil || p.twin.meaning() != p.meaning() }
	unchanged := c.regrouped || !slices.ContainsFunc(c.old.parts, edited) && !slices.ContainsFunc(c.now.parts, edited)
	doubtful := c.now.broken && !c.old.broken
	switch {
	case c.old.unread || c.now.unread, c.setupPlugins():
		return setAside(c.File)
	case unchanged && (!doubtful || markers(c.Path, c.Old, c.Facts) == markers(c.Path, c.New, c.Facts)):
		return Division{}
	case doubtful:
		return setAside(c.File)
	}
	division := Division{Changed: true, Tests: c.New}
	if c.Old != nil {
		division.Tests, _ = graft(c.old, c.now)
	}
	if c.New == nil {
		return division
	}
	var expected map[string]int
	division.Product, expected = graft(c.now, c.old)
	grafted, found := read(c.Path, division.Product, c.Facts), map[string]int{}
	if grafted.countAtoms(found); grafted.broken && !c.old.broken || !maps.Equal(found, expected) {
		return setAside(c.File)
	}
	if bare := withoutBlankLines(division.Product); bare == withoutBlankLines(c.Old) || bare == "" && c.Old == nil {
		return setAside(c.File)
	}
	return division
}

// withoutBlankLines drops all that a removed part leaves behind.
func withoutBlankLines(text []byte) string {
	var kept strings.Builder
	for line := range bytes.Lines(text) {
		if line = bytes.TrimRight(line, " \t\r\n"); len(line) > 0 {
			kept.Write(line)
			kept.WriteByte('\n')
		}
	}
	return kept.String()
}

type splice struct {
	start, end int
	text       string
}

// graft returns the host with the donor's parts, and the atoms that it should hold.
func graft(host, donor *source) ([]byte, map[string]int) {
	var splices []splice
	result := &source{}
	for _, p := range host.parts {
		switch place := donor.slots[p.key]; {
		case p.twin != nil:
			result.parts = append(result.parts, p.twin)
			if p.twin.meaning() != p.meaning() {
				splices = append(splices, splice{p.start, p.end, p.twin.text})
			}
		case p.doc && place.end > place.start && !donor.docs[p.key]:
			splices = append(splices, splice{p.start, p.end, string(donor.text[place.start:place.end])})
		case p.doc:
			splices = append(splices, splice{p.start, p.end, p.prose})
		default:
			splices = append(splices, splice{len(bytes.TrimRight(host.text[:p.start], " \t\r\n")), p.end, ""})
		}
	}
	for _, p := range donor.parts {
		if p.twin != nil {
			continue
		}
		if put, ok := host.placeFor(p); ok {
			splices, result.parts = append(splices, put), append(result.parts, p)
		}
	}
	expected := map[string]int{}
	result.countAtoms(expected)
	return apply(host.text, splices), expected
}

// placeFor finds where a missing part belongs. A doctest whose code is gone has no place.
func (s *source) placeFor(p *part) (splice, bool) {
	if p.doc {
		place, ok := s.slots[p.key]
		return splice{place.start, place.end, p.text + place.after}, ok && !s.docs[p.key]
	}
	at, ok := s.ends[p.after]
	if !ok {
		at = len(bytes.TrimRight(s.text, " \t\r\n"))
	}
	return splice{at, at, "\n\n" + p.text + "\n"}, true
}

func apply(text []byte, splices []splice) []byte {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	out, at := []byte{}, 0
	for _, s := range splices {
		out = append(append(out, text[at:max(at, s.start)]...), s.text...)
		at = max(at, s.end)
	}
	return append(out, text[at:]...)
}
