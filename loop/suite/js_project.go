package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"truegreen/internal/lazyregexp"
)

// jsSuite is one package, as one runner sees it.
type jsSuite struct {
	Site
	runner   jsRunner
	manifest gjson.Result
	// script is the name of the package's test script, or "".
	script string
	// calls are the runners that the check's command or the script starts, and call is the first of this runner.
	calls []jsCall
	call  jsCall

	collects   func(local string) bool
	rerunStart string
	// outputs caches compiled, and sources is its inverse.
	outputs, sources map[string]string
}

func newJSSuite(runner jsRunner, site Site) *jsSuite {
	s := &jsSuite{Site: site, runner: runner, manifest: jsManifest(site.read(site.in("package.json")))}
	scripts := map[string]string{}
	for name, script := range s.manifest.Get("scripts").Map() {
		scripts[name] = script.String()
	}
	for _, name := range []string{"test", "test:unit", "test:ci", "test:run"} {
		if s.script == "" && strings.TrimSpace(scripts[name]) != "" && !strings.Contains(scripts[name], "no test specified") {
			s.script = name
		}
	}
	s.calls = jsCalls(cmp.Or(site.Run, scripts[s.script]), scripts, 0)
	if at := slices.IndexFunc(s.calls, func(call jsCall) bool { return call.runner == runner.name }); at >= 0 {
		s.call = s.calls[at]
		s.call.sort(runner)
	}
	return s
}

func jsManifest(content []byte) gjson.Result {
	return gjson.ParseBytes(withoutBOM(content))
}

func (s *jsSuite) depends(name string) bool {
	return s.manifest.Get("devDependencies").Map()[name].Exists() || s.manifest.Get("dependencies").Map()[name].Exists()
}

// jsDelegates matches a script that runs other packages' tests, or another tool's.
var jsDelegates = lazyregexp.New(`\b(turbo|lerna|nx|rush|wsrun|ava|tap|tape|karma|ng|playwright|cypress|jasmine|uvu|bun test|deno)\b|--workspaces?\b|\s-(r|w|ws)\b|--recursive|--filter|\bworkspaces?\b|--prefix|\bcd\s`)

func (s *jsSuite) detected() bool {
	switch {
	case !s.has(s.in("package.json")) && s.Dir != ".":
		return false
	case len(s.calls) > 0 && !s.calls[0].guessed:
		return s.calls[0].runner == s.runner.name
	case s.script != "" && jsDelegates.MatchString(s.manifest.Get("scripts").Map()[s.script].String()):
		return false
	case s.runner.name != "node":
		return s.depends(s.runner.name) && slices.ContainsFunc(s.under(s.Dir), s.ownsTest)
	case s.script != "" && s.call.runner == "":
		return false
	}
	const filesToRead = 5
	tests := slices.DeleteFunc(slices.Clone(s.under(s.Dir)), func(file string) bool { return !s.ownsTest(file) })
	return slices.ContainsFunc(tests[:min(len(tests), filesToRead)], func(file string) bool { return jsImportsNodeTest.Match(s.read(file)) })
}

// ownsTest reports whether a file is a test, and of no package further down.
func (s *jsSuite) ownsTest(file string) bool {
	if !s.isTest(file) {
		return false
	}
	for dir := path.Dir(file); dir != s.Dir; dir = path.Dir(dir) {
		if s.has(path.Join(dir, "package.json")) {
			return false
		}
	}
	return true
}

// includes reports whether a run here takes in the tests of a package further down.
func (r jsRunner) includes(site Site, dir string) bool {
	top := newJSSuite(r, site)
	site.Dir = dir
	below := newJSSuite(r, site)
	config := top.config()
	projects := slices.Concat(config.values("projects"), config.values("workspace"), top.configNamed("vitest.workspace").all())
	local, _ := top.local(dir)
	if jsGlobs(projects, local) || slices.ContainsFunc(projects, func(glob string) bool { return jsGlob(path.Dir(glob), local) }) {
		return true
	}
	plain := func(s *jsSuite) bool {
		return s.config().root == nil && len(s.calls) <= 1 && !slices.ContainsFunc(s.call.args, func(arg string) bool { return arg != "run" && arg != "--test" })
	}
	return r.name != "mocha" && plain(top) && plain(below) && below.detected() && len(below.call.prefix) == 0
}
