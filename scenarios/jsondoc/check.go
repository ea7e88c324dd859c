package jsondoc

import (
	"math"
	"slices"
	"strings"
)

// Policy says what becomes of names that a shape does not know. The zero Policy makes each an error.
type Policy struct {
	// Lenient makes an unknown key or action a warning, unless it is a near miss of a known one.
	Lenient bool
	// Keys and Actions are accepted without a word, and what they hold is not checked.
	Keys, Actions []string
	// Advice gives the last sentence of the warning for an unknown name, from its code and the name.
	Advice func(code, name string) string
}

// Check reports where the document departs from shape. It does nothing for a document that could not be read.
// It corrects in the tree each slip that it reports, so that later rules see what was meant and one slip is one error.
func (d *Document) Check(shape *Shape, policy Policy) {
	if d.Root != nil {
		checker{d, policy}.value(d.Root, nil, shape)
	}
}

type checker struct {
	*Document
	policy Policy
}

func (c checker) value(node, parent *Node, wanted *Shape) {
	shape := wanted.For(node.Kind)
	if shape == nil {
		c.wrongType(node, parent, wanted)
		return
	}
	if shape.NonEmpty && len(node.Children) == 0 && strings.TrimSpace(node.Text) == "" {
		c.Errorf(node.Span, CodeEmptyValue, "%s is empty; write %s", subject(node, parent), shape.content())
		return
	}
	switch shape.Kind {
	case String:
		c.choice(node, parent, shape)
	case Number:
		c.number(node, parent, shape)
	case Array:
		for _, item := range node.Children {
			c.value(item, node, shape.Item)
		}
	case Object:
		c.object(node, shape)
	default:
	}
	if shape.Check != nil {
		shape.Check(c.Document, node)
	}
}

func (c checker) wrongType(node, parent *Node, wanted *Shape) {
	found := [...]string{Null: "null", Bool: node.Text, Number: "a number", String: "a string", Array: "a list", Object: "an object"}
	report := c.Errorf(node.Span, CodeWrongType, "%s cannot be %s; write %s", subject(node, parent), found[node.Kind], wanted.phrase())
	switch text := retyped(node, c.Text[node.Start:node.End], wanted); {
	case strings.HasPrefix(text, "["):
		report.With(Fix{Title: "Wrap it in a list", Span: node.Span, NewText: text})
	case text != "":
		report.Offer(text)
	}
}

// retyped returns the same value in a form that the shape takes, or "".
func retyped(node *Node, source string, wanted *Shape) string {
	if node.Kind == String {
		if inner := Parse([]byte(node.Text)).Root; (inner.Is(Bool) || inner.Is(Number)) && wanted.For(inner.Kind) != nil {
			return inner.Text
		}
	}
	if list := wanted.For(Array); list != nil && list.Item.For(node.Kind) != nil {
		return "[" + source + "]"
	}
	if text := wanted.For(String); text != nil && text.Values == nil && (node.Kind == Number || node.Kind == Bool) {
		return Quote(source)
	}
	return ""
}

func (c checker) choice(node, parent *Node, shape *Shape) {
	if shape.Values == nil || slices.Contains(shape.Values, node.Text) {
		return
	}
	guess := suggest(node.Text, shape.Values)
	severity, advice := SeverityError, Choices(shape.Values)
	if shape.Open && !guess.nearMiss {
		severity = SeverityWarning
	}
	if guess.nearMiss {
		advice = Quote(guess.name)
	}
	report := c.report(severity, node.Span, CodeUnknownValue, "%s is not a known value for %s; write %s", Show(node.Text), subject(node, parent), advice)
	if guess.name != "" {
		report.Offer(Quote(guess.name))
	}
	if guess.nearMiss {
		node.Text = guess.name
	}
}

func (c checker) number(node, parent *Node, shape *Shape) {
	value, _ := node.Float()
	switch bounds := shape.Bounds; {
	case shape.Whole && value != math.Trunc(value):
		c.Errorf(node.Span, CodeWrongType, "%s cannot be a fraction; write a whole number", subject(node, parent))
	case bounds == nil || shape.Check != nil: // A check words its own bounds.
	case value < bounds.Min || value == bounds.Min && bounds.AboveMin:
		c.Errorf(node.Span, CodeOutOfRange, "%s is too small; write %s", subject(node, parent), bounds.lower())
	case value > bounds.Max:
		c.Errorf(node.Span, CodeOutOfRange, "%s is too large; write at most %s", subject(node, parent), decimal(bounds.Max))
	}
}
