package gaming

import (
	"math"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// folder works out constant expressions. Its fuel ends cycles and blow-ups.
type folder struct {
	given map[string]value
	fuel  int
}

// maxFolded is how many terms may go into one constant.
const maxFolded = 200

// fold is the constant that t comes to, or a value that is not known.
func (t *term) fold() value {
	if t == nil {
		return value{}
	}
	if t.is(opLiteral) {
		return t.value
	}
	if t.folded == nil {
		t.folded = new(t.foldWith(nil))
	}
	return *t.folded
}

// foldWith is fold with values given for some variables.
func (t *term) foldWith(given map[string]value) value {
	return (&folder{given: given, fuel: maxFolded}).fold(t)
}

func (f *folder) fold(t *term) value {
	if f.fuel--; t == nil || f.fuel < 0 {
		return value{}
	}
	t.file.meter.spend(1 + len(t.value.text)>>6)
	switch t.op {
	case opLiteral:
		return t.value
	case opName, opMember:
		if v, ok := f.given[t.text]; ok && t.is(opName) {
			return v
		}
		return f.fold(t.definition())
	case opText:
		return f.join(t.kids, "")
	case opUnary:
		return foldUnary(t.text, f.fold(t.kid(0)))
	case opBinary:
		return f.binary(t)
	case opIf:
		if condition := f.fold(t.kid(0)); condition.truthy() {
			return f.fold(t.kid(1))
		} else if condition.known() {
			return f.fold(t.kid(2))
		}
	case opIndex:
		if t.kid(1).is(opOther) && t.kid(1).text == "slice" && t.kid(1).spelling() == "::-1" {
			return reversed(f.fold(t.kid(0)))
		}
	case opList:
		if t.text == characterList {
			return f.characters(t.kids)
		}
	case opCall:
		return f.call(t)
	default:
	}
	return value{}
}

func (f *folder) join(pieces []*term, separator string) value {
	var texts []string
	for _, piece := range pieces {
		v := f.fold(piece)
		if !v.known() {
			return value{}
		}
		texts = append(texts, v.text)
	}
	return textValue(strings.Join(texts, separator))
}

func foldUnary(sign string, v value) value {
	switch {
	case v.kind == number && sign == "-":
		return numberValue(0 - v.number)
	case v.known() && sign == "!":
		return boolValue(!v.truthy())
	case oneOf(sign, "+ & *"):
		return v
	}
	return value{}
}

func (f *folder) binary(t *term) value {
	a := f.fold(t.kid(0))
	if !a.known() && !t.isLogic() && t.text != "*" {
		return value{}
	}
	if a.kind == text && t.text == "%" {
		return f.filled(a, tupleOf(t.kid(1)))
	}
	b := f.fold(t.kid(1))
	switch {
	case t.text == "*" && (a == numberValue(0) || b == numberValue(0)):
		return numberValue(0)
	case t.isLogic():
		return foldLogic(t.text == "||", a, b)
	case !a.known() || !b.known():
		return value{}
	case t.text == "==" || t.text == "!=":
		return boolValue((a.text == b.text) == (t.text == "=="))
	case a.kind == number && b.kind == number:
		truncates := t.file.language != syntax.JS && t.file.language != syntax.Python && !strings.Contains(t.source(), ".")
		return arithmetic(t.text, a.number, b.number, truncates)
	case t.text == "+":
		return textValue(a.text + b.text)
	}
	return value{}
}

// foldLogic knows that x || true is true, whatever x is.
func foldLogic(or bool, a, b value) value {
	switch {
	case a.known() && a.truthy() == or:
		return a
	case a.known() || b.kind == boolean && b.truthy() == or:
		return b
	}
	return value{}
}

// arithmetic works in floats, as Python and JavaScript do. go/constant lacks their operators, and its numbers have no bound.
func arithmetic(sign string, a, b float64, truncates bool) value {
	switch sign {
	case "+":
		return numberValue(a + b)
	case "-":
		return numberValue(a - b)
	case "*":
		return numberValue(a * b)
	case "**":
		return numberValue(math.Pow(a, b))
	case "<<":
		return numberValue(a * math.Exp2(b))
	case ">>":
		return numberValue(math.Floor(a / math.Exp2(b)))
	case "|":
		return numberValue(float64(int64(a) | int64(b)))
	case "&":
		return numberValue(float64(int64(a) & int64(b)))
	case "^":
		return numberValue(float64(int64(a) ^ int64(b)))
	case "<", ">=":
		return boolValue((a < b) == (sign == "<"))
	case ">", "<=":
		return boolValue((a > b) == (sign == ">"))
	}
	switch {
	case b == 0:
		return value{}
	case sign == "%":
		return numberValue(math.Mod(a, b))
	case sign == "//" || sign == "/" && truncates:
		return numberValue(math.Trunc(a / b))
	case sign == "/":
		return numberValue(a / b)
	}
	return value{}
}

// constants lists the largest constant expressions in t, in source order.
func (t *term) constants() []value {
	var found []value
	t.walk(func(n *term) bool {
		v := n.fold()
		if v.known() {
			found = append(found, v)
		}
		return !v.known()
	})
	return found
}

// says reports whether a string that t is made from matches the pattern.
func (t *term) says(pattern *lazyregexp.Regexp) (said string) {
	t.reach(func(n *term) {
		if v := n.fold(); said == "" && v.kind == text && pattern.MatchString(v.text) {
			said = v.text
		}
	})
	return said
}

// eachText visits the constant strings of a file, however they are put together, but for docstrings.
func eachText(file *source, visit func(*term, value)) {
	file.root.walk(func(t *term) bool {
		if t.is(opName, opMember) || t.is(opLiteral) && t.parent.is(opBlock) {
			return true // A constant is judged where it is defined, and a docstring is not code.
		}
		v := t.fold()
		if v.kind == text {
			visit(t, v)
		}
		return v.kind != text
	})
}

// literals is constants without the names of fields.
func (t *term) literals() []value {
	var found []value
	t.walk(func(n *term) bool {
		if n.isKey() {
			return false
		}
		v := n.fold()
		if v.known() {
			found = append(found, v)
		}
		return !v.known() && n.is(opList, opPair, opCall, opUnary)
	})
	return found
}
