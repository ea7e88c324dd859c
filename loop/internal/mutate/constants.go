package mutate

import (
	"math/big"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

var (
	numbers = []string{
		"int_literal", "float_literal", "number", "integer", "float", "integer_literal",
		"decimal_integer_literal", "decimal_floating_point_literal", "hex_integer_literal",
	}
	decimal   = lazyregexp.New(`^(0|[1-9][0-9_]{0,24})(\.[0-9]{1,12})?(_?[iuf](?:\d+|size)|[lLfFdDn])?$`)
	hex       = lazyregexp.New(`^0[xX]([0-9a-fA-F]{1,16})$`)
	scale     = lazyregexp.New(`^10{2,3}(\.0)?$`)
	opposites = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True"}
)

func (m *mutator) constant(node *syntax.Node) {
	switch {
	case !node.Named:
	case node.Is("true", "false", "boolean_literal"):
		m.replace(node, Constant, opposites[node.Text()], .7)
	case node.Is(numbers...) && node.Field != "field": // The 0 of Rust's pair.0 is a name.
		for _, to := range nearNumbers(node.Text()) {
			if node.Parent.Is(binaries...) && scale.MatchString(node.Text()) && operatorOf(node.Parent).Is("*", "/", "//") {
				to.weight /= 2 // The 100 of a percentage is seldom the slip.
			}
			if to.text[0] != '-' || standsAlone(node) {
				m.replace(node, Constant, to.text, to.weight)
			}
		}
	}
}

// standsAlone reports whether a minus sign can be put before a number.
func standsAlone(number *syntax.Node) bool {
	parent := number.Parent
	if parent.Is(binaries...) {
		return comparisons[operatorOf(parent).Text()] && number != parent.Children[0] && number.Start > operatorOf(parent).End
	}
	return !parent.Is(unaries...) && !parent.Is("pair", "slice_expression", "index_expression", "array_type", "range_expression", "token_tree")
}

// nearNumbers lists the numbers one slip away, written as the literal is.
func nearNumbers(literal string) []choice {
	if match := hex.FindStringSubmatch(literal); match != nil {
		return nearHex(literal[:2], match[1])
	}
	match := decimal.FindStringSubmatch(literal)
	if match == nil {
		return nil
	}
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(match[1], "_", "") + match[2])
	places := max(len(match[2])-1, 0)
	step := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil))
	if value.IsInt() {
		step.SetInt64(1)
	}
	var near []choice
	add := func(to *big.Rat, weight float64) {
		if exact, _ := to.FloatPrec(); to.Cmp(value) != 0 && (places > 0 || exact == 0) {
			near = append(near, choice{to.FloatString(max(exact, places)) + match[3], weight})
		}
	}
	up, down, tenfold := .55, .55, .06
	if value.Sign() == 0 {
		down = .15
	} else if !value.IsInt() || strings.HasSuffix(match[1], "0") {
		up, down, tenfold = .3, .3, .55 // A round number is likelier to have lost or gained a zero.
	}
	ten := big.NewRat(10, 1)
	add(new(big.Rat).Add(value, step), up)
	add(new(big.Rat).Sub(value, step), down)
	add(new(big.Rat).Mul(value, ten), tenfold)
	add(new(big.Rat).Quo(value, ten), tenfold)
	add(new(big.Rat).Neg(value), .06)
	return near
}

func nearHex(prefix, digits string) []choice {
	value, _ := new(big.Int).SetString(digits, 16)
	var near []choice
	for _, step := range []int64{1, -1} {
		if to := new(big.Int).Add(value, big.NewInt(step)); to.Sign() >= 0 {
			text := to.Text(16)
			if digits != strings.ToLower(digits) {
				text = strings.ToUpper(text)
			}
			near = append(near, choice{prefix + text, .3})
		}
	}
	return near
}
