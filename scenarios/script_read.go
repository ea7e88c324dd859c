package scenarios

import (
	"slices"

	"truegreen/scenarios/jsondoc"
)

// Read makes what it can of a scenario that need not be valid, and looks at no other file. The script has no Fixtures.
// It is nil unless the data is a JSON object.
func Read(path string, data []byte) *Script {
	doc := jsondoc.Parse(data)
	if !doc.Root.Is(jsondoc.Object) {
		return nil
	}
	return read(doc, kindOf(path, doc.Root)).script(path, Options{})
}

// Text is what the script's spans point into.
func (s *Script) Text() string { return s.text }

// Settings returns each key that has a say in the step, under its main name, with its value or its default.
func (s Step) Settings() map[string]*jsondoc.Node {
	settings := SettingsOf(s.Node, s.shape)
	for _, key := range selectorKeys {
		if settings[key].Str() == s.Action {
			delete(settings, key)
		}
	}
	return settings
}

// SettingsOf is Step.Settings for any object. Without a shape, a key such as "name" is taken to have a say.
func SettingsOf(object *jsondoc.Node, shape *jsondoc.Shape) map[string]*jsondoc.Node {
	settings := map[string]*jsondoc.Node{}
	var fields []jsondoc.Field
	if shape != nil {
		fields = shape.Fields
	}
	for _, member := range object.Members() {
		name := member.Key.Text
		i := slices.IndexFunc(fields, func(field jsondoc.Field) bool { return field.Name == name })
		switch {
		case i >= 0 && fields[i].AliasOf != "" && object.Get(fields[i].AliasOf) == nil:
			settings[fields[i].AliasOf] = member
		case i >= 0, !isRemark(name), shape == nil && slices.Contains([]string{"name", "label", "title", "id", "reason"}, name):
			settings[name] = member
		}
	}
	for _, field := range fields {
		if settings[field.Name] == nil && field.Default != "" && field.AliasOf == "" {
			settings[field.Name] = defaultOf(&field)
		}
	}
	return settings
}
