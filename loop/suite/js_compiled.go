package suite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var (
	jsBuilds           = lazyregexp.New(`\b(tsc|build|compile)\b`)
	compiledExtensions = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
)

// buildSteps returns what the test command runs before its last step.
func (s *jsSuite) buildSteps() string {
	scripts := s.manifest.Get("scripts").Map()
	line := cmp.Or(s.Run, scripts[s.script].String())
	if before := scripts["pre"+s.script].String(); s.Run == "" && before != "" {
		line = before + " && " + line
	}
	return strings.TrimSpace(line[:max(0, strings.LastIndex(line, "&&"))])
}

// compiled maps TypeScript tests to the files that the runner takes in their place, where the script compiles them first.
func (s *jsSuite) compiled() map[string]string {
	if s.outputs != nil {
		return s.outputs
	}
	s.outputs, s.sources = map[string]string{}, map[string]string{}
	if !jsBuilds.MatchString(s.buildSteps()) {
		return s.outputs
	}
	// Plain `node --test` is known to load JavaScript only.
	onlyJS := s.call.program == "node" && len(s.call.paths) == 0 && slices.Equal(s.call.args, []string{"--test"}) && !strings.Contains(s.buildSteps(), "noEmit")
	for _, settings := range s.under(s.Dir) {
		if matched, _ := path.Match("tsconfig*.json", path.Base(settings)); !matched {
			continue
		}
		for source, output := range s.emittedBy(settings) {
			if s.collected(output) && !s.has(output) && (onlyJS || !s.collected(source)) && s.outputs[source] == "" {
				s.outputs[source], s.sources[output] = output, source
			}
		}
	}
	return s.outputs
}

// emittedBy maps the TypeScript files below a tsconfig to where tsc writes them.
func (s *jsSuite) emittedBy(settings string) map[string]string {
	dir, config := path.Dir(settings), parseJSConfig(settings, s.read(settings))
	if config.has("noEmit") {
		return nil
	}
	included := config.values("include")
	sources := slices.DeleteFunc(slices.Clone(s.under(dir)), func(file string) bool {
		return compiledExtensions[path.Ext(file)] == "" || strings.HasSuffix(file, ".d.ts") ||
			len(included) > 0 && !slices.ContainsFunc(included, func(glob string) bool {
				return jsGlob(path.Join(dir, glob), file) || withinFolder(path.Join(dir, glob), file)
			})
	})
	root := commonFolder(sources)
	if given := config.values("rootDir"); len(given) > 0 {
		root = path.Join(dir, given[0])
	}
	out := root
	if given := config.values("outDir"); len(given) > 0 {
		out = path.Join(dir, given[0])
	}
	emitted := map[string]string{}
	for _, source := range sources {
		stem := strings.TrimSuffix(strings.TrimPrefix(source, root+"/"), path.Ext(source))
		emitted[source] = path.Join(out, stem+compiledExtensions[path.Ext(source)])
	}
	return emitted
}

func commonFolder(files []string) string {
	if len(files) == 0 {
		return "."
	}
	dir := path.Dir(files[0])
	for dir != "." && slices.ContainsFunc(files, func(file string) bool { return !strings.HasPrefix(file, dir+"/") }) {
		dir = path.Dir(dir)
	}
	return dir
}

func (s *jsSuite) sourceOf(file string) string {
	s.compiled()
	return cmp.Or(s.sources[file], file)
}

// selectCompiled puts each compiled file in its source's place in a hook's request.
func (s *jsSuite) selectCompiled(files map[string][]string) {
	for source, output := range s.compiled() {
		if names, wanted := files[s.abs(source)]; wanted {
			files[s.abs(output)] = names
			delete(files, s.abs(source))
		}
	}
}
