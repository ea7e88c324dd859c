package gaming

import "slices"

// measuresSize reports whether t is the length of something.
func (t *term) measuresSize() bool {
	t = t.resolved()
	return t.is(opCall, opMember) && oneOf(t.name(), "len length size count Len")
}

// isInput reports whether t is a parameter, a field or an element of one, give or take a tidy-up.
func (t *term) isInput() bool {
	const maxSteps = 6
	for range maxSteps {
		switch t = t.resolved(); {
		case t.is(opName):
			if t.isParameter() {
				return true
			}
			t = t.iterated()
		case t.is(opMember, opIndex, opUnary, opList):
			t = t.kid(0)
		case t.is(opCall) && len(t.args()) > 0 && oneOf(t.name(), conversions+" TrimSpace ToLower tuple list sorted"):
			t = t.kid(1)
		case t.is(opCall) && len(t.args()) == 0:
			t = t.receiver()
		default:
			return t.isComposite()
		}
	}
	return false
}

// isParameter counts a method's own object as one.
func (t *term) isParameter() bool {
	scope := t.owner(t.text)
	return scope.is(opFunc) && slices.Contains(scope.params, t.text) || oneOf(t.text, "self this arguments") ||
		t.scope().node.Child("receiver").Part(0).Child("name").Text() == t.text
}

// iterated is the collection that a loop's variable goes through, or nil.
func (t *term) iterated() *term {
	for up := range t.ancestors() {
		if !up.is(opLoop) {
			continue
		}
		header := up.kids[:max(len(up.kids)-1, 0)]
		if up.kid(0).is(opOther) && up.kid(0).text == "range_clause" {
			header = up.kid(0).kids
		}
		if n := len(header); n > 1 && header[n-2].is(opName, opList) && header[n-2].mentions(t.text) {
			return header[n-1]
		}
	}
	return nil
}
