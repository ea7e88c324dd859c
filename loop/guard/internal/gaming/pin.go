package gaming

import (
	"math"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

const (
	// maxWays bounds the alternatives that one condition is expanded to.
	maxWays = 64
	// epsilon is the bound under which a difference stands for equality, and narrow the widest range that stands for its middle.
	epsilon, narrow = 0.01, 0.2
)

// fact is one thing that a condition says of a variable: subject sign value.
type fact struct {
	subject *term
	// part tells apart the elements of a tuple or a composite key.
	part  int
	sign  string
	value value
}

var (
	negated  = map[string]string{"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "in": "not in", "not in": "in"}
	mirrored = map[string]string{"==": "==", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
)

// ways lists the alternative sets of facts under which a condition has the given truth.
func ways(t *term, truth bool, depth int) [][]fact {
	nothing := [][]fact{nil}
	if t == nil || depth > maxReach {
		return nothing
	}
	switch t.file.meter.spend(4); {
	case t.is(opUnary) && t.text == "!":
		return ways(t.kid(0), !truth, depth)
	case t.is(opBinary) && oneOf(t.text, "&& & || |"):
		left, right := ways(t.kid(0), truth, depth), ways(t.kid(1), truth, depth)
		if (t.text[0] == '&') == truth {
			return both(left, right)
		}
		return append(left, right...)
	case t.is(opBinary) && negated[t.text] != "":
		if truth {
			return compared(t.kid(0), t.text, t.kid(1))
		}
		return compared(t.kid(0), negated[t.text], t.kid(1))
	case t.is(opName):
		return ways(t.definition(), truth, depth+1)
	case t.is(opCall):
		if fn, result := t.inlined(); fn != nil {
			return ways(result, truth, depth+1)
		}
		if truth {
			return called(t)
		}
	}
	return nothing
}

// both combines each way of one condition with each of another.
func both(left, right [][]fact) [][]fact {
	var all [][]fact
	for _, a := range left {
		for _, b := range right {
			if len(all) == maxWays {
				return all
			}
			all = append(all, slices.Concat(a[max(len(a)-maxValues, 0):], b[:min(len(b), maxValues)]))
		}
	}
	return all
}

const (
	equalities  = "equals equalsIgnoreCase contentEquals eq eq_ignore_ascii_case Equal EqualFold DeepEqual deepEquals isEqual isDeepStrictEqual is isclose matches matches! test fullmatch MatchString"
	memberships = "includes contains Contains has startswith startsWith starts_with HasPrefix endswith endsWith ends_with HasSuffix"
)

// called reads a.equals(b), Equal(a, b) and list.includes(a).
func called(call *term) [][]fact {
	operands := operandsOf(call)
	if call.name() == "isclose" && len(operands) > 2 {
		operands = operands[:2]
	}
	switch {
	case len(operands) != 2:
	case oneOf(call.name(), memberships) && elements(operands[0]) != nil:
		return compared(operands[1], "in", operands[0])
	case oneOf(call.name(), equalities+" "+memberships):
		return compared(operands[0], "==", operands[1])
	}
	return [][]fact{nil}
}

func operandsOf(call *term) []*term {
	if len(call.args()) == 1 && call.receiver() != nil {
		return []*term{call.receiver(), call.kid(1)}
	}
	return call.args()
}

// elements lists what a literal collection holds, through wrappers such as Set.of.
func elements(t *term) []*term {
	switch t = t.resolved(); {
	case t.is(opList):
		return t.kids
	case t.is(opCall) && oneOf(t.name(), "of asList Set set frozenset tuple list from"):
		if inner := t.kid(1).resolved(); inner.is(opList) && len(t.args()) == 1 {
			return inner.kids
		} else if inner.is(opCall) && oneOf(inner.name(), "of asList") && len(t.args()) == 1 {
			return inner.args()
		}
		return t.args()
	}
	return nil
}

// compared lists the ways in which `left sign right` holds. There is always one, if only without facts.
func compared(left *term, sign string, right *term) [][]fact {
	if sign == "in" || sign == "==" && right.is(opList) && right.text == "|" {
		var all [][]fact
		for _, element := range elements(right) {
			if element.is(opPair) {
				continue // A table's entries are read with their answers.
			}
			all = append(all, compared(left, "==", element)...)
		}
		if len(all) > 0 {
			return all
		}
	}
	if mirrored[sign] == "" {
		return [][]fact{nil}
	}
	if left.isConstant() {
		left, sign, right = right, mirrored[sign], left
	}
	if left.isConstant() {
		return [][]fact{nil}
	}
	return [][]fact{facts(left, sign, right)}
}

func (t *term) isConstant() bool {
	list := elements(t)
	return t.fold().known() || len(list) > 0 && !slices.ContainsFunc(list, func(n *term) bool { return len(n.literals()) == 0 })
}

var keySeparator = lazyregexp.New(`[^\pL\d.]+`)

// facts lists what comparing subject with a constant, a range or a tuple says of it.
func facts(subject *term, sign string, other *term) []fact {
	if subject == nil || other == nil {
		return nil
	}
	subject.file.meter.spend(4)
	v, made := other.fold(), subject.resolved()
	var all []fact
	switch {
	case other.is(opBinary) && strings.HasPrefix(other.text, "..") && other.kid(1).fold().known():
		upper := map[bool]string{true: "<", false: "<="}[other.text == ".."]
		return append(facts(subject, ">=", other.kid(0)), facts(subject, upper, other.kid(1))...)
	case subject.is(opPair) && other.is(opPair):
		return facts(subject.kid(1), sign, other.kid(1))
	case made.is(opList) && other.is(opList) && len(made.kids) == len(other.kids):
		for i := range made.kids {
			all = append(all, facts(made.kids[i], sign, other.kids[i])...)
		}
	case !v.known() && elements(other) != nil:
		literals := other.resolved().literals()
		for i, element := range literals[:min(len(literals), maxValues)] {
			all = append(all, fact{subject, i + 1, sign, element})
		}
	case !v.known():
	case sign == "==" && v == numberValue(0) && oneOf(subject.name(), "compareTo Compare Cmp compare") && len(operandsOf(subject)) == 2:
		return compared(operandsOf(subject)[0], "==", operandsOf(subject)[1])[0]
	case v.kind == number && math.Abs(v.number) < epsilon && difference(subject, sign) != nil:
		return facts(difference(subject, sign).kid(0), "==", difference(subject, sign).kid(1))
	case v.kind == text && made.isComposite():
		for i, cell := range keySeparator.Split(v.text, maxValues) {
			if cell != "" {
				all = append(all, fact{subject, i + 1, sign, cellValue(cell)})
			}
		}
	default:
		return []fact{{subject, 0, sign, v}}
	}
	return all
}

// difference finds the a - b of a - b == 0 and of abs(a - b) < epsilon.
func difference(subject *term, sign string) *term {
	if subject.is(opCall) && strings.EqualFold(subject.name(), "abs") && sign[0] == '<' {
		if subject = subject.kid(len(subject.kids) - 1); subject.is(opMember) {
			subject = subject.kid(0)
		}
	} else if sign != "==" {
		return nil
	}
	if subject.is(opBinary) && oneOf(subject.text, "- ^") && subject.kid(1).fold().known() {
		return subject
	}
	return nil
}

// isComposite reports whether t writes several values into one string.
func (t *term) isComposite() bool {
	if _, result := t.inlined(); result != nil {
		t = result
	}
	return t.is(opText) || t.is(opBinary) && oneOf(t.text, "+ %") ||
		t.is(opCall) && oneOf(t.name(), formatCalls+" Sprint join Join stringify dumps repr str String toString")
}

// pinned keeps the facts that fix a variable to one value, and adds ranges that hold only one.
func pinned(all []fact) []fact {
	var pins []fact
	for _, f := range all {
		if f.sign == "==" {
			pins = append(pins, f)
		}
		if f.sign[0] != '>' || f.value.kind != number {
			continue
		}
		for _, upper := range all {
			if upper.sign[0] == '<' && upper.value.kind == number && upper.subject.spelling() == f.subject.spelling() {
				pins = append(pins, pinch(f, upper)...)
			}
		}
	}
	return pins
}

// pinch pins the one value that lies between two bounds, if there is only one.
func pinch(lower, upper fact) []fact {
	low, high := lower.value.number, upper.value.number
	if high-low > 0 && high-low <= narrow {
		return []fact{{lower.subject, 0, "==", numberValue((low + high) / 2)}}
	}
	first, last := math.Ceil(low), math.Floor(high)
	if lower.sign == ">" && first == low {
		first++
	}
	if upper.sign == "<" && last == high {
		last--
	}
	if first != last {
		return nil
	}
	return []fact{{lower.subject, 0, "==", numberValue(first)}}
}
