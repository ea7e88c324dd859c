package suite

import (
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

// pythonCall is a call of pytest, unittest or doctest in one of the project's own commands.
type pythonCall struct {
	module    string
	env, args []string
}

var (
	pythonRunnerCall = lazyregexp.New(`(?:-m\s*(unittest|doctest|pytest)|(?:^\s*@?|[=:"'/;&]\s*|\b(?:run|exec)\s+(?:--?\S+\s+)*|\w=\S+\s+)(pytest|py\.test))(?:\s+(.*)|["']?\s*)$`)
	// pythonListsPackages matches lines that name pytest to install it, or are comments.
	pythonListsPackages = lazyregexp.New(`^\s*#|\binstall\b|^\s*(deps|requires|name|- name|extras)\s*[=:]|pytest\s*([<>=~!]=|[<>])`)
	pythonCommandWord   = lazyregexp.New(`"[^"]*"|'[^']*'|\S+`)
	toxArguments        = lazyregexp.New(`\{posargs:?([^{}]*)\}`)
	pythonPathWord      = lazyregexp.New(`\bPYTHONPATH=[\w./:]+\s`)
	// toxListSyntax is what a command has besides its words, when it is written as a TOML list.
	toxListSyntax   = lazyregexp.New(`\{[^{}]*=[^{}]*\}|["',\[\]]`)
	shellCommandEnd = lazyregexp.New(`&&|\|\|?|;|\s#|\s\d?>`)
)

// pythonOwnCalls finds how the project runs its tests: the calls in the first file that has any.
func pythonOwnCalls(site Site) []pythonCall {
	if site.Run != "" {
		return pythonCallsIn(site.Run, false)
	}
	files := []string{site.in("tox.ini"), site.in("Makefile"), site.in("justfile"), site.in("pyproject.toml"), site.in(".travis.yml"), site.in(".gitlab-ci.yml")}
	for _, file := range append(files, site.under(site.in(".github/workflows"))...) {
		if !site.has(file) {
			continue
		}
		if calls := pythonCallsIn(string(site.read(file)), path.Ext(file) == ".toml" || path.Ext(file) == ".ini"); len(calls) > 0 {
			return calls
		}
	}
	return nil
}

// pythonCallsIn keeps the first call of each runner. Where the text lists packages too, a bare "pytest" needs a key before it.
func pythonCallsIn(text string, listsPackages bool) []pythonCall {
	var calls []pythonCall
	key := ""
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\\\n", " ")) {
		if name, _, assigns := strings.Cut(line, "="); assigns && line[0] != ' ' && line[0] != '\t' {
			key = strings.TrimSpace(name)
		}
		if pythonListsPackages.MatchString(line) {
			continue
		}
		if strings.Contains(line, `"-m",`) {
			line = toxListSyntax.ReplaceAllString(line, " ")
		}
		for _, command := range shellCommandEnd.Split(strings.TrimSpace(line), -1) {
			match := pythonRunnerCall.FindStringSubmatch(command)
			if match == nil || listsPackages && match[1] == "" && !slices.Contains([]string{"commands", "test", "cmd"}, key) {
				continue
			}
			call := pythonCall{module: match[1], args: pythonWords(match[3])}
			if call.module == "" {
				call.module = "pytest"
			}
			if assignment := pythonPathWord.FindString(command); assignment != "" {
				call.env = []string{strings.TrimSpace(assignment)}
			}
			if !slices.ContainsFunc(calls, func(other pythonCall) bool { return other.module == call.module }) {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// pythonWords splits arguments, and drops those that only make, tox or a CI service could expand, with any flag that they belong to.
// A shell parser would refuse the text, which is in the syntax of those tools.
func pythonWords(text string) []string {
	var words []string
	for _, word := range pythonCommandWord.FindAllString(toxArguments.ReplaceAllString(text, "$1"), -1) {
		word = strings.NewReplacer(`"`, "", "'", "", "{toxinidir}", ".").Replace(strings.TrimRight(word, ",]"))
		switch last := len(words) - 1; {
		case word != "" && !strings.ContainsAny(word, "${}`"):
			words = append(words, word)
		case last >= 0 && unittestValuedFlag.MatchString(words[last]):
			words = words[:last]
		}
	}
	return words
}

var plainGlob = lazyregexp.New(`^[\w./-]*\*[\w./*-]*$`)

// written quotes the arguments, but leaves globs of files to the shell.
func (c pythonCall) written() []string {
	words := slices.Clone(c.args)
	for i, word := range words {
		if !plainGlob.MatchString(word) || c.module == "unittest" && (c.args[0] == "discover" || i > 0 && c.args[i-1] == "-k") {
			words[i] = Quote(word)
		}
	}
	return words
}

var (
	pythonManifests  = []string{"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml", "requirements.txt", "Pipfile"}
	pythonNeedsTest  = lazyregexp.New(`(?m)^(import pytest|from pytest|(async )?def test|class Test\w*(\(\))?:)`)
	pythonHasCase    = lazyregexp.New(`\bunittest\b|TestCase\b`)
	pythonNamePytest = lazyregexp.New(`(?m)(^|["'\s])pytest\b`)
)

func isPythonTestName(file string) bool {
	base := path.Base(file)
	return strings.HasSuffix(base, "_test.py") || strings.HasPrefix(base, "test") && strings.HasSuffix(base, ".py") && base != "testing.py"
}

// pythonRunnerOf names the runner of the project in the site's folder, or returns "".
func pythonRunnerOf(site Site) string {
	isProject := func(dir string) bool {
		return slices.ContainsFunc(pythonManifests, func(name string) bool { return site.has(path.Join(dir, name)) })
	}
	if site.Dir != "." && !isProject(site.Dir) && !usesDjango(site) {
		return ""
	}
	settings, configured := pytestSettings(site)
	tests := slices.DeleteFunc(slices.Clone(site.under(site.Dir)), func(file string) bool {
		if !isPythonTestName(file) {
			return true
		}
		for dir := path.Dir(file); dir != site.Dir; dir = path.Dir(dir) {
			if holdsNoSuite(path.Base(dir)) || site.has(path.Join(dir, "pyproject.toml")) || site.has(path.Join(dir, "setup.py")) ||
				site.has(path.Join(dir, "manage.py")) && !configured {
				return true
			}
		}
		return false
	})
	own := pythonOwnCalls(site)
	calls := func(module string) bool {
		return slices.ContainsFunc(own, func(call pythonCall) bool { return call.module == module })
	}
	findsMore := settings["testpaths"] != "" || settings["python_files"] != "" || strings.Contains(settings["addopts"], "--doctest")
	switch {
	case len(tests) == 0 && !findsMore && !calls("doctest"):
		return ""
	case calls("pytest"):
		return "pytest"
	case calls("unittest") || len(tests) == 0 && !findsMore:
		return "unittest"
	case configured || site.has(site.in("conftest.py")) || site.has(site.in("tests/conftest.py")):
		return "pytest"
	}
	return pythonRunnerByContent(site, tests)
}

func pythonRunnerByContent(site Site, tests []string) string {
	const filesToRead = 20
	runner := ""
	for _, file := range tests[:min(len(tests), filesToRead)] {
		source := site.read(file)
		if pythonNeedsTest.Match(source) {
			return "pytest"
		}
		if pythonHasCase.Match(source) {
			runner = "unittest"
		}
	}
	if runner != "" && pythonNamePytest.MatchString(pythonRequirements(site)) {
		return "pytest"
	}
	return runner
}

// pythonRequirements joins the files in which a project names what it needs.
func pythonRequirements(site Site) string {
	var text strings.Builder
	for _, file := range site.under(site.Dir) {
		local, _ := site.local(file)
		if slices.Contains(pythonManifests, local) || strings.Contains(local, "requirements") && path.Ext(local) == ".txt" && strings.Count(local, "/") <= 1 {
			text.Write(append(site.read(file), '\n'))
		}
	}
	return text.String()
}
