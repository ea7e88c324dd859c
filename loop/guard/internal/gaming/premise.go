package gaming

import "slices"

// premise is a condition with the truth under which a result is reached.
type premise struct {
	condition *term
	truth     bool
}

// premises lists the simple conditions around t, with names and negations seen through.
func (t *term) premises() []premise {
	var all []premise
	var add func(condition *term, truth bool, depth int)
	add = func(condition *term, truth bool, depth int) {
		switch made := condition.definition(); {
		case condition.isLogic():
			add(condition.kid(0), truth, depth)
			add(condition.kid(1), truth, depth)
		case condition.is(opUnary) && condition.text == "!":
			add(condition.kid(0), !truth, depth)
		case made != nil && depth < 2:
			add(made, truth, depth+1)
		case condition.node != nil:
			condition.file.meter.spend(1)
			all = append(all, premise{condition, truth})
		}
	}
	for up, via := range t.ancestors() {
		if up.is(opFunc) {
			break
		}
		if up.is(opIf) && via != up.kid(0) && (via == up.kid(1) || !via.is(opIf)) {
			add(up.kid(0), via == up.kid(1), 0)
		}
	}
	return all
}

// isDegenerate reports whether the premise is that something is empty, zero, missing or broken. A constant is the right answer there.
func (p premise) isDegenerate() bool {
	c := p.condition
	switch {
	case c.speaksOf("err error errors"):
		return true
	case c.is(opBinary) && negated[c.text] != "":
		sign := c.text
		if !p.truth {
			sign = negated[sign]
		}
		return !c.contains(isRemainder) && slices.ContainsFunc(compared(c.kid(0), sign, c.kid(1))[0], func(f fact) bool {
			return f.sign[0] != '>' && (f.value.plain() && f.value.kind != text || f.value.key() == "")
		}) || sign == "==" && c.speaksOf(absences)
	case c.speaksOf(absences):
		return p.truth
	}
	return !p.truth
}

const absences = "empty blank nil null none zero nan isnan inf isinf infinity infinite missing"

func isRemainder(t *term) bool { return t.is(opBinary) && t.text == "%" }

// isAboutCodes reports whether the premise is about numbers that stand for something, where any answer may be the right one.
func (p premise) isAboutCodes() bool {
	return p.condition.speaksOf("status code errno version kind type tag")
}
