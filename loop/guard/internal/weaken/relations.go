package weaken

// relations spells out that t is true, or false, as claims that must all hold.
// Each comparison gets one spelling, whichever library or operator stated it.
func relations(t *term, holds bool, n *node) []*term {
	build := func(positive, negative string, kids ...*term) []*term {
		if !holds {
			positive = negative
		}
		claim := newTerm(compound, positive, n, kids...)
		claim.strict = t.strict
		return []*term{claim}
	}
	operands := t.kids
	switch {
	case t.is("!", 1):
		return relations(operands[0], !holds, n)
	case t.is("&&", 2) && holds, t.is("||", 2) && !holds:
		return append(relations(operands[0], holds, n), relations(operands[1], holds, n)...)
	case t.is("!=", 2):
		equal := *t
		equal.head = "=="
		return relations(&equal, !holds, n)
	case t.is("==", 2) && operands[0].kind == call && operands[0].head == "Diff" && len(operands[0].kids) > 2:
		return build("==", "!=", operands[0].kids[1:]...)
	case t.is("==", 2):
		return build("==", "!=", operands...)
	case t.kind == call && oneOf(t.head, "DeepEqual", "Equal", "equals", "isDeepStrictEqual") && len(operands) == 3:
		return build("==", "!=", operands[1:]...)
	case t.kind == call && oneOf(t.head, "Equal", "equals") && len(operands) == 2:
		return build("==", "!=", operands...)
	case t.is("<", 2) && holds, t.is("<=", 2) && holds:
		return build(t.head, "", operands...)
	case t.is("<", 2):
		return build("", "<=", operands[1], operands[0])
	case t.is("<=", 2):
		return build("", "<", operands[1], operands[0])
	}
	return build("holds", "fails", t)
}

// operation builds a binary operator's term, in one spelling for all languages.
func operation(operator string, n *node, left, right *term) *term {
	switch operator {
	case ">":
		operator, left, right = "<", right, left
	case ">=":
		operator, left, right = "<=", right, left
	case "===", "is":
		operator = "=="
	case "!==", "is not":
		operator = "!="
	case "and":
		operator = "&&"
	case "or":
		operator = "||"
	case "not in":
		return newTerm(compound, "!", n, newTerm(compound, "in", n, left, right))
	}
	return newTerm(compound, operator, n, left, right)
}
