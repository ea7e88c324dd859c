package scenarios

import (
	"path/filepath"
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
)

// Script is a valid scenario, ready to be played.
type Script struct {
	Summary
	// ID is the file's stem.
	ID   string
	Root *jsondoc.Node
	// Steps holds the set-up, the steps, and then those that expect_deliverables implies.
	Steps []Step
	// Target is the agent that a step means when it names none. If it is "", any agent will do.
	Target string
	// Agents are those that the scenario needs, the target first.
	Agents []string
	// Fixtures is the folder that holds the scenario's fixtures.
	Fixtures string

	text string
}

// Load reads a scenario, or returns its first error. The path is in the system's form.
func Load(path string, data []byte, options Options) (*Script, *jsondoc.Diagnostic) {
	if fault := firstError(Validate(path, data, options)); fault != nil {
		return nil, fault
	}
	doc := jsondoc.Parse(data)
	script := read(doc, kindOf(path, doc.Root)).script(path, options)
	script.Fixtures = filepath.Join(scenariosFolder(path), fixturesFolder)
	if fault := firstError(doc.Diagnostics()); fault != nil {
		return nil, fault
	}
	return script, nil
}

func (s scenario) script(path string, options Options) *Script {
	script := &Script{Summary: s.summary(path), ID: stem(path), Root: s.Root, Steps: s.playable(options), text: s.Text}
	script.Target, script.Agents = s.cast()
	return script
}

func firstError(diagnostics []jsondoc.Diagnostic) *jsondoc.Diagnostic {
	for i := range diagnostics {
		if diagnostics[i].Severity == jsondoc.SeverityError {
			return &diagnostics[i]
		}
	}
	return nil
}

// CastAmong lets any agent answer, if the scenario names none and the format's usual one is not among those there are.
func (s *Script) CastAmong(agents []string) {
	if len(agents) > 0 && s.Target != "" && !slices.Contains(agents, s.Target) && !anySet(s.Root, "target_agent", "required_agents") {
		s.Target, s.Agents = "", nil
	}
}

// Locate gives a span of the file its lines and columns.
func (s *Script) Locate(at jsondoc.Span) jsondoc.Diagnostic { return jsondoc.Locate(s.text, at) }

// Improvised reports whether a model plays the user, in place of steps.
func (s *Script) Improvised() bool { return s.Kind == vocabulary.SUT }

// Collaborative reports whether the scenario is of the kind in which several agents work together.
func (s *Script) Collaborative() bool { return s.Kind == vocabulary.Collab }

// NamesAgent reports whether the "from" of a send is the agent that should answer, and not the sender.
func (s *Script) NamesAgent(from string) bool {
	return s.Kind == vocabulary.Implement || s.Kind == vocabulary.Parity || s.Kind != vocabulary.Chat && slices.Contains(s.Agents, AgentName(from))
}

// User is the name of the sender, where a step gives none.
func (s *Script) User() string {
	if name := Words(s.Root.Get("dm_user")); name != nil && s.Root.Get("channel_type").Str() == "dm" {
		return name[0]
	}
	if s.Kind == vocabulary.Common {
		return "ChatScenario"
	}
	return strings.ToUpper(s.Kind[:1]) + s.Kind[1:] + "Scenario"
}

// Fixture returns the value that names the scenario's fixture, or nil.
func (s *Script) Fixture() *jsondoc.Node { return s.workspaceKey("fixture", "workspace_fixture") }

// UnchangedFiles lists the files that the agent is told to leave alone.
func (s *Script) UnchangedFiles() []string {
	return Words(s.workspaceKey("unchanged_files", "unchanged_files"))
}

func (s *Script) workspaceKey(key, fallback string) *jsondoc.Node {
	for _, node := range []*jsondoc.Node{s.Root.Get("workspace").Get(key), s.Root.Get(fallback)} {
		if len(Words(node)) > 0 {
			return node
		}
	}
	return nil
}

// Request is what the user asked for, as a judge is told it.
func (s *Script) Request() string {
	if goal := Words(s.Root.Get("collaborate").Get("goal")); goal != nil {
		return goal[0]
	}
	for _, step := range s.Steps {
		if content := step.Word("content"); step.Action == "send" && !strings.HasPrefix(content, "/") {
			return content
		}
	}
	return s.Root.Get("description").Str()
}

// Strings returns the items of a list, or a lone string as a list of one.
func Strings(node *jsondoc.Node) []*jsondoc.Node {
	if node.Is(jsondoc.String) {
		return []*jsondoc.Node{node}
	}
	return node.Items()
}

// Words returns the texts of Strings, trimmed, without those that are blank.
func Words(node *jsondoc.Node) []string {
	var words []string
	for _, item := range Strings(node) {
		if text := strings.TrimSpace(item.Str()); text != "" {
			words = append(words, text)
		}
	}
	return words
}
