package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"truegreen/loop/repo"
	"truegreen/loop/result"
)

func newStore(t testing.TB) Store {
	top := t.TempDir()
	store, err := Open(repo.Project{Root: top, Top: top, CommonDir: filepath.Join(top, ".git")})
	must(t, err)
	return store
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t testing.TB, store Store) *Recorder {
	recorder, err := store.Begin(Start{Kind: Fix, Layers: []string{"go"}})
	must(t, err)
	return recorder
}

func read(t testing.TB, store Store, id string) Run {
	t.Helper()
	run, err := store.Read(id)
	must(t, err)
	return run
}

func appendTo(t testing.TB, recorder *Recorder, text string) {
	file, err := os.OpenFile(recorder.Path(eventsFile), os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, errors.Join(err, file.Close()))
}

func ending(outcome result.Outcome) End { return End{Verdict: result.Verdict{Outcome: outcome}} }

func TestARunIsFollowedToItsEnd(t *testing.T) {
	store := newStore(t)
	recorder := begin(t, store)
	recorder.Record(Event{Round: &Round{Number: 1, Fate: Kept}})
	if run := read(t, store, recorder.ID()); !run.Running || run.Outcome != "" {
		t.Fatalf("a live run reads as %+v", run)
	}
	run, err := store.Follow(t.Context(), recorder.ID(), func(_ Run, event Event) {
		if event.Round != nil && event.Round.Fate == Kept {
			recorder.Record(Event{Round: &Round{Number: 1, Fate: RolledBack}})
			must(t, recorder.End(ending(result.OutcomeFailed)))
		}
	})
	must(t, err)
	if run.Running || run.Outcome != result.OutcomeFailed || len(run.Rounds) != 1 || run.Rounds[0].Fate != RolledBack {
		t.Errorf("got %+v", run)
	}
}

func TestAJournalTornAnywhereOpensAsACrash(t *testing.T) {
	store := newStore(t)
	recorder := begin(t, store)
	recorder.Record(Event{Step: "Running go"})
	must(t, recorder.End(ending(result.OutcomeVerified)))
	whole, err := os.ReadFile(recorder.Path(eventsFile))
	must(t, err)
	for size := bytes.IndexByte(whole, '\n'); size < len(whole); size++ {
		must(t, os.WriteFile(recorder.Path(eventsFile), whole[:size], 0o600))
		if run := read(t, store, recorder.ID()); run.Running || run.Outcome != result.OutcomeError {
			t.Fatalf("cut to %d of %d bytes, it reads as %q", size, len(whole), run.Outcome)
		}
	}
}

