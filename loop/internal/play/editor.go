package play

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"truegreen/scenarios"
	"truegreen/scenarios/expect"
	"truegreen/scenarios/jsondoc"
)

// The most that a message is told of a project.
const (
	maxOpenFileBytes = 10_000
	maxOutlineDepth  = 3
	maxOutlineLines  = 500
)

var (
	attachment = regexp.MustCompile(`(?i)@(file|folder):(\S+)`)
	// routes holds the type of each agent whose name the format fixes.
	routes = map[string]string{
		"Assistant": "assistant", "BackendEngineer": "backend", "FrontendEngineer": "frontend",
		"SecurityReviewer": "security", "SoftwareArchitect": "architecture",
	}
	languages = map[string]string{
		".js": "javascript", ".jsx": "javascriptreact", ".ts": "typescript", ".tsx": "typescriptreact",
		".md": "markdown", ".py": "python", ".rs": "rust", ".txt": "text", "": "text",
	}
)

// metadata adds to a step's metadata what an editor would send with it. A step that has none sends none.
func (p *playing) metadata(written *jsondoc.Node, content, to string) map[string]any {
	metadata, _ := written.Value().(map[string]any)
	if len(metadata) == 0 {
		return nil
	}
	supply := func(key string, value any) {
		if metadata[key] == nil {
			metadata[key] = value
		}
	}
	if route := routes[to]; route != "" {
		supply("ide_route_agent_type", route)
	}
	if metadata["context_scope"] != "none" {
		if p.workspace.folder() != "" || p.script.Root.Get("workspace") != nil {
			supply("workspace_context", p.workspaceContext())
		}
		if linked := p.linkedContexts(); linked != nil {
			supply("linked_workspaces", linked)
		}
	}
	for _, found := range attachment.FindAllStringSubmatch(content, -1) {
		kind := "file_ref"
		if strings.EqualFold(found[1], "folder") {
			kind = "folder_outline"
		}
		earlier, _ := metadata["prompt_attachments"].([]any)
		metadata["prompt_attachments"] = append(earlier, map[string]any{"type": kind, "path": strings.TrimRight(found[2], ".,;:!?")})
	}
	return metadata
}

func (p *playing) workspaceContext() map[string]any {
	described := projectContext(p.workspace.main, p.script.Root.Get("workspace"))
	described["unchanged_files"] = append([]string{}, p.script.UnchangedFiles()...)
	return described
}

func (p *playing) linkedContexts() []any {
	var all []any
	for _, linked := range p.workspace.linked {
		described := projectContext(linked.project, linked.spec)
		described["source"] = cmp.Or(linked.spec.Get("source").Str(), "open_tab")
		if name := linked.spec.Get("name").Str(); name != "" {
			described["workspace_name"] = name
		}
		all = append(all, described)
	}
	return all
}

// projectContext describes a project, which may be nil, as it is now.
func projectContext(in *project, spec *jsondoc.Node) map[string]any {
	described := map[string]any{"workspace_name": "", "workspace_path": "", "file_tree": spec.Get("file_tree").Str(), "open_files": []any{}}
	if in == nil {
		return described
	}
	described["workspace_name"], described["workspace_path"] = filepath.Base(in.Name()), in.Name()
	if described["file_tree"] == "" {
		described["file_tree"] = outline(in.FS())
	}
	names := scenarios.Words(spec.Get("open_files"))
	if len(names) == 0 {
		names = scenarios.Words(spec.Get("active_file"))
	}
	open := []any{}
	for _, name := range names {
		text, _ := expect.ReadFile(in.FS(), path.Clean(name)) // An editor can have a file open that is not on disk.
		active := name == cmp.Or(strings.TrimSpace(spec.Get("active_file").Str()), names[0])
		file := map[string]any{
			"path": filepath.Join(in.Name(), name), "is_active": active, "content": strings.ToValidUTF8(text[:min(len(text), maxOpenFileBytes)], ""),
			"language": cmp.Or(languages[path.Ext(name)], strings.TrimPrefix(path.Ext(name), ".")),
		}
		if active {
			addSelection(file, text, spec.Get("selection"))
		}
		open = append(open, file)
	}
	described["open_files"] = open
	return described
}

func addSelection(file map[string]any, text string, selection *jsondoc.Node) {
	start, _ := selection.First("start_line", "selection_start_line").Float()
	end, _ := selection.First("end_line", "selection_end_line").Float()
	if start >= 1 { // That of a linked workspace was never validated, so it may be any number.
		end = max(start, end)
		lines := strings.Split(text, "\n")
		index := func(line float64) int { return int(min(line, float64(len(lines)))) }
		file["selection_start_line"], file["selection_end_line"] = start, end
		file["selected_text"] = strings.Join(lines[index(start-1):index(end)], "\n")
	}
	if chosen := selection.Get("selected_text").Str(); chosen != "" {
		file["selected_text"] = chosen
	}
}

// outline lists the top of a project, without what is hidden.
func outline(files fs.FS) string {
	var lines []string
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error { // What cannot be read is left out.
		if err != nil || name == "." {
			return nil
		}
		if len(lines) == maxOutlineLines {
			return fs.SkipAll
		}
		depth, hidden := strings.Count(name, "/"), strings.HasPrefix(entry.Name(), ".")
		line := strings.Repeat("  ", depth) + entry.Name()
		if entry.IsDir() {
			line += "/"
		}
		if !hidden {
			lines = append(lines, line+"\n")
		}
		if entry.IsDir() && (hidden || depth+1 == maxOutlineDepth || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return nil
	})
	return strings.Join(lines, "")
}
