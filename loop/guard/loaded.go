package guard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/imports"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/mixed"
	"truegreen/loop/guard/internal/outline"
	"truegreen/loop/internal/syntax"
)

// loadingKey matches the settings whose values are files that a runner loads.
var loadingKey = lazyregexp.New(`^(setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|testEnvironment|environment|testRunner|runner|resolver|` +
	`snapshotSerializers|snapshotResolver|snapshotEnvironment|dependencyExtractor|runtime|filter|projects|workspace|plugins|presets|loader|ui|testSequencer|testResultsProcessor|reporters?|preset|transform|require|import|file|extends|moduleNameMapper)$`)

var (
	pytestPlugins = lazyregexp.New(`pytest_plugins\s*=\s*(\[[^\]]*|\([^)]*|.*)`)
	pytestOption  = lazyregexp.New(`(?:^|[\s"'=])-p[\s"',]*([\w.]+)`)
	doctestGlob   = lazyregexp.New(`--doctest-glob[= "',]+([^\s"',]+)`)
	runnerName    = lazyregexp.New(`^(jest|vite|\.?babel|\.?mocha)`)
	gradleApply   = lazyregexp.New(`apply\W+from\W+(?:rootDir\W+|rootProject\.file\W+)?([\w./-]+)`)
)

// configuration follows a runner's configuration to the files that it names.
func (c *callGraph) configuration(file string) {
	name, dir := path.Base(file), path.Dir(file)
	switch {
	case isForeign(file) || strings.Contains(file, "testdata/") || strings.Contains(file, "fixtures/"):
	case name == "package.json":
		content := c.read(file)
		c.vitest = c.vitest || bytes.Contains(content, []byte("vitest"))
		c.npmScript(dir, "test")
		for _, runner := range []string{"jest", "mocha", "ava", "babel"} {
			settings := outline.Parse(file, content).Get(runner)
			c.namedIn(file, settings)
			if settings != nil && !settings.Nested { // Jest also takes the path of a file.
				c.runnerConfig(c.module(path.Join(dir, settings.Value)), file+" names it as the runner's configuration")
			}
		}
	case strings.HasPrefix(name, "tsconfig") && path.Ext(name) == ".json":
		for _, base := range imports.Literals([]byte(extendsOf(file, c.read(file)))) {
			if target := c.module(path.Join(dir, base)); !mixed.IsManifest(target) {
				c.load(target, file)
			}
		}
	case runnerName.MatchString(name):
		if layout.Of(file).Role == layout.Config {
			c.vitest = c.vitest || strings.HasPrefix(name, "vite")
			c.runnerFile(file)
		}
	case slices.Contains([]string{"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "setup.cfg", "pyproject.toml"}, name):
		c.pytestFile(file, c.read(file))
	case strings.HasPrefix(name, "build.gradle"):
		for _, match := range gradleApply.FindAllSubmatch(c.read(file), -1) {
			c.load(c.locate(dir, dir, "$/"+string(match[1])), file)
		}
	case name == "Cargo.toml":
		for _, table := range outline.Parse(file, c.read(file)).Items() {
			if target := path.Join(dir, table.Get("path").Meaning()); table.Name[0] == "test" && c.has(target) && !strings.Contains("/"+target, "/src/lib.rs") && path.Base(target) != "main.rs" {
				c.files[target] = layout.Guess{Role: layout.Test, Reason: "a test target of " + file}
			}
		}
	}
}

// extendsOf returns the source of a tsconfig.json's "extends", which is a path or a list of them.
func extendsOf(file string, content []byte) string {
	if entry := outline.Parse(file, content).Get("extends"); entry != nil {
		return string(content[entry.Start:entry.End])
	}
	return ""
}

// runnerConfig protects a runner's configuration that has an unusual name.
func (c *callGraph) runnerConfig(file, reason string) {
	if !c.knows(file) && file != "" && !mixed.IsManifest(file) {
		c.files[file] = layout.Guess{Role: layout.Config, Reason: reason}
		c.runnerFile(file)
	}
}

func (c *callGraph) runnerFile(file string) {
	content := c.read(file)
	if path.Base(file) == "mocha.opts" {
		c.options(path.Dir(path.Dir(file)), strings.Fields("mocha "+string(content)))
	}
	parsed := syntax.Parse(file, content)
	if parsed == nil {
		c.namedIn(file, outline.Parse(file, content))
		return
	}
	for _, pair := range parsed.Root.Find("pair") {
		if key := strings.Trim(pair.Child("key").Text(), `"'`); loadingKey.MatchString(key) {
			for _, name := range imports.Literals([]byte(pair.Child("value").Text())) {
				c.loadNamed(file, key, name)
			}
		}
	}
	if !c.knows(file) {
		c.files[file] = layout.Of(file)
	}
	c.loadedBy(file)
}

func (c *callGraph) namedIn(file string, settings *outline.Entry) {
	settings.Leaves(func(names []string, leaf *outline.Entry) {
		if i := slices.IndexFunc(names, loadingKey.MatchString); i >= 0 {
			for _, name := range strings.Fields(strings.NewReplacer("[", " ", "]", " ", ",", " ", `"`, " ", "'", " ").Replace(leaf.Value)) {
				c.loadNamed(file, names[i], name)
			}
		}
	})
}

func (c *callGraph) loadNamed(config, key, name string) {
	// A mapping also serves to give the product's own modules short names.
	if key != "moduleNameMapper" || helperName.MatchString(name) || strings.Contains(name, "Mock") {
		c.load(c.module(path.Join(path.Dir(config), strings.TrimPrefix(name, "<rootDir>"))), config)
	}
}

// load protects a file that a runner loads, unless the product imports it too.
func (c *callGraph) load(file, by string) {
	if c.knows(file) || file == "" || mixed.IsManifest(file) {
		return
	}
	// A project that is itself a plugin or a reporter loads the code under test.
	if guess := layout.Of(file); guess.Role == layout.Product && isSource(file) && (c.usedByProduct(file) || c.isSubject(file) || c.isEntry(file)) {
		return
	}
	c.files[file] = layout.Guess{Role: layout.Config, Reason: "the runner loads it, as " + by + " says"}
	c.loadedBy(file)
}

func (c *callGraph) pytestFile(file string, content []byte) {
	var plugins []string
	for _, match := range pytestPlugins.FindAllSubmatch(content, -1) {
		plugins = append(plugins, imports.Literals(match[1])...)
	}
	for _, match := range pytestOption.FindAllSubmatch(content, -1) {
		plugins = append(plugins, string(match[1]))
	}
	for _, plugin := range plugins {
		// A plugin inside an installed package is that package's product.
		if top, _, dotted := strings.Cut(plugin, "."); !dotted || helperName.MatchString(plugin) || strings.HasPrefix(top, "test") {
			for _, folder := range foldersAbove(file) {
				if module := path.Join(folder, strings.ReplaceAll(plugin, ".", "/")+".py"); c.has(module) && !c.isSubject(module) && !strings.HasPrefix(plugin, "pytest_") {
					c.load(module, file)
				}
			}
		}
	}
	for _, match := range doctestGlob.FindAllSubmatch(content, -1) {
		c.documentGlobs = append(c.documentGlobs, string(match[1]))
	}
}

// options follows a runner's arguments to the files that they make it load.
func (c *callGraph) options(dir string, words []string) {
	if !slices.ContainsFunc(words, func(word string) bool { return layout.IsTestLibrary(word) || word == "--test" || word == "doctest" }) {
		return
	}
	for i, word := range words {
		if slices.Contains(words, "doctest") {
			c.documentGlobs = append(c.documentGlobs, path.Base(word))
		}
		flag, _, _ := strings.Cut(word, "=")
		switch value := valueOf(words[i:], flag); flag {
		case "--config", "-c", "--env-file", "--env-file-if-exists", "--experimental-config-file", "--rcfile":
			c.runnerConfig(c.module(path.Join(dir, value)), "a check names it as the runner's configuration")
		case "--require", "-r", "--import", "--file", "--loader", "--experimental-loader", "--test-reporter", "--test-global-setup", "--setupFiles", "--setupFilesAfterEnv":
			c.load(c.module(path.Join(dir, value)), "the test command")
		}
	}
}

// loadedBy protects what a protected program imports from its own folder of tools.
func (c *callGraph) loadedBy(file string) {
	if language := syntax.LanguageOf(file); language != syntax.JS && language != syntax.Python {
		return
	}
	for _, written := range imports.Of(file, c.read(file)) {
		target := imports.Resolve(file, written)
		if !target.Exact {
			target.Path = path.Join(path.Dir(file), target.Path)
		}
		loaded := c.module(target.Path)
		if !c.knows(loaded) && loaded != "" && (toolFolder.MatchString(loaded) || configName.MatchString(loaded)) && !c.usedOutside(loaded) {
			c.files[loaded] = layout.Guess{Role: c.files[file].Role, Reason: "loaded by " + file}
			c.loadedBy(loaded)
		}
	}
}

var configName = lazyregexp.New(`(?i)jest|vitest|mocha|babel|test|setup|scenario|assert|harness|\.(config|shared|base)\.`)

// usedOutside reports whether product code that no check runs imports a file.
func (c *callGraph) usedOutside(file string) bool {
	return slices.ContainsFunc(c.importersOf(file), func(importer string) bool {
		return !c.knows(importer) && layout.Of(importer).Role == layout.Product && !toolFolder.MatchString(importer)
	})
}

// module finds the file of a module that is named without its extension.
func (c *callGraph) module(name string) string {
	for _, ending := range []string{"", ".js", ".ts", ".cjs", ".mjs", ".jsx", ".tsx", ".json", ".py", "/index.js", "/index.ts", "/__init__.py"} {
		if c.has(name + ending) {
			return name + ending
		}
	}
	return ""
}
