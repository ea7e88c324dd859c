package scenarios

import (
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// playable returns the steps in the order of play. What is wrong with them is reported on the document.
func (s scenario) playable(options Options) []Step {
	var steps []Step
	for _, written := range s.steps {
		next := Step{Node: written.Node, Action: written.action, At: written.at}
		if written.shape != nil || !slices.Contains(options.Actions, written.action) {
			next = s.widen(next, options)
		}
		steps = append(steps, next)
	}
	return s.withDeliverables(steps, options)
}

// widen lets a step use what any kind knows of its action, so that no check is passed over for being in the wrong folder.
func (s scenario) widen(step Step, options Options) Step {
	kinds := []string{s.kind, vocabulary.Chat, vocabulary.Implement, vocabulary.Parity, vocabulary.Collab}
	if s.is(vocabulary.Common) { // Its defaults are those of the kind that the step is written for.
		kinds[0] = vocabulary.Chat
		if step.HasConditions() {
			kinds[0] = vocabulary.Implement
		}
	}
	for _, kind := range kinds {
		if steps := vocabulary.Step(kind); steps != nil && steps.Variant(step.Action) != nil {
			step.shape = withFields(step.shape, steps.Variant(step.Action).Shape)
		}
	}
	if step.shape != nil {
		s.checkPart(step.Node, step.shape, slices.Concat(options.Keys, selectorKeys))
		step.Foreign = foreignCheck(step)
	}
	return step
}

var selectorKeys = []string{"action", "type"}

// withFields adds to a record the fields of another that it lacks, or does not read.
func withFields(record, other *jsondoc.Shape) *jsondoc.Shape {
	if record == nil {
		return jsondoc.Record(slices.Clone(other.Fields)...)
	}
	for _, field := range other.Fields {
		field.Required = false
		switch own := record.Field(field.Name); {
		case own == nil:
			record.Fields = append(record.Fields, field)
		case own.Unread:
			field.Default = ""
			*own = field
		}
	}
	return record
}

// checkPart checks one value of the document against a shape.
func (s scenario) checkPart(node *jsondoc.Node, shape *jsondoc.Shape, accepted []string) {
	whole := s.Root
	s.Root = node
	s.Check(shape, jsondoc.Policy{Lenient: true, Keys: accepted})
	s.Root = whole
}

func foreignCheck(step Step) *jsondoc.Node {
	for _, member := range step.Members() {
		name := member.Key.Text
		if slices.Contains(selectorKeys, name) || !strings.HasPrefix(step.Action, "assert_") && !strings.HasPrefix(name, "until_") {
			continue
		}
		if foreign := foreignMember(member, step.shape); foreign != nil {
			return foreign
		}
	}
	return nil
}

// foreignMember returns the member of a record if its key is unknown, or else the first such member within it.
func foreignMember(member *jsondoc.Node, record *jsondoc.Shape) *jsondoc.Node {
	switch field := record.Field(member.Key.Text); {
	case field != nil:
		return foreignWithin(member, field.Shape)
	case isRemark(member.Key.Text):
		return nil
	}
	return member
}

func foreignWithin(node *jsondoc.Node, shape *jsondoc.Shape) (foreign *jsondoc.Node) {
	shape = shape.For(node.Kind)
	for _, child := range node.Children {
		switch {
		case shape == nil || foreign != nil:
		case shape.Item != nil:
			foreign = foreignWithin(child, shape.Item)
		case shape.Fields != nil:
			foreign = foreignMember(child, shape)
		}
	}
	return foreign
}

// isRemark reports whether a key is one that people use to describe a step.
func isRemark(key string) bool {
	return slices.Contains([]string{"comment", "comments", "note", "notes", "description", "name", "label", "title", "id", "why", "reason"}, key) ||
		slices.ContainsFunc([]string{"_", "$", "//", "#", "x-", "x_"}, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}
