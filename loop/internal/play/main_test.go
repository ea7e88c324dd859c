package play

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/config"
	"truegreen/loop/result"
	"truegreen/scenarios/jsondoc"
)

func TestMain(m *testing.M) {
	server := httptest.NewServer(http.HandlerFunc(serveScriptedModels))
	for _, name := range []string{"OPENAI_API_KEY", "NEURAL_JUNKIE_API_KEY", "NEURAL_JUNKIE_HUB_TOKEN"} {
		_ = os.Unsetenv(name)
	}
	_ = os.Setenv("OLLAMA_HOST", server.URL)
	code := m.Run()
	server.Close()
	os.Exit(testenv.WithoutLeaks(code))
}

// Steps that many scenarios have.
const (
	hi     = `{"action": "send", "content": "hi"}`
	wait   = `{"action": "wait_reply"}`
	missed = `{"action": «"wait_reply"»}`
	turn1  = hi + "," + wait
)

func send(content string) string {
	return `{"action": "send", "content": ` + jsondoc.Quote(content) + `}`
}

func lastReply(pattern string) string {
	return `{"action": "assert_messages", "last_reply_only": true, "any_match": [` + jsondoc.Quote(pattern) + `]}`
}

func steps(each ...string) string { return `"steps": [` + strings.Join(each, ", ") + `]` }

// trial is a scenario, what it is played against, and how it should end.
type trial struct {
	// target and judge are as in truegreen.json.
	target, judge string
	// scenario holds its keys but for the name, with «marks» where it should stop.
	scenario string
	// files is a txtar archive of the project.
	files string
	env   []string
	// want is Passed if empty, and says is part of the reason.
	want result.Status
	says string
}

const scenarioFile = "scenarios/it's $(x).json"

func (c trial) stage(t *testing.T) (stage Stage, marked string) {
	t.Helper()
	settings, err := config.Parse(fmt.Appendf(nil, `{"targets": {"t": %s}, "judge": %s}`, c.target, cmp.Or(c.judge, `{"ollama": {"model": "absent"}}`)))
	if err != nil {
		t.Fatal(err)
	}
	root := testenv.Folder(t, c.files)
	marked = `{"name": "n", ` + strings.ReplaceAll(c.scenario, "\n", " ") + `}`
	testenv.Write(t, root, scenarioFile, strings.NewReplacer("«", "", "»", "").Replace(marked))
	stage = Stage{Root: root, Dir: root, Env: c.env, Target: settings.Targets["t"]}
	if c.judge != "" {
		stage.Judge = settings.Judge.Ollama
	}
	return stage, marked
}

func (c trial) play(t *testing.T) Take {
	t.Helper()
	stage, marked := c.stage(t)
	return c.check(t, Play(t.Context(), stage, scenarioFile), marked)
}

func (c trial) check(t *testing.T, take Take, marked string) Take {
	t.Helper()
	if want := cmp.Or(c.want, result.Passed); take.Status != want || !strings.Contains(take.Reason, c.says) {
		t.Fatalf("want %s with %q, and got:\n%.3000s", want, c.says, take.Transcript)
	}
	if start, end := strings.Index(marked, "«"), strings.Index(marked, "»"); start >= 0 {
		if want := (result.Span{Column: start + 1, EndLine: 1, EndColumn: end - len("«") + 1}); take.Line != 1 || take.Span != want {
			t.Errorf("it stopped at %+v, and should have at %+v of %s", take.Span, want, marked)
		}
	}
	return take
}

// playAll plays the trials at once, since they mostly wait.
func playAll(t *testing.T, trials map[string]trial) {
	t.Parallel()
	done := make(chan bool)
	for name, c := range trials {
		go func() { done <- t.Run(name, func(t *testing.T) { c.play(t) }) }()
	}
	for range trials {
		<-done
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}
