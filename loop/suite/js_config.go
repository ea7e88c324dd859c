package suite

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/syntax"
)

// jsConfig is a runner's configuration, read for its literal values and never run.
type jsConfig struct{ root *syntax.Node }

// config finds the file that the call names, or a standard one, or the manifest's own section.
func (s *jsSuite) config() jsConfig {
	for _, given := range s.call.values("--config", "-c") {
		if file := s.in(given); s.has(file) {
			return parseJSConfig(file, s.read(file))
		}
	}
	for _, name := range s.runner.configs {
		if config := s.configNamed(name); config.root != nil {
			return config
		}
	}
	if section := s.manifest.Get(s.runner.name); section.IsObject() {
		return parseJSConfig("package.json", []byte(section.Raw))
	}
	return jsConfig{}
}

func (s *jsSuite) configNamed(name string) jsConfig {
	for _, extension := range strings.Fields(".js .ts .mjs .cjs .mts .cts .json .jsonc .yaml .yml") {
		if file := s.in(name + extension); s.has(file) {
			return parseJSConfig(file, s.read(file))
		}
	}
	return jsConfig{}
}

func parseJSConfig(file string, source []byte) jsConfig {
	if extension := path.Ext(file); extension == ".yaml" || extension == ".yml" {
		var settings map[string]any
		_ = yaml.Unmarshal(source, &settings) // The runner will report a file that is broken.
		source, _ = json.Marshal(settings)
	}
	if syntax.LanguageOf(file) != syntax.JS {
		file, source = "config.js", slices.Concat([]byte("("), source, []byte("\n)"))
	}
	if parsed := syntax.Parse(file, source); parsed != nil {
		return jsConfig{parsed.Root}
	}
	return jsConfig{}
}

// settings finds the values under a path of keys, which may start at any depth.
func (c jsConfig) settings(keys ...string) []*syntax.Node {
	var found []*syntax.Node
	for _, pair := range c.root.Find("pair") {
		at, matched := pair, true
		for _, key := range slices.Backward(keys) {
			matched, at = matched && strings.Trim(at.Child("key").Text(), `"'`) == key, at.Ancestor("pair")
		}
		if matched {
			found = append(found, pair.Child("value"))
		}
	}
	return found
}

func (c jsConfig) has(keys ...string) bool {
	return slices.ContainsFunc(c.settings(keys...), func(value *syntax.Node) bool { return !value.Is("false") })
}

func (c jsConfig) values(keys ...string) []string {
	var values []string
	for _, setting := range c.settings(keys...) {
		values = append(values, jsConfig{setting}.all()...)
	}
	return values
}

// all lists every string.
func (c jsConfig) all() []string {
	var values []string
	for _, node := range c.root.Find("string", "template_string") {
		if text, ok := jsText(node); ok {
			values = append(values, text)
		}
	}
	return values
}

var extendedGlob = lazyregexp.New(`([?*+@]?)\(([^()]*)\)`)

// jsGlob matches as the runners do, with the usual extended patterns such as ?(x) and +(spec|test).
func jsGlob(glob, local string) bool {
	glob = path.Clean(strings.TrimPrefix(glob, "<rootDir>/"))
	if glob == local {
		return true
	}
	glob = extendedGlob.ReplaceAllStringFunc(glob, func(group string) string {
		choices := strings.ReplaceAll(group[strings.Index(group, "(")+1:len(group)-1], "|", ",")
		if group[0] == '?' || group[0] == '*' {
			choices += ","
		}
		return "{" + choices + "}"
	})
	matched, _ := doublestar.Match(glob, local)
	return matched
}

// jsGlobs applies globs in order. One that starts with ! takes a match back.
func jsGlobs(globs []string, local string) bool {
	matched := false
	for _, glob := range globs {
		if rest, negated := strings.CutPrefix(glob, "!"); jsGlob(rest, local) {
			matched = !negated
		}
	}
	return matched
}

// isTest reports whether the runner would take a file, as far as its script and configuration say.
func (s *jsSuite) isTest(file string) bool {
	return s.collected(file) || s.compiled()[file] != ""
}

func (s *jsSuite) collected(file string) bool {
	local, inside := s.local(file)
	if !inside || syntax.LanguageOf(file) != syntax.JS || strings.HasSuffix(file, ".d.ts") || strings.Contains("/"+local, "/node_modules/") {
		return false
	}
	if s.collects == nil {
		s.collects = s.collectsOfEveryCall()
	}
	return s.collects(local)
}

func (s *jsSuite) collectsOfEveryCall() func(string) bool {
	var tests []func(string) bool
	for _, call := range s.calls {
		if other := *s; call.runner == s.runner.name {
			other.call = call
			other.call.sort(s.runner)
			tests = append(tests, s.runner.collects(&other))
		}
	}
	if len(tests) == 0 {
		return s.runner.collects(s)
	}
	return func(local string) bool {
		return slices.ContainsFunc(tests, func(collects func(string) bool) bool { return collects(local) })
	}
}