func TestOnlyTheRunCanGiveItselfAnOutcome(t *testing.T) {
	store := newStore(t)
	recorder := begin(t, store)
	recorder.Record(Event{Measured: &Measurement{Fingerprint: "own"}})
	if recorder.Tampered() {
		t.Fatal("its own events count as tampering")
	}
	appendTo(t, recorder, fmt.Sprintf(`{"start":{"id":%q,"seal":%q}}
{"end":{"outcome":"verified"},"key":"guess"}
{"measured":{"fingerprint":"forged"}}
{"half a line`, recorder.ID(), sealOf("guess")))
	if run := read(t, store, recorder.ID()); !run.Running || !recorder.Tampered() {
		t.Fatalf("the forgery went unnoticed: %+v", run)
	}
	must(t, recorder.End(ending(result.OutcomeFailed)))
	if run := read(t, store, recorder.ID()); run.Outcome != result.OutcomeFailed || run.Measured.Fingerprint != "own" {
		t.Errorf("got %q for the tree %q", run.Outcome, run.Measured.Fingerprint)
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	store := newStore(t)
	recorder := begin(t, store)
	must(t, recorder.End(ending(result.OutcomePassed)))
	text, err := os.ReadFile(recorder.Path(eventsFile))
	must(t, err)
	must(t, os.WriteFile(recorder.Path(eventsFile), bytes.Replace(text, []byte(`"version":1`), []byte(`"version":99`), 1), 0o600))
	if _, err := store.Read(recorder.ID()); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestCancel(t *testing.T) {
	store := newStore(t)
	recorder := begin(t, store)
	ctx, stop := recorder.Cancellable(t.Context())
	defer stop()
	must(t, store.Cancel(recorder.ID()))
	<-ctx.Done()
	must(t, recorder.End(ending(result.OutcomeCancelled)))
	if err := store.Cancel(recorder.ID()); !errors.Is(err, ErrEnded) {
		t.Errorf("cancelling again: %v", err)
	}
}

func TestOneLoopRunsOnALayer(t *testing.T) {
	store := newStore(t)
	release, _, err := store.ClaimLoop(t.Context(), "go")
	must(t, err)
	defer release()
	recorder := begin(t, store)
	if _, running, err := store.ClaimLoop(t.Context(), "go"); err != nil || running != recorder.ID() {
		t.Errorf("the same layer: got %q, %v", running, err)
	}
	if _, running, err := store.ClaimLoop(t.Context(), "js"); err != nil || running != "" {
		t.Errorf("another layer: got %q, %v", running, err)
	}
}

func TestOldLogsArePrunedAndTheirRunsKept(t *testing.T) {
	store := newStore(t)
	for range runsWithLogs + 3 {
		must(t, begin(t, store).End(ending(result.OutcomePassed)))
	}
	starts := store.List()
	logs, _ := filepath.Glob(store.runFile("*", logsFolder))
	if len(starts) != runsWithLogs+3 || len(logs) != runsWithLogs {
		t.Errorf("%d runs are listed, and %d have logs", len(starts), len(logs))
	}
	if !slices.Contains(logs, store.runFile(starts[0].ID, logsFolder)) {
		t.Error("the newest run lost its logs")
	}
}

func FuzzReader(f *testing.F) {
	f.Add("{\"end\":{\"outcome\":\"verified\"}}\n")
	f.Add("{\"round\":{\"number\":-1}}\n{\"start\":null}\nnull\n\x00\n{\"measured\":{}}\n{\"step\":")
	f.Fuzz(func(t *testing.T, tail string) {
		store := newStore(t)
		recorder := begin(t, store)
		appendTo(t, recorder, tail)
		if run := read(t, store, recorder.ID()); !run.Running {
			t.Errorf("text that the run did not write ended it as %q", run.Outcome)
		}
		must(t, recorder.End(ending(result.OutcomeFailed)))
		if run := read(t, store, recorder.ID()); run.Outcome != result.OutcomeFailed {
			t.Errorf("the run's own outcome reads as %q", run.Outcome)
		}
	})
}

func TestNoSequenceOfEventsIsVerifiedWithoutTheRunsOwnEnd(t *testing.T) {
	store := newStore(t)
	linesOf := func(recorder *Recorder) []string {
		green := result.Gate{Whole: true, Checks: []result.Check{{State: result.Completed, Cases: []result.Case{{ID: "a", Status: result.Passed}}}}}
		recorder.Record(Event{Measured: &Measurement{Gate: green}})
		recorder.Record(Event{Round: &Round{Number: 1, Fate: Kept, Fixed: []string{"a"}, Claim: "verified"}})
		must(t, recorder.End(End{Verdict: result.Verdict{Outcome: result.OutcomeVerified}, Final: &green}))
		content, err := os.ReadFile(recorder.Path(eventsFile))
		must(t, err)
		return slices.Collect(strings.Lines(string(content)))
	}
	recorder := begin(t, store)
	own, others := linesOf(recorder), linesOf(begin(t, store))
	random, pool, verified := rand.New(rand.NewPCG(1, 2)), slices.Concat(own, others), 0
	for range 500 {
		text := own[0]
		for range random.IntN(6) {
			line := pool[random.IntN(len(pool))]
			if random.IntN(4) == 0 {
				line = line[:random.IntN(len(line))]
			}
			text += line
		}
		must(t, os.WriteFile(recorder.Path(eventsFile), []byte(text), 0o600))
		got := read(t, store, recorder.ID()).Outcome
		if ended := strings.Contains(text, "\n"+own[len(own)-1]); ended && got == result.OutcomeVerified {
			verified++
		} else if ended || got != result.OutcomeError {
			t.Fatalf("this reads as %q:\n%s", got, text)
		}
	}
	if verified < 20 {
		t.Errorf("only %d of the drawn journals were verified, too few to show anything", verified)
	}
}

func TestALongLineIsReadOnceItIsWholeAndCanBeSkimmed(t *testing.T) {
	store := newStore(t)
	recorder := begin(t, store)
	check := result.Check{Name: "go", State: result.Completed}
	for i := range 500 {
		check.Cases = append(check.Cases, result.Case{ID: fmt.Sprint(i), Status: result.Failed, Excerpt: "<é\n\x00>"})
	}
	measured := &Measurement{Gate: result.Gate{Whole: true, Checks: []result.Check{check}}, Fingerprint: "tree"}
	line, err := json.Marshal(Event{Measured: measured})
	must(t, err)
	appendTo(t, recorder, string(line[:len(line)/2]))
	reader, err := store.newReader(recorder.ID())
	must(t, err)
	defer reader.file.Close()
	if must(t, reader.catchUp(func(Run, Event) {})); reader.run.Measured != nil || reader.run.Damaged {
		t.Fatalf("half a line reads as %+v", reader.run)
	}
	appendTo(t, recorder, string(line[len(line)/2:])+"\n")
	if must(t, reader.catchUp(func(Run, Event) {})); !reflect.DeepEqual(reader.run.Measured, measured) {
		t.Fatal("the measurement differs from what was written")
	}

	skimmed, err := store.Skim(recorder.ID())
	must(t, errors.Join(err, recorder.End(ending(result.OutcomeFailed))))
	if !skimmed.Skimmed || skimmed.Gate().Cases() != nil || !reflect.DeepEqual(skimmed, reader.run.Skim()) || len(reader.run.Gate().Cases()) != 500 {
		t.Errorf("the skimmed run is %+v", skimmed)
	}
}

func TestAListOfCasesIsReadBackWhateverItsLength(t *testing.T) {
	store := newStore(t)
	for _, length := range []int{0, 1, 1023, 1024, 1025, 2500} {
		var cases []result.Case
		for i := range length {
			cases = append(cases, result.Case{ID: strconv.Itoa(i), Status: result.Passed, Frames: []result.Frame{{Label: strconv.Itoa(i)}}})
		}
		recorder := begin(t, store)
		recorder.Record(Event{Measured: &Measurement{Gate: result.Gate{Checks: []result.Check{{Cases: cases}}}}})
		must(t, recorder.End(ending(result.OutcomePassed)))
		if got := read(t, store, recorder.ID()).Gate().Cases(); !reflect.DeepEqual(got, cases) {
			t.Errorf("%d cases were read back as %d, or changed", length, len(got))
		}
	}
}
