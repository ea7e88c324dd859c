package suite

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maven is a site with its reactor and its command.
type maven struct {
	javaSuite
	javaCommand
	reactor map[string]*mavenModule
}

// mavenModule is what a pom, with those above it, says about tests.
type mavenModule struct {
	artifact string
	// optional is true for a module that only a profile adds.
	optional           bool
	includes, excludes []string
	// skipped is true when its tests are turned off.
	skipped bool
	// byGroup is true when only tagged tests run, and notByGroup when some tagged tests do not.
	byGroup, notByGroup bool
	// customised is true when it chooses its tests in any way other than by their names' defaults.
	customised bool
}

func newMaven(site Site) *maven {
	m := &maven{javaCommand: newJavaCommand(site, "mvnw", "mvn"), reactor: map[string]*mavenModule{}}
	m.javaSuite = javaSuite{site, m}
	top := site.Dir
	for _, file := range valuesAfter(m.args, "-f", "--file") {
		top = strings.TrimSuffix(strings.TrimSuffix(site.in(file), "pom.xml"), "/")
	}
	m.readPom(path.Clean(top), mavenModule{})
	return m
}

func (m *maven) readPom(dir string, module mavenModule) {
	if m.reactor[dir] != nil || !m.has(path.Join(dir, "pom.xml")) {
		return
	}
	m.reactor[dir] = &module
	children := map[string]bool{}
	var scanner xmlScanner // encoding/xml refuses the other character sets and the HTML entities that Maven takes.
	var text, plugin string
	scanner.start = func(string, map[string]string) { text = "" }
	scanner.text = func(more string) { text = strings.TrimSpace(text + more) }
	scanner.end = func(name string) {
		at := strings.Join(append(slices.Clip(scanner.open), name), "/")
		inProfile := strings.HasPrefix(at, "project/profiles/")
		switch {
		case at == "project/artifactId":
			module.artifact = text
		case strings.HasSuffix(at, "/modules/module") && !strings.Contains(at, "/plugin/"):
			child := path.Join(dir, strings.TrimSuffix(text, "pom.xml"))
			children[child] = children[child] || !inProfile
		case strings.HasSuffix(at, "/plugin/artifactId"):
			plugin = text
		case name == "plugin":
			plugin = ""
		case strings.HasSuffix(at, "/properties/"+name) && name != "skip" || plugin == "maven-surefire-plugin":
			module.configure(name, text, inProfile || strings.Contains(at, "/execution/"))
		}
	}
	_ = scanner.scan(bytes.NewReader(m.read(path.Join(dir, "pom.xml")))) // Maven itself reports a broken pom.
	for child, always := range children {
		inherited := module
		inherited.optional = module.optional || !always
		m.readPom(child, inherited)
	}
}

// configure applies one setting of Surefire. One that holds only sometimes just makes the outcome unsure.
func (m *mavenModule) configure(name, value string, sometimes bool) {
	switch name {
	case "skip", "skipTests", "maven.test.skip":
		m.customised = m.customised || value != "false"
		m.skipped = sometimes && m.skipped || !sometimes && value == "true"
	case "include", "exclude", "groups", "excludedGroups", "test", "suiteXmlFile", "includesFile", "excludesFile", "disableXmlReport":
		m.customised = true
	}
	switch {
	case sometimes || value == "":
	case name == "include":
		m.includes = append(slices.Clip(m.includes), strings.Split(value, ",")...)
	case name == "exclude":
		m.excludes = append(slices.Clip(m.excludes), strings.Split(value, ",")...)
	case name == "groups":
		m.byGroup = true
	case name == "excludedGroups":
		m.notByGroup = true
	}
}

func (m *maven) buildFile(module string) string { return path.Join(module, "pom.xml") }

func (m *maven) relative(module string) string {
	relative, _ := filepath.Rel(m.Dir, module)
	return filepath.ToSlash(relative)
}

func (m *maven) moduleOf(file string) (string, bool) {
	dir := m.nearest("pom.xml", file)
	return dir, m.reactor[dir] != nil
}

// property returns the value that the command gives a property.
func (m *maven) property(name string) string {
	for _, arg := range slices.Backward(m.args) {
		if value, ok := strings.CutPrefix(arg, "-D"+name+"="); ok {
			return value
		}
	}
	return ""
}

// chosen reports whether the command is sure to build a module.
func (m *maven) chosen(dir string) bool {
	module, picked, picks := m.reactor[dir], false, false
	for _, project := range strings.FieldsFunc(strings.Join(valuesAfter(m.args, "-pl", "--projects"), ","), func(r rune) bool { return r == ',' }) {
		name := strings.TrimLeft(project, "!-")
		matches := m.in(name) == dir || strings.HasSuffix(name, ":"+module.artifact)
		if matches && name != project {
			return false
		}
		picked, picks = picked || matches, picks || name == project
	}
	return picked || !picks && !module.optional
}

var surefireDefaults = []string{"Test*", "*Test", "*Tests", "*TestCase"}

func (m *maven) collects(file string, test javaTest) bool {
	dir, _ := m.moduleOf(file)
	module := m.reactor[dir]
	if module.skipped || !m.chosen(dir) || test.static || module.byGroup || m.property("groups") != "" ||
		test.tagged && (module.notByGroup || m.property("excludedGroups") != "") {
		return false
	}
	includes, excludes := module.includes, module.excludes
	if own := m.property("test"); own != "" {
		includes, excludes = nil, nil
		for pattern := range strings.SplitSeq(own, ",") {
			if negated, ok := strings.CutPrefix(pattern, "!"); ok {
				excludes = append(excludes, negated)
			} else {
				includes = append(includes, pattern)
			}
		}
	}
	if includes == nil {
		includes = surefireDefaults
	}
	matches := func(pattern string) bool { return surefireMatches(pattern, test) }
	return slices.ContainsFunc(includes, matches) && !slices.ContainsFunc(excludes, matches)
}

func surefireMatches(pattern string, test javaTest) bool {
	class, methods, _ := strings.Cut(strings.TrimSpace(pattern), "#")
	for _, extension := range []string{".java", ".class", ".*"} {
		class = strings.TrimSuffix(class, extension)
	}
	outer, _, _ := strings.Cut(test.class, "$")
	inClass, _ := doublestar.Match("**/"+strings.ReplaceAll(class, ".", "/"), strings.ReplaceAll(outer, ".", "/"))
	return (inClass || class == "") && (methods == "" || slices.ContainsFunc(strings.Split(methods, "+"), func(method string) bool {
		match, _ := path.Match(method, test.method)
		return match
	}))
}
