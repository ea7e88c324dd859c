package scenarios

import (
	"path/filepath"
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// Summary is what it takes to list and select a scenario.
type Summary struct {
	// Name is the file's stem where the scenario has no name.
	Name, Kind string
	// Tags are in lower case.
	Tags     []string
	Optional bool
	// Judged says that the scenario needs a model, as its judge or as its user.
	Judged bool
	// Line is that of "name", or else 1.
	Line int
}

// Describe reads as much as it can of a scenario, which need not be valid. The path is in the system's form.
func Describe(path string, data []byte) Summary {
	doc := jsondoc.Parse(data)
	return read(doc, kindOf(path, doc.Root)).summary(path)
}

func (s scenario) summary(path string) Summary {
	summary := Summary{Name: stem(path), Kind: s.kind, Optional: s.Root.Get("optional").IsTrue(), Judged: s.needsModel(), Line: 1}
	if name := s.Root.Get("name"); name != nil {
		summary.Line = jsondoc.Locate(s.Text, name.Key.Span).Line
		if word(name) != "" {
			summary.Name = strings.TrimSpace(name.Text)
		}
	}
	for _, tag := range s.Root.Get("tags").Items() {
		if word(tag) != "" && !slices.Contains(summary.Tags, word(tag)) {
			summary.Tags = append(summary.Tags, word(tag))
		}
	}
	return summary
}

func (s scenario) needsModel() bool {
	specs := slices.Clone(s.Root.Get("expect_deliverables").Items())
	for _, step := range s.steps {
		if step.action == "assert_deliverable" || step.action == "assert_files" {
			specs = append(specs, step.Node)
		}
	}
	return s.is(vocabulary.SUT) || slices.ContainsFunc(specs, wantsJudge)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
