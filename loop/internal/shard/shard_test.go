package shard

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"truegreen/loop/result"
	"truegreen/loop/suite"
)

func ownersOf(plan Plan, check string, piece suite.Piece, count int) (owners []int) {
	for index := 1; index <= count; index++ {
		if share, has := plan.Share(check, index); has && share.Has(piece) {
			owners = append(owners, index)
		}
	}
	return owners
}

func TestEveryTestHasOneShardWhetherOrNotItWasLocated(t *testing.T) {
	pieces := rapid.Custom(func(t *rapid.T) suite.Piece {
		return suite.Piece{Unit: rapid.StringMatching(`[a-d]`).Draw(t, "unit"), Test: rapid.StringMatching(`[w-z]?`).Draw(t, "test")}
	})
	divisions := rapid.Custom(func(t *rapid.T) suite.Division {
		return suite.Division{Tests: rapid.MapOf(pieces, rapid.IntRange(1, 9)).Draw(t, "tests"), Obstacle: rapid.SampledFrom([]string{"", "", "wrapped"}).Draw(t, "obstacle")}
	})
	rapid.Check(t, func(t *rapid.T) {
		checks := rapid.MapOf(rapid.StringMatching(`[A-C]`), divisions).Draw(t, "checks")
		timings := rapid.MapOf(rapid.StringMatching(`[A-D]`), rapid.MapOf(rapid.StringMatching(`([a-e](::[v-z])?)?`), rapid.Float64Range(0, 100))).Draw(t, "timings")
		count := rapid.IntRange(1, 8).Draw(t, "count")
		plan := Spread(checks, timings, count)
		if again := Spread(checks, timings, count); again.Digest() != plan.Digest() {
			t.Fatalf("two plans differ: %v and %v", plan, again)
		}
		for check := range checks {
			for _, piece := range []suite.Piece{pieces.Draw(t, "piece"), {Unit: "new"}, {Unit: "a", Test: "computed"}, {}} {
				if owners := ownersOf(plan, check, piece, count); len(owners) != 1 {
					t.Fatalf("%q of %s runs in the shards %v of %v", piece, check, owners, plan)
				}
			}
		}
	})
}

func TestTimingsBalanceTheShards(t *testing.T) {
	tests, seconds := map[suite.Piece]int{}, map[string]float64{}
	for i := range 40 {
		piece := suite.Piece{Unit: fmt.Sprint("unit", min(i/2, 5)), Test: fmt.Sprint("Test", i)}
		tests[piece], seconds[piece.String()] = 1, float64(1+i*i)
	}
	plan := Spread(map[string]suite.Division{"go": {Tests: tests}}, LayerTimings{"go": seconds}, 4)
	filled := make([]float64, 4)
	for piece := range tests {
		filled[ownersOf(plan, "go", piece, 4)[0]-1] += seconds[piece.String()]
	}
	if slices.Max(filled) > 1.05*slices.Min(filled) {
		t.Errorf("the shards take %v seconds", filled)
	}
	if _, divided := plan["go"][suite.Piece{Unit: "unit0", Test: "Test0"}]; divided {
		t.Error("a short unit was divided")
	}
}

const savedTimings = "{\n  \"truegreen_timings\": 1,\n  \"layers\": {\"ci\": {\"go\": {\"café::TestA\": 1.5}}}\n}\n"

func TestTimingsReadAlikeHoweverTheyWereSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(savedTimings)
	for _, saved := range []string{savedTimings, "\ufeff" + strings.ReplaceAll(savedTimings, "\n", "\r\n"), utf16, "// nightly\n" + strings.Replace(savedTimings, "1.5", "1.5,", 1)} {
		if got, err := ParseTimings([]byte(saved)); err != nil || got.Layers["ci"]["go"]["café::TestA"] != 1.5 {
			t.Errorf("%q reads as %v: %v", saved, got, err)
		}
	}
}

func TestBadTimingsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		" \n": "empty", savedTimings + savedTimings: "more follows", `{"truegreen_timings": 2, "new": 1}`: "format 2", `{"a.py::test": 1}`: "a.py::test",
		strings.Replace(savedTimings, "1.5", `"1,5"`, 1): "line 3", strings.Replace(savedTimings, "1.5", "-1", 1): "-1 seconds", savedTimings[:30]: "EOF",
	} {
		if _, err := ParseTimings([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", content, err, want)
		}
	}
}

func TestTimingsCountSubtestsOnceAndShareOutTheRest(t *testing.T) {
	timings, err := ParseTimings(TimingsOf(result.Gate{Checks: []result.Check{{Layer: "ci", Name: "go", Runner: "go", Seconds: 10, Cases: []result.Case{
		{ID: "p::TestA", Unit: "p", Name: "TestA", Seconds: 3}, {ID: "p::TestA/x", Unit: "p", Name: "TestA/x", Parent: "p::TestA", Seconds: 3},
		{ID: "p::TestB", Unit: "p", Name: "TestB"}, {ID: "p::TestB/parallel", Unit: "p", Name: "TestB/parallel", Parent: "p::TestB", Seconds: 5},
	}}}}))
	if want := map[string]float64{"p::TestA": 4, "p::TestB": 6}; err != nil || !reflect.DeepEqual(timings.Layers["ci"]["go"], want) {
		t.Errorf("got %v, %v", timings, err)
	}
}

