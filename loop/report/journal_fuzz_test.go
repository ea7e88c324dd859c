package report

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"testing"

	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

// FuzzJournal draws whatever a damaged journal reads as. Anything may be lost, but no view may crash, and no outcome be made up.
func FuzzJournal(f *testing.F) {
	f.Add(`"kind":"fix","layers":["go"]`, `{"round":{"number":1,"fate":"kept","criteria":[{}],"score":{}}}`+"\n"+`{"measured":{"gate":{"checks":[{"cases":[{"status":"failed"}]}]}}}`)
	f.Add(`"kind":"grow","layers":[]`, `{"gaps":{"candidates":[{}]}}`+"\n"+`{"round":{"number":-1,"candidate":{},"catches":[{}]}}`+"\n"+`{"turn":9}`)
	f.Add(`"kind":"improve","loop":"a","max_rounds":-1`, `{"progress":{}}`+"\n"+`{"end":{"outcome":"verified"}}`)
	f.Add(`"kind":"gate"`, `{"measured":{}}`)
	top := f.TempDir()
	store, err := journal.Open(repo.Project{Root: top, Top: top, CommonDir: filepath.Join(top, ".git")})
	if dir := filepath.Join(store.RunsDir(), "1"); err != nil || os.MkdirAll(dir, 0o700) != nil {
		f.Fatal("no folder for the run", err)
	}
	f.Fuzz(func(t *testing.T, start, events string) {
		text := `{"start":{` + start + `,"id":"1","checkout":".","root":".","seal":"lost"}}` + "\n" + events + "\n"
		if err := os.WriteFile(filepath.Join(store.RunsDir(), "1", "events.jsonl"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		terminal := NewTerminal(io.Discard)
		live := terminal.Live()
		run, err := store.Follow(t.Context(), "1", live.See)
		if live.Close(); err != nil {
			if start == `"kind":"gate"` { // A sound start always opens.
				t.Fatal(err)
			}
			return
		}
		if run.Outcome != result.OutcomeError {
			t.Errorf("without its end it reads as %q", run.Outcome)
		}
		terminal.Show(run)
		terminal.Summary(run)
		terminal.Runs([]journal.Run{run})
		_, _, _, _, _ = Markdown(run), JUnit(run), SARIF(run, "1"), Annotations(run), StepSummary(run)
		if _, err := json.Marshal(DocumentOf(run)); err != nil {
			t.Error(err)
		}
	})
}
