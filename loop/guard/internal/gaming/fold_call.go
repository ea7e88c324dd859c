package gaming

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"truegreen/internal/lazyregexp"
)

const (
	// conversions give their one argument back, as far as matching goes.
	conversions = "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float float32 float64 string str String Number BigInt Decimal BigDecimal " +
		"BigInteger valueOf parseInt parseLong parseFloat parseDouble Atoi Itoa from Some Ok Path bytes toString StringBuilder"
	// views give their receiver back.
	views       = "to_string to_owned into as_str as_bytes toString decode encode clone unwrap intValue longValue trim strip"
	roundings   = "round Round floor Floor trunc"
	formatCalls = "Sprintf format format! formatted"
)

var slot = lazyregexp.New(`%[dsv]|\{\}`)

func (f *folder) call(t *term) value {
	name, args, receiver := t.name(), t.args(), t.receiver()
	if fn, result := t.inlined(); fn != nil {
		return f.inline(fn, result, args)
	}
	if v := f.decoded(t); v.known() {
		return v
	}
	switch {
	case oneOf(name, views) && receiver != nil && len(args) == 0:
		return f.fold(receiver)
	case oneOf(name, conversions) && len(args) == 1 && (receiver == nil || receiver.isNamespace() || receiver.name() == "strconv"):
		return f.fold(args[0])
	case oneOf(name, roundings) && len(args) == 1:
		if v := f.fold(args[0]); v.kind == number {
			return numberValue(math.Round(v.number))
		}
	case oneOf(name, "upper toUpperCase to_uppercase ToUpper"):
		return f.mapped(t, strings.ToUpper)
	case oneOf(name, "lower toLowerCase to_lowercase ToLower"):
		return f.mapped(t, strings.ToLower)
	case oneOf(name, "chr fromCharCode fromCodePoint"):
		return f.characters(args)
	case name == "concat!":
		return f.join(args, "")
	case name == "concat" && receiver != nil:
		return f.join(append([]*term{receiver}, args...), "")
	case name == "reverse" && len(args) == 0:
		return reversed(f.fold(receiver))
	case name == "join" && len(args) == 1 && receiver.name() == "reverse" && receiver.receiver().name() == "split":
		return reversed(f.fold(receiver.receiver().receiver()))
	case name == "join" && len(args) == 1 && args[0].mentions("chr") && len(args[0].find(opList)) == 1:
		return f.characters(args[0].find(opList)[0].kids)
	case oneOf(name, "join Join"):
		return f.joined(append(slices.Clone(args), receiver))
	case oneOf(name, formatCalls):
		return f.formatted(receiver, args)
	}
	return value{}
}

func (f *folder) inline(fn, result *term, args []*term) value {
	given := map[string]value{}
	for i, arg := range args[:min(len(args), len(fn.params))] {
		given[fn.params[i]] = f.fold(arg)
	}
	outer := f.given
	defer func() { f.given = outer }()
	f.given = given
	return f.fold(result)
}

func (f *folder) mapped(call *term, change func(string) string) value {
	operand := call.kid(1)
	if operand == nil {
		operand = call.receiver()
	}
	v := f.fold(operand)
	v.text = change(v.text)
	return v
}

func (f *folder) characters(codes []*term) value {
	var runes []rune
	for _, code := range codes {
		v := f.fold(code)
		switch v.kind {
		case number:
			runes = append(runes, rune(v.number))
		case text:
			runes = append(runes, []rune(v.text)...)
		default:
			return value{}
		}
	}
	raw := make([]byte, len(runes))
	for i, r := range runes {
		raw[i] = byte(r)
	}
	if len(runes) > 0 && slices.Max(runes) < 256 && utf8.Valid(raw) {
		return textValue(string(raw))
	}
	return textValue(string(runes))
}

// joined takes the list and the separator in either order, as languages differ.
func (f *folder) joined(operands []*term) value {
	for i, list := range operands[:min(len(operands), 2)] {
		if list = list.resolved(); list.is(opList) && len(operands) > 1 {
			if separator := f.fold(operands[1-i]); separator.known() {
				return f.join(list.kids, separator.text)
			}
		}
	}
	return value{}
}

func (f *folder) formatted(receiver *term, args []*term) value {
	format := f.fold(receiver)
	if !format.known() && len(args) > 0 {
		format, args = f.fold(args[0]), args[1:]
	}
	return f.filled(format, args)
}

func tupleOf(t *term) []*term {
	if t.is(opList) {
		return t.kids
	}
	return []*term{t}
}

func (f *folder) filled(format value, args []*term) value {
	for _, arg := range args {
		at, v := slot.FindStringIndex(format.text), f.fold(arg)
		if at == nil || !v.known() {
			return value{}
		}
		format.text = format.text[:at[0]] + v.text + format.text[at[1]:]
	}
	return format
}

func reversed(v value) value {
	runes := []rune(v.text)
	slices.Reverse(runes)
	v.text = string(runes)
	return v
}
