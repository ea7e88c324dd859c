package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"truegreen/internal/testenv"
	"truegreen/scenarios/jsondoc"
	"truegreen/scenarios/jsondoc/jsondoctest"
)

// cases returns marked configurations. The first is valid, and has every key.
func cases(t testing.TB) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/diagnostics.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestDiagnostics(t *testing.T) {
	for _, file := range cases(t) {
		t.Run(file.Name, func(t *testing.T) { jsondoctest.Expect(t, string(file.Data), Validate) })
	}
}

func TestSchemaAgreesWithValidation(t *testing.T) {
	jsondoctest.ExpectAgreement(t, jsondoctest.Compile(t, Schema()), jsondoc.Parse(cases(t)[0].Data).Root.Value(), Validate)
}

func TestValidateFile(t *testing.T) {
	// The project lies below a folder named scenarios, and its configuration has an error. Neither may matter.
	root := filepath.Join(testenv.Folder(t, `-- scenarios/shop/truegreen.json --
	{
		"layers": [{"name": "a", "checks": [{"scenarios": "./e2e/**"}, {"scenarios": "scenarios/**/picked.json"}]}],
		"vocabulary": {"actions": ["open_till"]},
		"colour": true
	}`), "scenarios", "shop")
	const valid, data = `{"name": "a", "steps": [{"action": "open_till"}]}`, `{"name": "prices"}`
	for _, test := range []struct{ file, text, want string }{
		{"truegreen.json", `{"agent": 1}`, "wrong-type"},
		{"web/truegreen.json", `{}`, ""},
		{"scenarios/chat/a.json", valid, ""},
		{"scenarios/chat/a.json", data, "missing-key"},
		{"e2e/a.json", data, "missing-key"},
		{"scenarios/routing/picked.json", data, "missing-key"},
		{"scenarios/prices/a.json", data, "neither"},
		{"scenarios/fixtures/picked.json", valid, "neither"},
		{"scenarios/fixtures/shop/truegreen.json", `{`, "neither"},
		{"e2e/package.json", valid, "neither"},
		{"e2e/README.md", valid, "neither"},
		{"web/a.json", valid, "neither"},
	} {
		for _, file := range []string{test.file, filepath.Join(root, test.file)} {
			diagnostics, known := ValidateFile(root, file, []byte(test.text))
			var got []string
			for _, d := range diagnostics {
				got = append(got, d.Code)
			}
			if !known {
				got = append(got, "neither")
			}
			if strings.Join(got, " ") != test.want {
				t.Errorf("%s: got %v, want %q", file, got, test.want)
			}
		}
	}
}

func TestValidateFileInAnEditorOpenedOnTheScenarios(t *testing.T) {
	project := testenv.Folder(t, "-- scenarios/chat/a.json --\n-- scenarios/fixtures/a.json --\n")
	for root, want := range map[string]bool{"scenarios": true, "scenarios/chat": true, "scenarios/fixtures": false} {
		file := filepath.Join(project, root, "a.json")
		if _, got := ValidateFile(filepath.Join(project, root), file, []byte(`{"steps": []}`)); got != want {
			t.Errorf("%s: got %v", root, got)
		}
	}
}

func TestConfigIsScenario(t *testing.T) {
	config := Config{Layers: []Layer{{Checks: []Check{{Run: "true"}, {Scenarios: "**/talk-*.json"}}}}}
	for file, want := range map[string]bool{
		"scenarios/chat/a.json": true, "e2e/talk-1.json": true, "e2e/a.json": false, "scenarios/fixtures/talk-1.json": false,
	} {
		if got := config.IsScenario(file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
