package layers

import (
	"fmt"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/config"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

const monorepo = `
-- api/go.mod --
module api
-- api/a_test.go --
package api
-- tools/go.mod --
module tools
-- tools/t_test.go --
package tools
-- web/package.json --
{ "scripts": { "test": "node --test" } }
-- web/a.test.js --
-- README.md --
`

func resolve(t *testing.T, settings string) ([]Layer, Checkout) {
	dir := testenv.Folder(t, monorepo)
	files, err := repo.Project{Root: dir}.Files(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := config.Parse([]byte(settings))
	if err != nil {
		t.Fatal(err)
	}
	in := Checkout{Root: dir, Origin: dir, Files: files}
	return Resolve(parsed, in), in
}

func describe(layers []Layer) string {
	var words []string
	for _, layer := range layers {
		for _, check := range layer.Checks {
			words = append(words, fmt.Sprintf("%s: %s", layer.Name, check.Name))
		}
	}
	return strings.Join(words, "; ")
}

func TestResolve(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`: "go: go in api; go: go in tools; js: node in web",
		`{"layers": [{"name": "ci", "checks": [{"suite": "go", "dir": "api"}, {"run": "make"}, {"run": "make"}]}]}`: "ci: go in api; ci: make; ci: make #2",
	} {
		if layers, _ := resolve(t, settings); describe(layers) != want {
			t.Errorf("%s: got %s, want %s", settings, describe(layers), want)
		}
	}
}

func TestAMissingStackIsAProblemAndNoEmptyLayer(t *testing.T) {
	layers, _ := resolve(t, `{"layers": [{"name": "ci", "checks": [{"suite": "rust"}]}]}`)
	if check := layers[0].Checks[0]; check.Runner != nil || !strings.Contains(check.Problem, "no rust suite") {
		t.Errorf("got %+v", check)
	}
}

func TestOneSuiteRunTwiceGivesDistinctIDs(t *testing.T) {
	layers, _ := resolve(t, `{"layers": [{"name": "ci", "checks": [{"suite": "js"}, {"suite": "js", "name": "utc", "env": {"TZ": "UTC"}}]}]}`)
	first, second := layers[0].Checks[0], layers[0].Checks[1]
	plain, tagged := first.Adopt([]result.Case{{ID: "a"}}), second.Adopt([]result.Case{{ID: "a"}})
	if plain[0].ID != "a" || tagged[0].ID == "a" || second.Own(tagged)[0].ID != "a" || len(first.Own(tagged)) > 0 {
		t.Errorf("got %+v and %+v", plain, tagged)
	}
}

func TestASuiteCoversAFileBeforeAPlainCommandDoes(t *testing.T) {
	layers, in := resolve(t, `{"layers": [{"name": "lint", "checks": [{"run": "make"}]}, {"name": "web", "checks": [{"suite": "js"}]}]}`)
	for file, want := range map[string]string{"web/a.test.js": "web", "README.md": "lint"} {
		if layer, _ := Covering(layers, in, file); layer.Name != want {
			t.Errorf("%s is covered by %q, want %s", file, layer.Name, want)
		}
	}
}

func TestUnionRunsOnceOnlyWhatReadsTheSameReports(t *testing.T) {
	check := func(report string) string { return `{"suite": "junit", "run": "make", "report": "` + report + `"}` }
	layers, _ := resolve(t, `{"layers": [{"name": "a", "checks": [`+check("a.xml")+`]}, {"name": "b", "checks": [`+check("a.xml")+`, `+check("b.xml")+`]}]}`)
	checks := Union(layers[0].Checks, layers[1].Checks).Checks
	if len(checks) != 2 || checks[0].Report != "a.xml" || checks[1].Report != "b.xml" {
		t.Errorf("got %+v, want one check for each report", checks)
	}
}
