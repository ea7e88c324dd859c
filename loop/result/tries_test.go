package result

import "testing"

func TestRepeatedShowsTheGravestRunOfEachCase(t *testing.T) {
	for _, c := range []struct {
		first, second Status
		passRate      float64
		want          Status
		tries         Tries
	}{
		{Passed, Passed, 1, Passed, Tries{2, 2, true}},
		{Passed, Failed, 1, Failed, Tries{2, 1, true}},
		{Failed, Passed, .5, Flaky, Tries{2, 1, false}},
		{Failed, Failed, .5, Failed, Tries{2, 0, false}},
		{Skipped, Skipped, 1, Skipped, Tries{}},
		{Passed, NotRun, .5, NotRun, Tries{1, 1, true}},
		// A runner that retries by itself reports a flake within one run.
		{Flaky, Flaky, 1, Flaky, Tries{4, 2, false}},
		{Flaky, Passed, 1, Flaky, Tries{3, 2, false}},
		{Passed, Flaky, 1, Flaky, Tries{3, 2, true}},
		{Flaky, Failed, 1, Failed, Tries{3, 1, false}},
	} {
		runs := []Check{gateOf("a:" + string(c.first)).Checks[0], gateOf("a:" + string(c.second)).Checks[0]}
		got := Repeated(runs, c.passRate).Cases
		if len(got) != 1 || got[0].ID != "a" || got[0].Status != c.want || got[0].Tries != c.tries {
			t.Errorf("%s, then %s: got %+v, want a %s after %+v", c.first, c.second, got, c.want, c.tries)
		}
	}
}