func shardOf(index int, state result.State, statuses ...result.Status) Result {
	check := result.Check{Name: "go", Runner: "go", State: state}
	for i, status := range statuses {
		check.Cases = append(check.Cases, result.Case{ID: fmt.Sprint("p::Test", i), Unit: "p", Name: fmt.Sprint("Test", i), Status: status, Excerpt: "\xff"})
	}
	return Result{ID: ID{index, 3}, Expected: []Expected{{Name: "go"}}, Checks: []result.Check{check}}
}

func TestAMergeIsGreenOnlyIfEveryShardIs(t *testing.T) {
	states := rapid.SampledFrom([]result.State{result.Completed, result.Completed, result.Completed, result.Incomplete, result.TimedOut, result.CouldNotRun})
	statuses := rapid.SliceOfN(rapid.SampledFrom([]result.Status{result.Passed, result.Passed, result.Flaky, result.Skipped, result.NotRun, result.Failed}), 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		var shards []Result
		green := true
		for _, index := range rapid.Permutation([]int{1, 2, 3}).Draw(t, "order") {
			shards = append(shards, shardOf(index, states.Draw(t, "state"), statuses.Draw(t, "statuses")...))
			green = green && result.Gate{Checks: shards[len(shards)-1].Checks}.Green()
		}
		if gate, err := Merge(shards); err != nil || !gate.Whole || gate.Green() != green {
			t.Fatalf("the merge is %+v, %v; want green: %t", gate, err, green)
		}
	})
}

func TestAMergeRefusesWhatIsNotOneGate(t *testing.T) {
	for want, spoil := range map[string]func(*Result){
		"the layers":          func(r *Result) { r.Layer = "other" },
		"install one version": func(r *Result) { r.Program = "v2" },
		"divided the tests":   func(r *Result) { r.Plan = "other" },
		"one shard found p::Gon": func(r *Result) {
			r.Seen = map[string][]suite.Piece{"go": {{Unit: "p", Test: "Test0"}, {Unit: "p", Test: "Gone"}}}
		},
		`the check "lint"`: func(r *Result) { r.Expected = append(r.Expected, Expected{Name: "lint"}) },
	} {
		shards := []Result{shardOf(1, result.Completed), shardOf(2, result.Completed, result.Passed), shardOf(3, result.Completed)}
		spoil(&shards[0])
		if _, err := Merge(shards); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyABreakdownThatIsRedExcusesAMissingCase(t *testing.T) {
	for _, status := range []result.Status{result.Passed, result.Flaky, result.Skipped, result.Failed} {
		shards := []Result{shardOf(1, result.Completed), shardOf(2, result.Completed, status), shardOf(3, result.Completed)}
		shards[0].Seen = map[string][]suite.Piece{"go": {{Unit: "p", Test: "Gone"}}}
		shards[1].Checks[0].Cases[0].Fault = true
		gate, err := Merge(shards)
		if refused := err != nil; gate.Green() || refused == status.Red() {
			t.Errorf("beside a fault that is %s, the merge is %+v, %v", status, gate, err)
		}
	}
}

func TestAMergeWantsEachShardOnceAndFromOneTree(t *testing.T) {
	one, two, three := shardOf(1, result.Completed, result.Passed), shardOf(2, result.Completed), shardOf(3, result.Completed)
	elsewhere, ofFour := three, three
	elsewhere.Tree, ofFour.ID.Count = "other", 4
	for want, shards := range map[string][]Result{
		"missing: 2/3":       {one, three},
		"1/3 is given twice": {one, one, three},
		"3/3 is given twice": {one, two, three, three},
		"different trees":    {one, two, elsewhere},
		"different numbers":  {one, two, ofFour},
	} {
		if gate, err := Merge(shards); err == nil || !strings.Contains(err.Error(), want) || gate.Green() {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	content, err := shardOf(1, result.Completed, result.Failed).Encode()
	if _, unread := Parse(append([]byte("\ufeff"), content...)); err != nil || unread != nil {
		f.Fatal(err, unread)
	}
	f.Add(content)
	f.Add([]byte(`{"truegreen_shard":1,"shard":{"index":1,"count":1},"expected":[{}],"checks":[{"cases":[{}]}]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		if read, err := Parse(content); err == nil && read.Sum != read.sum() {
			t.Error("a file with the wrong sum was read")
		}
		var unsealed Result
		if json.Unmarshal(content, &unsealed) != nil || !unsealed.ID.valid() {
			return
		}
		sealed, _ := unsealed.Encode()
		read, err := Parse(sealed)
		if err != nil {
			t.Fatalf("%s cannot be read back: %v", sealed, err)
		}
		if _, err := Merge([]Result{read}); err == nil && read.ID.Count > 1 {
			t.Error("one of several shards was merged alone")
		}
	})
}

func FuzzTimings(f *testing.F) {
	f.Add([]byte(savedTimings))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	f.Fuzz(func(t *testing.T, content []byte) {
		timings, _ := ParseTimings(content)
		piece := suite.Piece{Unit: "café", Test: "TestA"}
		plan := Spread(map[string]suite.Division{"go": {Tests: map[suite.Piece]int{piece: 1}}}, timings.Layers["ci"], 3)
		if owners := ownersOf(plan, "go", piece, 3); len(owners) != 1 {
			t.Errorf("the test runs in the shards %v", owners)
		}
	})
}

func FuzzParseID(f *testing.F) {
	for _, seed := range []string{"2/4", "0/4", "5/4", "1/", "1/2/3", "1/99999999999999999999"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if id, err := ParseID(text); err == nil && (id.Index < 1 || id.Index > id.Count || strings.Count(text, "/") != 1) {
			t.Errorf("%q reads as %v", text, id)
		}
	})
}
