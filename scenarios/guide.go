package scenarios

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"truegreen/scenarios/internal/vocabulary"
	"truegreen/scenarios/jsondoc"
	"truegreen/scenarios/jsondoc/assist"
)

// Guide describes a scenario, however unfinished, to an editor. Its path is in the system's form, and agents are those
// that the project's targets have.
func Guide(path, text string, options Options, agents []assist.Name) assist.Guide {
	root := assist.Sketch(text)
	kind := kindOf(path, root)
	refs := references{home: scenariosFolder(path), agents: agents, written: agentsIn(assist.Place{Node: root, Shape: vocabulary.File(kind)})}
	return assist.Guide{
		Shape: vocabulary.File(kind), Keys: options.Keys, Actions: options.Actions,
		Starters: starters(path), Names: refs.names, Path: refs.path,
	}
}

// starters offers the folder's kind of scenario or, where it names none, each kind.
func starters(path string) []assist.Starter {
	var all []assist.Starter
	for _, kind := range vocabulary.Kinds() {
		sample := `{"name": ` + jsondoc.Quote(stem(path))
		if folderKind(path) == vocabulary.Common {
			sample += `, "kind": ` + jsondoc.Quote(kind.Name)
		} else if folderKind(path) != kind.Name {
			continue
		}
		all = append(all, assist.Starter{Name: kind.Name + " scenario", Doc: kind.Doc, Shape: kind.Shape, Sample: sample + "}"})
	}
	return all
}

// references resolves what the strings of one scenario name.
type references struct {
	// home is the folder that holds the fixtures folder.
	home    string
	agents  []assist.Name
	written []writtenAgent
}

type writtenAgent struct {
	name string
	at   jsondoc.Span
}

func agentsIn(file assist.Place) []writtenAgent {
	if file.Node == nil {
		return nil
	}
	var found []writtenAgent
	file.Walk(func(at assist.Place) {
		var names []string
		switch at.Refers() {
		case vocabulary.Agent:
			names = AgentNames(at.Node)
		case vocabulary.Mentions, vocabulary.Message:
			names = Mentions(at.Node.Str())
		}
		for _, name := range names {
			found = append(found, writtenAgent{name, at.Node.Span})
		}
	})
	return found
}

func (r references) names(at assist.Place) []assist.Name {
	typed := at.Node.Text
	switch at.Refers() {
	case vocabulary.Agent:
		return r.agentNames(at, strings.HasPrefix(typed, "@"))
	case vocabulary.Mentions:
		return r.agentNames(at, true)
	case vocabulary.Message:
		if strings.HasPrefix(typed[strings.LastIndex(typed, " ")+1:], "@") {
			return r.agentNames(at, true)
		}
	case vocabulary.Fixture:
		var names []assist.Name
		for _, name := range subfolders(r.base(at)) {
			if !strings.HasPrefix(name, ".") {
				names = append(names, assist.Name{Text: name, Detail: "fixture"})
			}
		}
		return names
	case vocabulary.WorkspaceFile, vocabulary.ProjectFile:
		return entries(r.base(at), typed[:strings.LastIndex(typed, "/")+1])
	}
	return nil
}

func (r references) agentNames(at assist.Place, asMentions bool) []assist.Name {
	all := slices.Clone(r.agents)
	for _, agent := range r.written {
		if agent.at.Start != at.Node.Start {
			all = append(all, assist.Name{Text: agent.name, Detail: "named in this file"})
		}
	}
	var names []assist.Name
	seen := map[string]bool{"": true}
	for _, name := range all {
		if seen[name.Text] {
			continue
		}
		if seen[name.Text] = true; asMentions {
			name.Text, name.Word = "@"+name.Text, true
		}
		names = append(names, name)
	}
	return names
}

// entries lists one folder below a base, and nothing deeper.
func entries(base, folder string) []assist.Name {
	if base == "" || !filepath.IsLocal(cmp.Or(folder, ".")) {
		return nil
	}
	listed, _ := os.ReadDir(filepath.Join(base, folder)) // An unreadable folder has nothing to suggest.
	var names []assist.Name
	for _, entry := range listed {
		switch name := folder + entry.Name(); {
		case entry.Name() == ".git" || entry.Name() == BaselineFolder:
		case entry.IsDir():
			names = append(names, assist.Name{Text: name + "/", Detail: "folder"})
		default:
			names = append(names, assist.Name{Text: name, Detail: "file"})
		}
	}
	return names
}

func (r references) path(at assist.Place) string { return below(r.base(at), at.Node) }

// base returns the folder that a string's path starts from, or "".
func (r references) base(at assist.Place) string {
	fixtures := filepath.Join(r.home, fixturesFolder)
	switch at.Refers() {
	case vocabulary.Fixture:
		return fixtures
	case vocabulary.ProjectFile:
		return filepath.Dir(r.home)
	case vocabulary.WorkspaceFile:
		for outer := at.Parent; outer != nil; outer = outer.Parent {
			if own := outer.Node.Get("fixture"); own != nil { // A linked workspace has files of its own.
				return below(fixtures, own)
			}
		}
		root := at.Root().Node
		return below(fixtures, cmp.Or(root.Get("workspace").Get("fixture"), root.Get("workspace_fixture")))
	}
	return ""
}

func below(folder string, name *jsondoc.Node) string {
	if relative := strings.TrimSpace(name.Str()); folder != "" && filepath.IsLocal(relative) {
		return filepath.Join(folder, relative)
	}
	return ""
}
