package config

import (
	"truegreen/scenarios"
	"truegreen/scenarios/jsondoc"
)

// Validate checks the content of a configuration file. The result depends on no other file.
func Validate(data []byte) []jsondoc.Diagnostic { return check(data).Diagnostics() }

// Schema returns the JSON Schema (draft-07) of the configuration file.
func Schema() []byte { return jsondoc.Schema("Truegreen configuration", fileShape(), jsondoc.Policy{}) }

func check(data []byte) *jsondoc.Document {
	doc := jsondoc.Parse(data)
	doc.Check(fileShape(), jsondoc.Policy{})
	return doc
}

// ValidateFile checks data as the content of a file of the project at root, and reports whether that file is the
// configuration or a scenario at all. The path is absolute or relative to root.
func ValidateFile(root, file string, data []byte) ([]jsondoc.Diagnostic, bool) {
	switch found := classify(root, file); {
	case found.isConfig:
		return Validate(data), true
	case found.claimed, found.inFolder && !scenarios.IsData(found.path, data):
		return scenarios.Validate(found.path, data, found.settings.ScenarioOptions()), true
	}
	return nil, false
}

// ScenarioOptions returns what the project adds to the scenario vocabulary.
func (c Config) ScenarioOptions() scenarios.Options {
	return scenarios.Options{Keys: c.Vocabulary.Keys, Actions: c.Vocabulary.Actions}
}
