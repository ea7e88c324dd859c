package suite

import (
	"strings"
)

// fileSelection is a request for a runner whose ids are FILE::NAME. It maps
// each file to its wanted names, or to nil for all. The nil selection wants everything.
type fileSelection map[string]map[string]bool

// selectFiles reads a request. A fault stands for the files that filesOf gives for its unit.
func selectFiles(request Request, filesOf func(unit string) []string) fileSelection {
	if request.everything() {
		return nil
	}
	selection := fileSelection{}
	for _, file := range request.Files {
		selection[file] = nil
	}
	for _, c := range request.Cases {
		file, name, _ := strings.Cut(c.ID, "::")
		if c.Fault {
			selection[file] = nil
			for _, file := range filesOf(file) {
				selection[file] = nil
			}
			continue
		}
		names, seen := selection[file]
		if !seen {
			names = map[string]bool{}
			selection[file] = names
		}
		if names != nil {
			names[name] = true
		}
	}
	return selection
}

func (s fileSelection) hasFile(file string) bool {
	_, ok := s[file]
	return s == nil || ok
}

// has reports whether the id itself is wanted, or its whole file.
func (s fileSelection) has(id string) bool {
	file, name, _ := strings.Cut(id, "::")
	return s.hasFile(file) && (s[file] == nil || s[file][name])
}

// forHook renders the selection with absolute paths. Widen gives the names
// that must run for one file's wanted names to, or nil for the whole file.
func (s fileSelection) forHook(site Site, widen func(file string, names map[string]bool) []string) map[string][]string {
	if s == nil {
		return nil
	}
	files := map[string][]string{}
	for file, names := range s {
		files[site.abs(file)] = nil
		if names != nil {
			files[site.abs(file)] = widen(file, names)
		}
	}
	return files
}

// shellScript returns the script for a command. Once its runner has reported, the
// command's exit code says nothing about a part of the suite: a later step may
// demand a whole run's coverage, and a test that was not asked for may fail.
func (s fileSelection) shellScript(line string) string {
	if s == nil {
		return line
	}
	return "(\n" + line + `
)
code=$?
grep -qs '"kind":"end"' "$TRUEGREEN_HOOKS/events.jsonl" || exit "$code"`
}
