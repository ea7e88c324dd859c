package result

import "testing"

// With no wanted case, as after the tests of a proposal were accepted, a change can only be harmless or not.
func TestDecideWithNothingWanted(t *testing.T) {
	for _, c := range []struct {
		final  string
		want   Outcome
		reason string
	}{
		{"a:passed", OutcomePassed, "nothing broke; no fix shown"},
		{"a:failed", OutcomeFailed, "0 fixed; 1 broke (a)"},
		{"a:passed incomplete", OutcomeFailed, "0 fixed; " + unfinishedClause(gateOf("incomplete"))},
	} {
		if got := Decide(evidenceOf("a:passed", c.final)); got.Outcome != c.want || got.Reason != c.reason {
			t.Errorf("%s: %s (%s), want %s (%s)", c.final, got.Outcome, got.Reason, c.want, c.reason)
		}
	}
}
