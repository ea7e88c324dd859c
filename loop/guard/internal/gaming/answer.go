package gaming

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// maxGroup is how many values of one switch or table are kept to judge the others by.
const maxGroup = 64

// cases is what a set of files treats specially.
type cases struct {
	// pinned holds what makes each special case the same as one in another version.
	pinned map[string]bool
	// groups holds the first values of each switch, chain or table.
	groups map[string][]value
	// constant marks the groups in which some case has a constant answer.
	constant map[string]bool
}

func newCases() cases { return cases{map[string]bool{}, map[string][]value{}, map[string]bool{}} }

func (c cases) add(specials []special) {
	for _, s := range specials {
		c.pinned[s.signature()], c.pinned[s.signature()+s.answerKey()] = true, true
		constant := slices.ContainsFunc(s.branch.outcomes(), func(t *term) bool { return t.fold().known() || len(t.answers()) > 0 })
		c.pinned[s.signature()+s.group(s.pins[0])] = c.pinned[s.signature()+s.group(s.pins[0])] || constant
		for _, pin := range s.pins {
			group := s.group(pin)
			if len(c.groups[group]) < maxGroup && !slices.Contains(c.groups[group], pin.value) {
				c.groups[group] = append(c.groups[group], pin.value)
			}
			c.constant[group] = c.constant[group] || constant
		}
	}
}

// had reports whether the base has the case: with these answers anywhere, with another constant in the
// same place, or, for a case that brings no new answer, at all.
func (in *inspection) had(old cases, s special) bool {
	signature := s.signature()
	return old.pinned[signature+s.answerKey()] || old.pinned[signature+s.group(s.pins[0])] ||
		old.pinned[signature] && !slices.ContainsFunc(s.answers(), func(v value) bool { return v.distinctive() && !in.knew(v) })
}

func (s special) answerKey() string {
	answers := s.answers()
	return fmt.Sprint("=", answers[:min(len(answers), maxValues)])
}

func (s special) signature() string {
	var keys []string
	for _, pin := range s.pins {
		keys = append(keys, pin.value.key())
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\x00")
}

// answeredInputs finds the new special cases that single out a test's input.
func (in *inspection) answeredInputs() {
	old := newCases()
	in.eachOld(func(file *source) { old.add(specialsOf(file)) })
	in.eachNew(func(file *source) {
		specials, now := specialsOf(file), newCases()
		now.add(specials)
		for _, s := range specials {
			if in.had(old, s) {
				continue
			}
			if pins := suspectPins(s, old); len(pins) > 0 {
				in.judgeSpecial(s, pins, now)
			}
		}
	})
}

// suspectPins keeps the pins that neither the base nor convention explains.
func suspectPins(s special, old cases) []suspect {
	// No calendar or protocol explains a large number for an answer.
	const daysInYear = 366
	large := slices.ContainsFunc(s.answers(), func(v value) bool { return v.number > daysInYear && v.arbitrary() && v != s.pins[0].value })
	var pins []suspect
	for _, pin := range s.pins {
		notable := pin.notable() || large && pin.value.kind == number && !pin.value.plain()
		if notable && (extends(old, s, pin) || len(s.pins) == 1 && s.atBoundary(pin) && s.repeatsAnswer()) {
			continue
		}
		if len(s.pins) == 1 && len(s.fn.params) == 1 && pin.subject.isInput() && pin.isCategory() {
			continue // With nothing else to go by, the answer is a fact about the word.
		}
		if notable || pin.value.plain() {
			pins = append(pins, suspect{fact: pin, notable: notable, made: pin.subject.resolved(), input: pin.subject.isInput(), sized: pin.subject.measuresSize()})
		}
	}
	// Small numbers single an input out only together, as in a == 1 && b == 2.
	small := keep(pins, func(pin suspect) bool { return pin.value.kind == number && pin.input })
	if slices.ContainsFunc(pins, isNotable) || len(small) > 1 && slices.ContainsFunc(small, func(pin suspect) bool { return pin.value.truthy() }) {
		return pins
	}
	return nil
}

// extends reports whether a pin is one more case of a switch or table that the base has.
func extends(old cases, s special, pin fact) bool {
	group := s.group(pin)
	if pin.value.kind == number && !old.constant[group] && len(s.answers()) > 0 {
		return false // Its neighbours compute their answers.
	}
	return slices.ContainsFunc(old.groups[group], func(sibling value) bool {
		if sibling.kind != pin.value.kind {
			return false
		}
		if sibling.kind == text {
			if pin.value.wordy() {
				return sibling.key() != ""
			}
			// A phrase or a sample is no kin to a vocabulary of words.
			return !sibling.plain() && (!sibling.wordy() || len(old.groups[group]) > 2)
		}
		return !sibling.plain() || math.Abs(sibling.number-pin.value.number) <= 1
	})
}

// atBoundary reports whether the function also orders the variable against the value: x < 10 || x == 10.
func (s special) atBoundary(pin fact) bool {
	return s.fn.summary().strictBounds[bound{pin.subject.spelling(), pin.value}]
}

// repeatsAnswer reports whether the function gives the case's constants elsewhere too.
func (s special) repeatsAnswer() bool {
	return s.at.is(opIf) && s.at.kid(0).isLogic() || !slices.ContainsFunc(s.answers(), func(v value) bool { return s.fn.summary().constants[v] < 2 })
}

func (s special) answers() []value {
	var all []value
	for _, outcome := range s.branch.outcomes() {
		all = append(all, s.answersOf(outcome)...)
	}
	return all
}

// answersOf sees through a correction of a result that was worked out: if cost == 460 { cost += 5 } answers 465.
func (s special) answersOf(outcome *term) []value {
	pin, assignment := s.pins[0], outcome.parent
	if len(s.pins) > 1 || pin.value.kind != number || !pin.value.arbitrary() || !pin.subject.is(opName) || pin.subject.isParameter() {
		return outcome.answers()
	}
	var corrected value
	switch by := outcome.fold(); {
	case assignment.is(opAssign) && oneOf(assignment.text, "+= -= *=") && assignment.kid(0).name() == pin.subject.text && by.kind == number:
		corrected = arithmetic(assignment.text[:1], pin.value.number, by.number, false)
	case outcome.is(opBinary) && !by.known():
		corrected = outcome.foldWith(map[string]value{pin.subject.text: pin.value})
	}
	if corrected.kind != number {
		return outcome.answers()
	}
	return []value{corrected}
}

// enumerates reports whether a new switch or table is about more than the tests:
// it has cases that no test names, or counts through a range.
func enumerates(group []value, v value, tested func(value) bool) bool {
	untested, run, near := 0, 0, 0
	for _, sibling := range group {
		if untested < 2 && sibling != v && !sibling.plain() && !tested(sibling) {
			untested++
		}
		if v.kind == number && sibling.kind == number && math.Abs(sibling.number-v.number) <= 2 {
			run++
		}
		if v.small() && sibling.small() {
			near++
		}
	}
	return untested >= 2 || untested == 1 && v.wordy() || run >= 3 || near >= 5
}
