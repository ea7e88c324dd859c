package lsp_test

import (
	"os"
	"strings"
	"testing"

	"truegreen/lsp/lsptest"
)

func TestGateFromLensesAndActions(t *testing.T) {
	t.Parallel()
	editor := open(t, shop(t, ""), "price_test.go", "price.go")
	editor.Click("price_test.go", 11, "Gate test")
	editor.ExpectMessage("Passed: 1 passed")
	editor.ExpectLenses("price_test.go", 11, "✓ passed · Gate again")
	editor.ExpectLenses("price_test.go", 1, "go: 1 passed (gated in part) | Gate file | Gate layer go")

	editor.Choose("price.go", 1, "Gate this file")
	editor.ExpectMessage("Failed: 1 failed, 2 passed")
	editor.Expect("price_test.go", failure)
	editor.ExpectLenses("price_test.go", 5, "✗ failed · Gate again | Fix test")

	editor.Type("price.go", "> 50", ">= 50")
	editor.Save("price.go")
	id := editor.Execute("truegreen.gate")
	editor.ExpectMessage("Passed: 3 passed")
	editor.Expect("price_test.go")
	editor.Click("price.go", 1, "✓ go: 3 passed")
	if shown := editor.Idle().Documents; len(shown) != 1 || !strings.Contains(string(must(os.ReadFile(shown[0]))), id) {
		t.Errorf("shown %q, want the report of run %s", shown, id)
	}
}

func TestUnsavedBuffersGetAPrompt(t *testing.T) {
	t.Parallel()
	editor := open(t, shop(t, ""), "price.go")
	editor.Type("price.go", "> 50", ">= 50")
	for _, answer := range []string{"", "Cancel"} {
		editor.WillAnswer(answer)
		if id := editor.Execute("truegreen.gate", editor.URI("price.go")); id != "" {
			t.Errorf("the answer %q started run %s", answer, id)
		}
	}
	if question := editor.Idle().Questions[0].Message; !strings.Contains(question, "unsaved changes in price.go") {
		t.Errorf("the question was %q", question)
	}

	editor.WillAnswer("Run on the saved files", "Save and run")
	editor.Execute("truegreen.gate")
	editor.ExpectMessage("Failed")
	editor.Expect("price_test.go", staleFailure)
	editor.Execute("truegreen.gate")
	editor.ExpectMessage("Passed")
	editor.ExpectLenses("price.go", 1, "✓ go: 3 passed | Gate file | Gate layer go | Grow tests for this file")
}

func TestGateAsksWhichLayerAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	editor := open(t, shop(t, `-- truegreen.json --
{"layers": [{"name": "quick", "checks": [{"run": "true"}]},
  {"name": "endless", "checks": [{"run": "sleep 600"}]},
  {"name": "absent", "checks": [{"run": "no-such-linter"}]}]}
`), "truegreen.json")
	editor.WillAnswer("endless")
	editor.Execute("truegreen.gate", editor.URI("truegreen.json"))
	editor.Click("truegreen.json", 2, "Cancel gate endless")
	editor.ExpectMessage("Cancelled")
	editor.Expect("truegreen.json")

	editor.Click("truegreen.json", 3, "Gate layer absent")
	editor.ExpectMessage("Could not run")
	editor.Expect("truegreen.json", "3 error could-not-run")
	editor.Execute("truegreen.gate", map[string]string{"layer": "--help"})
	editor.ExpectMessage(`"--help"`)
}

// The end of a run reaches the server by two ways, either of which may come first.
func TestProgressEndsOnceForEveryRun(t *testing.T) {
	t.Parallel()
	editor := open(t, shop(t, "-- truegreen.json --\n"+`{"layers": [{"name": "ci", "checks": [{"run": "sleep 0.1"}, {"run": "true"}]}]}`))
	for range 12 {
		editor.Execute("truegreen.gate")
		editor.ExpectMessage("Passed")
	}
	editor.Await("an end to each progress", func(seen lsptest.Seen) bool {
		kinds := map[string]int{}
		for _, report := range seen.Progress {
			kinds[report.Value.Kind]++
		}
		return kinds["begin"] == kinds["end"]
	})
}
