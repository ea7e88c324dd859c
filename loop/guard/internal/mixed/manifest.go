package mixed

import (
	"bytes"
	"slices"
	"strings"

	"truegreen/loop/guard/internal/outline"
)

// side says whom an entry of a manifest belongs to. Where two versions of an
// entry disagree, the later constant wins.
type side int

const (
	product side = iota
	both         // Its children decide.
	test
)

// A rule gives the side of the entry that names lead to.
type rule func(names []string, entry *outline.Entry) side

// pair gives the side of an entry from its two versions, either of which may be nil.
func (r rule) pair(names []string, a, b *outline.Entry) side {
	found, flat := product, false
	for _, entry := range []*outline.Entry{a, b} {
		if entry != nil {
			found, flat = max(found, r(names, entry)), flat || !entry.Nested
		}
	}
	if found == both && flat {
		return test // Written in one piece, it could hold anything.
	}
	return found
}

func below(names []string, entry *outline.Entry) []string {
	return append(slices.Clip(names), entry.Name...)
}

// differ reports whether two versions of an entry differ on one side.
func (r rule) differ(on side, names []string, a, b *outline.Entry) bool {
	for _, child := range slices.Concat(a.Items(), b.Items()) {
		names, inA, inB := below(names, child), a.ByID(child.ID), b.ByID(child.ID)
		switch r.pair(names, inA, inB) {
		case both:
			// An entry that both versions have comes up twice.
			if (child == inA || inA == nil) && r.differ(on, names, inA, inB) {
				return true
			}
		case on:
			if (inA == nil) != (inB == nil) || inA.Meaning() != inB.Meaning() {
				return true
			}
		default:
		}
	}
	return false
}

func divideManifest(file File) Division {
	rule := ruleFor(file)
	old, now := outline.Parse(file.Path, file.Old), outline.Parse(file.Path, file.New)
	switch {
	case old == nil && len(file.Old) > 0, now == nil && len(file.New) > 0:
		return setAside(file)
	case !rule.differ(test, nil, old, now):
		return Division{}
	case file.New == nil, !rule.differ(product, nil, old, now):
		return setAside(file)
	}
	division := Division{Changed: true, Product: grafter{rule, file.New, file.Old}.file(now, old), Tests: file.New}
	if old != nil {
		division.Tests = grafter{rule, file.Old, file.New}.file(old, now)
	}
	if grafted := outline.Parse(file.Path, division.Product); grafted == nil || rule.differ(test, nil, old, grafted) {
		return setAside(file)
	}
	return division
}

// grafter writes the host's product entries with the donor's test entries.
type grafter struct {
	rule        rule
	host, donor []byte
}

// piece is one entry's text, with the layout and comments before it.
type piece struct{ id, lead, text string }

func (g grafter) file(host, donor *outline.Entry) []byte {
	if host == nil {
		return g.donor
	}
	text, _ := g.entry(nil, host, donor)
	return []byte(text)
}

// entry writes a nested entry, and reports whether anything is left in it.
func (g grafter) entry(names []string, host, donor *outline.Entry) (string, bool) {
	var own []piece
	for i, child := range host.Items() {
		if text, kept := g.child(below(names, child), child, donor.ByID(child.ID)); kept {
			own = append(own, piece{child.ID, lead(g.host, host, i), text})
		}
	}
	// What only the donor has follows the entry that it followed there.
	following, previous := map[string][]piece{}, ""
	for _, p := range own {
		following[p.id] = []piece{p}
	}
	for i, child := range donor.Items() {
		if following[child.ID] != nil {
			previous = child.ID
		} else if text, kept := g.child(below(names, child), nil, child); kept {
			following[previous] = append(following[previous], piece{child.ID, lead(g.donor, donor, i), text})
		}
	}
	pieces := following[""]
	for _, p := range own {
		pieces = append(pieces, following[p.id]...)
	}
	if host == nil {
		return join(g.donor, donor, pieces), len(pieces) > 0
	}
	return join(g.host, host, pieces), len(pieces) > 0 || len(host.Children) == 0
}

func (g grafter) child(names []string, host, donor *outline.Entry) (string, bool) {
	switch side := g.rule.pair(names, host, donor); {
	case side == both:
		return g.entry(names, host, donor)
	case side == test && donor != nil:
		return string(g.donor[donor.Start:donor.End]), true
	case side == product && host != nil:
		return string(g.host[host.Start:host.End]), true
	}
	return "", false
}

// lead returns the layout and comments before a child, without the comma.
func lead(source []byte, parent *outline.Entry, i int) string {
	from := parent.Open
	if i > 0 {
		from = parent.Children[i-1].End
	}
	text := string(source[from:parent.Children[i].Start])
	if before, after, found := strings.Cut(text, ","); found && parent.Commas && strings.TrimSpace(before) == "" {
		return before + after
	}
	return strings.TrimPrefix(text, "\ufeff")
}

// join writes an entry with pieces in place of its children.
func join(source []byte, shell *outline.Entry, pieces []piece) string {
	var out bytes.Buffer
	out.Write(source[shell.Start:shell.Open])
	for i, piece := range pieces {
		switch {
		case i > 0 && shell.Commas:
			out.WriteByte(',')
		case i > 0 && !strings.ContainsAny(piece.lead, "\n;"):
			out.WriteByte('\n')
		}
		out.WriteString(piece.lead + piece.text)
	}
	tail := shell.Open
	if n := len(shell.Children); n > 0 {
		tail = shell.Children[n-1].End
	}
	out.Write(source[tail:shell.End])
	return out.String()
}
