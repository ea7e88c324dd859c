package mixed

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/guard/internal/layout"
	"truegreen/loop/guard/internal/outline"
)

// A Maven plugin or a line of Gradle can do anything to a test run, so these
// rules name what is product, and protect the rest.

var (
	testProperty    = lazyregexp.New(`(?i)test|surefire|failsafe|junit|argLine|jvmargs|systemProp|^(excluded)?groups$|^skip|\.skip$|Engines$|^(in|ex)cludes`)
	productProperty = lazyregexp.New(`(?i)version|^(group|name|description|pom_.*)$`)
	pomFacts        = strings.Fields(`modelVersion groupId artifactId version name description url inceptionYear organization licenses
		developers contributors mailingLists scm issueManagement ciManagement distributionManagement prerequisites reporting`)
	pomContainers   = strings.Fields("dependencies dependencyManagement properties parent build plugins pluginManagement")
	packagingPlugin = lazyregexp.New(`^(maven-(compiler|jar|war|javadoc|source|gpg|release|deploy|install|site|shade|assembly|bundle|checkstyle|pmd|enforcer)-plugin|` +
		`(nexus-staging|central-publishing|spotless|spotbugs|japicmp|moditect|spring-boot)-maven-plugin)$`)
	touchesTests = lazyregexp.New(`(?i)test|skip|phase=none|processor|Xplugin`)
)

func pomRule(file File) rule {
	var used string // The test side's text, to see which properties it refers to.
	var rule rule = func(names []string, entry *outline.Entry) side {
		name := names[len(names)-1]
		switch {
		case len(names) == 3 && names[1] == "properties":
			return testIf(testProperty.MatchString(name) || layout.IsTestLibrary(name) || strings.Contains(used, "${"+name+"}"))
		case len(names) == 1, slices.Contains(pomContainers, name) && entry.Nested:
			return both
		case name == "dependency":
			return testIf(entry.Get("scope").Meaning() == "test" || entry.Get("systemPath") != nil || layout.IsTestLibrary(entry.Get("groupId").Meaning()+":"+entry.Get("artifactId").Meaning()))
		case name == "plugin":
			return testIf(!packagingPlugin.MatchString(entry.Get("artifactId").Meaning()) || touchesTests.MatchString(entry.Meaning()))
		case len(names) == 3 && names[1] == "parent":
			return testIf(name != "version")
		}
		return testIf(!slices.Contains(pomFacts, name) && name != "finalName" && name != "resources")
	}
	var text strings.Builder
	for _, source := range [][]byte{file.Old, file.New} {
		for _, setting := range rule.settings(outline.Parse(file.Path, source)) {
			text.WriteString(setting.Value)
		}
	}
	used = text.String()
	return rule
}

var (
	gradleFacts = strings.Fields(`version group description sourceCompatibility targetCompatibility archivesBaseName mainClassName
		application jar javadoc publishing signing java base`)
	gradleRuntime = strings.Fields("implementation api runtimeOnly compileOnly compileOnlyApi compile runtime")
	plainValue    = lazyregexp.New(`^("[^"$]*"|[\w.]+)$`)
	gradleReaches = lazyregexp.New(`(?i)\btest|[a-z]Test|tasks|gradle\b|project\.|sourceSets|\bapply\b|evaluate|System\.|exec\b|\bfiles?\b|fileTree|\bcheck\b|dependsOn|enabled|onlyIf|actions|\\`)
)

// propertiesRule distrusts a value of several lines, since an indented line is a property of its own.
func propertiesRule(names []string, entry *outline.Entry) side {
	return testIf(testProperty.MatchString(names[0]) || !productProperty.MatchString(names[0]) || entry.Nested || strings.Contains(entry.Value, "\n"))
}

func gradleRule(names []string, entry *outline.Entry) side {
	switch {
	case names[0] == "dependencies" && len(names) == 1:
		return both
	case names[0] == "dependencies":
		kind, _, _ := strings.Cut(names[1], " ")
		text := names[1] + " " + entry.Meaning()
		return testIf(!slices.Contains(gradleRuntime, kind) || gradleReaches.MatchString(text) ||
			slices.ContainsFunc(strings.Split(text, `"`), layout.IsTestLibrary))
	case slices.Contains(gradleFacts, names[0]) && !entry.Nested:
		return testIf(!plainValue.MatchString(entry.Value))
	}
	return testIf(!slices.Contains(gradleFacts, names[0]) || gradleReaches.MatchString(entry.Meaning()))
}
