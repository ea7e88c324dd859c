package jsondoc

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Quote writes text as a JSON string.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // Any string encodes, and a Builder never fails.
	return strings.TrimSuffix(out.String(), "\n")
}

// Show quotes a user's text for a message, cut short if it is long.
func Show(text string) string { return Quote(shorten(text)) }

func shorten(text string) string {
	const limit = 60
	count := 0
	for at := range text {
		if count++; count > limit {
			return text[:at] + "…"
		}
	}
	return text
}

// Choices writes names as `"a", "b" or "c"`.
func Choices(names []string) string {
	const limit = 20
	var quoted []string
	for _, name := range names[:min(limit, len(names))] {
		quoted = append(quoted, Show(name))
	}
	if len(names) > limit {
		quoted = append(quoted, "another")
	}
	return joinOr(quoted)
}

func joinOr(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// subject names a value in a message.
func subject(node, parent *Node) string {
	switch {
	case node.Key != nil:
		return Show(node.Key.Text)
	case parent == nil:
		return "the file"
	case parent.Key != nil:
		return "an entry of " + Show(parent.Key.Text)
	}
	return "this entry"
}

// phrase says what to write for a shape.
func (s *Shape) phrase() string {
	var phrases []string
	for _, shape := range s.alternatives() {
		phrase := [...]string{Any: "any value", Bool: "true or false", Number: "a number", String: "a string", Array: "a list", Object: "an object"}[shape.Kind]
		switch {
		case shape.Values != nil && s.Either != nil:
			phrase = "a name such as " + Quote(shape.Values[0])
		case shape.Values != nil:
			phrase = Choices(shape.Values)
		case shape.Whole:
			phrase = "a whole number"
		case shape.Kind == Array && shape.Item.Example != "":
			phrase = "a list, such as [" + shape.Item.Example + "]"
		}
		phrases = append(phrases, phrase)
	}
	if s.Example != "" {
		return joinOr(phrases) + ", such as " + s.Example
	}
	return joinOr(phrases)
}

// content says what to put in an empty value.
func (s *Shape) content() string {
	switch {
	case s.Kind == Array && s.Item.Example != "":
		return "at least one entry, such as " + s.Item.Example
	case s.Kind == Array:
		return "at least one entry"
	case s.Example != "":
		return "a value, such as " + s.Example
	}
	return "a value"
}

func (b *Bounds) lower() string {
	if b.AboveMin {
		return "more than " + decimal(b.Min)
	}
	return "at least " + decimal(b.Min)
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
