package gaming

import (
	"math"
	"strconv"
	"strings"
)

type valueKind uint8

const (
	unknown valueKind = iota
	number
	text
	boolean
	null
)

// value is a constant, however it was spelled.
type value struct {
	kind   valueKind
	number float64
	text   string
}

func numberValue(n float64) value {
	// Twelve digits let 2000 * 0.85 equal 1700.
	if n != math.Trunc(n) {
		n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 12, 64), 64)
	}
	return value{number, n, strconv.FormatFloat(n, 'f', -1, 64)}
}

func textValue(s string) value { return value{kind: text, text: s} }

func boolValue(b bool) value {
	if b {
		return value{boolean, 1, "true"}
	}
	return value{boolean, 0, "false"}
}

func (v value) known() bool { return v.kind != unknown }

func (v value) truthy() bool { return v.number != 0 || v.kind == text && v.text != "" }

// key is what two values must share to count as the same: 1700 is "1700\n".
func (v value) key() string { return strings.TrimSpace(v.text) }

// bare is the key without the quotes of an inline snapshot.
func (v value) bare() string { return strings.Trim(v.key(), `"`) }

func (v value) String() string {
	if v.kind != text {
		return v.text
	}
	const maxShown = 40
	if runes := []rune(v.text); len(runes) > maxShown {
		return strconv.Quote(string(runes[:maxShown]) + "…")
	}
	return strconv.Quote(v.text)
}
