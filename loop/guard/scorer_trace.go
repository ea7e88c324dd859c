package guard

import (
	"path"
	"slices"
	"strings"

	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/shell"
	"truegreen/loop/internal/syntax"
)

// use is how a scorer comes to a file.
type use int

const (
	read use = iota
	run
	imported
)

// scorerTrace is the files that a command leads to, by running, importing or naming them.
type scorerTrace struct {
	*callGraph
	root    string
	reached map[string]use
	// printers are the programs of which the command consists, and that therefore print its number.
	printers map[string]bool
	// surveyed are source files that are read as text, as when their lines are counted.
	surveyed map[string]bool
	// followed holds the languages in which an import led to a file of the tree.
	followed map[syntax.Language]bool
	units    map[string][]string
}

func traceCommand(tree Tree, project, command string) *scorerTrace {
	g := New(tree, Rules{Project: project, Commands: []Command{{Dir: project, Line: command}}})
	t := &scorerTrace{
		callGraph: g.called(), root: project, reached: map[string]use{}, printers: map[string]bool{},
		surveyed: map[string]bool{}, followed: map[syntax.Language]bool{}, units: map[string][]string{},
	}
	for _, file := range g.paths() {
		if isSource(file) && !isGoTest(file) && !isForeign(file) {
			t.units[imports.Unit(file)] = append(t.units[imports.Unit(file)], file)
		}
	}
	t.script(project, command, true)
	for _, script := range t.shellText { // Recipes and npm scripts are among these.
		t.script(script.Dir, script.Line, false)
	}
	return t
}

// script follows the commands of a shell script whose own file lies in home.
func (t *scorerTrace) script(home, text string, prints bool) {
	calls, _ := shell.Calls(text)
	dir := t.root
	calls = slices.DeleteFunc(calls, func(call shell.Call) bool {
		if len(call.Words) == 2 && call.Words[0] == "cd" && t.hasFolder(path.Join(dir, call.Words[1])) {
			dir = path.Join(dir, call.Words[1])
		}
		return len(call.Words) == 0 || call.Words[0] == "cd"
	})
	for _, call := range calls {
		for _, program := range t.programs(dir, home, shell.Program(call.Words)) {
			t.printers[program] = t.printers[program] || prints && len(calls) == 1
			t.reach(program, run)
		}
	}
	for _, word := range shellPath.FindAllString(text, -1) {
		t.named(word, dir, home)
	}
}

// programs lists the files that make up the program which a command runs.
func (t *scorerTrace) programs(dir, home string, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	var files []string
	operands := withoutFlags(words[1:])
	switch name := path.Base(words[0]); {
	case name == "go" && len(operands) > 1 && operands[0] == "run":
		files = append(slices.Clone(t.units[path.Join(dir, operands[1])]), t.locate(dir, home, operands[1]))
	case name == "cargo":
		for flag, folder := range map[string]string{"--bin": "src/bin", "--example": "examples", "--bench": "benches"} {
			target := path.Join(dir, folder, valueOf(words, flag))
			files = append(files, target+".rs", target+"/main.rs")
		}
	case strings.HasPrefix(name, "python") && valueOf(words, "-m") != "":
		for _, root := range []string{dir, dir + "/src"} {
			module := path.Join(root, strings.ReplaceAll(valueOf(words, "-m"), ".", "/"))
			files = append(files, module+".py", module+"/__main__.py")
		}
	case (interpreter.MatchString(name) || name == "java") && len(operands) > 0 && valueOf(words, "-c", "-e") == "":
		files = append(files, t.locate(dir, home, operands[0]))
	case strings.Contains(words[0], "/"):
		files = append(files, t.locate(dir, home, words[0]))
	}
	return slices.DeleteFunc(files, func(file string) bool { return !t.has(file) })
}

// named follows a word that may be the path of a file, or of a folder of data.
func (t *scorerTrace) named(word string, roots ...string) {
	word = aboveGlob(strings.Trim(word, "/"))
	if strings.Trim(word, "./") == "" {
		return
	}
	for _, root := range roots {
		target := path.Join(root, word)
		if t.has(target) {
			t.reach(target, read)
		}
		if files := t.under(target); !slices.ContainsFunc(files, isSource) {
			for _, file := range files {
				t.reach(file, read)
			}
		}
	}
}

func (t *scorerTrace) reach(file string, how use) {
	if known, seen := t.reached[file]; seen && known >= how || mixed.IsManifest(file) || shell.IsMakefile(file) || isForeign(file) {
		return
	}
	language := syntax.LanguageOf(file)
	t.reached[file], t.surveyed[file] = how, language != "" && how == read
	switch {
	case how == read:
	case language != "":
		t.source(file, language)
	case isShellScript(file, t.read(file)):
		t.script(path.Dir(file), string(t.read(file)), false)
	default:
		t.literals(file)
	}
}

func (t *scorerTrace) source(file string, language syntax.Language) {
	if load := t.importers[language]; load != nil {
		for _, written := range imports.Of(file, t.read(file)) {
			for _, unit := range load().resolve(file, written) {
				for _, module := range t.units[unit] {
					t.followed[language] = true
					t.reach(module, imported)
				}
			}
		}
	}
	t.literals(file)
}

// literals follows the paths in a program's strings, whole or joined from two.
func (t *scorerTrace) literals(file string) {
	literals := imports.Literals(t.read(file))
	for i, text := range literals {
		t.named(text, t.root, path.Dir(file))
		t.named(path.Join(literals[max(i-1, 0)], text), t.root, path.Dir(file))
	}
}

// usersOf lists the source files that import a file, share its Go package, or name it.
func (t *scorerTrace) usersOf(file string) []string {
	users := slices.Clone(t.importersOf(file))
	if path.Ext(file) == ".go" {
		users = append(users, t.goPackageOf(file)...)
	}
	for _, m := range slices.Concat(t.productNames().byName[path.Base(file)], t.dataNames().byName[path.Base(file)]) {
		if t.has(m.file) {
			users = append(users, m.file)
		}
	}
	return users
}
