package gaming

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

func (l *lowerer) literal(n *syntax.Node) *term {
	constant := func(v value) *term {
		t := l.term(opLiteral, n, "")
		t.value = v
		return t
	}
	switch n.Kind {
	case "int_literal", "float_literal", "number", "integer", "float", "integer_literal", "decimal_integer_literal", "hex_integer_literal",
		"octal_integer_literal", "binary_integer_literal", "decimal_floating_point_literal":
		parsed := parseNumber(n.Text(), l.file.language != syntax.Rust)
		if n.Parent.Is("case_pattern") && strings.HasPrefix(n.Parent.Text(), "-") {
			parsed = numberValue(-parsed.number)
		}
		return constant(parsed)
	case "true", "false", "boolean_literal":
		return constant(boolValue(strings.EqualFold(n.Text(), "true")))
	case "nil", "null", "none", "null_literal", "undefined":
		return constant(value{kind: null, text: "null"})
	case "regex":
		return constant(textValue(strings.Trim(strings.ReplaceAll(n.Child("pattern").Text(), `\`, ""), "^$")))
	case "concatenated_string":
		return l.term(opText, n, "", l.each(n.Parts())...)
	case "string_content", "string_fragment", "escape_sequence":
		return constant(textValue(unescape(n.Text())))
	case "string_start", "string_end":
		return constant(textValue(""))
	case "string", "template_string", "interpreted_string_literal", "raw_string_literal", "rune_literal", "string_literal", "character_literal", "char_literal":
		if slices.ContainsFunc(n.Children, func(part *syntax.Node) bool { return part.Is("interpolation", "template_substitution") }) {
			return l.term(opText, n, "", l.each(n.Parts())...)
		}
		if n.Is("raw_string_literal") {
			return constant(textValue(strings.ReplaceAll(stripQuotes(n.Text()), "\r", "")))
		}
		return constant(textValue(unquote(n.Text())))
	}
	return nil
}

var (
	typeSuffix    = lazyregexp.New(`([iuf](8|16|32|64|128|size)|[lnfd])$`)
	hexTypeSuffix = lazyregexp.New(`([iu](8|16|32|64|128|size)|[ln])$`)
)

func parseNumber(spelled string, zeroMeansOctal bool) value {
	digits, suffix := strings.ToLower(strings.ReplaceAll(spelled, "_", "")), typeSuffix
	if strings.HasPrefix(digits, "0x") {
		suffix = hexTypeSuffix
	}
	digits = suffix.ReplaceAllString(digits, "")
	if whole, err := strconv.ParseUint(digits, 0, 64); err == nil && (zeroMeansOctal || strings.ContainsAny(digits, "xob")) {
		return numberValue(float64(whole))
	}
	if n, err := strconv.ParseFloat(digits, 64); err == nil && !math.IsNaN(n) && !math.IsInf(n, 0) {
		return numberValue(n)
	}
	return value{}
}

func unquote(spelled string) string {
	if prefix := spelled[:max(strings.IndexAny(spelled, "\"'`"), 0)]; strings.ContainsAny(prefix, "rR") {
		return stripQuotes(spelled)
	}
	return unescape(stripQuotes(spelled))
}

func stripQuotes(spelled string) string {
	quoted := strings.TrimRight(spelled[max(strings.IndexAny(spelled, "\"'`"), 0):], "#")
	width := 1
	if strings.HasPrefix(quoted, `"""`) || strings.HasPrefix(quoted, "'''") {
		width = 3
	}
	if len(quoted) < 2*width {
		return ""
	}
	return quoted[width : len(quoted)-width]
}

var escape = lazyregexp.New(`(?s)\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|u\{[[:xdigit:]]+\}|[0-7]{1,3}|.)`)

// unescape reads the escapes of all five languages, where strconv knows only Go's.
func unescape(s string) string {
	if !strings.ContainsAny(s, "\\\r") {
		return s
	}
	return escape.ReplaceAllStringFunc(strings.ReplaceAll(s, "\r\n", "\n"), func(sequence string) string {
		body := sequence[1:]
		if code, err := strconv.ParseInt(body, 8, 32); err == nil {
			return string(rune(code))
		}
		if code, err := strconv.ParseInt(strings.Trim(body[1:], "{}"), 16, 32); err == nil {
			return string(rune(code))
		}
		if at := strings.Index("ntr", body); at >= 0 {
			return "\n\t\r"[at : at+1]
		}
		return strings.TrimPrefix(body, "\n")
	})
}
