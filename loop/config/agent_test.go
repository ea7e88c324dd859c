package config

import (
	"testing"

	"truegreen/scenarios/jsondoc/jsondoctest"
)

func TestAgentDiagnostics(t *testing.T) {
	for _, agent := range []string{
		`{"name": "codex", "model": "o:1", "program": "~/bin/codex", "args": [], "extra_args": ["-c", ""], "env": {"A": ""}, "tools": ["read", "edit"]}`,
		`{"tools": ["edit"]}`,
		`{«error clashing-keys|"model"»: "opus"}`,
		`{"name": "search", «error clashing-keys|"args"»: []}`,
		`{"run": "true", «error clashing-keys|"env"»: {}}`,
		`{"name": "claude", "model": «error bad-name|"--help"», "args": «error wrong-type|"-p"», "extra_args": [«error bad-command|"\u0000"»]}`,
		`{"name": "claude", "tools": [«error unknown-value|"Bash"»]}`,
		`{"name": "claude", "tools": «error nothing-to-run|[]»}`,
	} {
		jsondoctest.Expect(t, `{"agent": `+agent+`}`, Validate)
	}
}
