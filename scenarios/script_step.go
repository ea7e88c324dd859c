package scenarios

import (
	"slices"
	"strings"
	"time"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// Step is a step of a Script. Every key that some kind knows for its action has a value of the right type.
type Step struct {
	*jsondoc.Node
	Action string
	// At is where the action is named or, for an implied step, its file.
	At jsondoc.Span
	// Foreign is the first key that looks like a check and that no kind knows, or nil.
	Foreign *jsondoc.Node

	// shape is nil for an action of the project's own.
	shape *jsondoc.Shape
}

// Known reports whether the action is one of the format's, and not the project's own.
func (s Step) Known() bool { return s.shape != nil }

// Setting returns the value of the first of the keys that the step has, or else their default, or nil.
func (s Step) Setting(keys ...string) *jsondoc.Node {
	if written := s.First(keys...); written != nil || s.shape == nil {
		return written
	}
	for _, field := range s.shape.Fields {
		if slices.Contains(keys, field.Name) && field.Default != "" {
			return defaultOf(&field)
		}
	}
	return nil
}

// Count returns a Setting that is a whole number, or 0.
func (s Step) Count(keys ...string) int {
	value, _ := s.Setting(keys...).Float()
	return int(value)
}

// Flag reports whether a Setting is true.
func (s Step) Flag(key string) bool { return s.Setting(key).IsTrue() }

// Word returns a Setting that is a string, trimmed.
func (s Step) Word(keys ...string) string { return strings.TrimSpace(s.Setting(keys...).Str()) }

// Limit returns a Setting that is a duration, or 0.
func (s Step) Limit(keys ...string) time.Duration {
	limit, _ := s.Setting(keys...).Duration()
	return max(limit, 0)
}

// Spot returns the span of the first of the keys that the step has, or else that of its action.
func (s Step) Spot(keys ...string) jsondoc.Span {
	if member := s.First(keys...); member != nil {
		return Spot(member)
	}
	return s.At
}

// Spot returns the span to show for a value: an item itself, a key with its scalar, or the key of a list or object.
func Spot(node *jsondoc.Node) jsondoc.Span {
	if node.Key == nil {
		return node.Head()
	}
	return jsondoc.Span{Start: node.Key.Start, End: node.Head().End}
}

// HasConditions reports whether a wait is for something on disk or in metadata.
func (s Step) HasConditions() bool { return anySet(s.Node, vocabulary.Conditions()...) }

func defaultOf(field *jsondoc.Field) *jsondoc.Node {
	return jsondoc.Parse([]byte(field.Default)).Root
}
