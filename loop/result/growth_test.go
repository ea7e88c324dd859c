package result

import (
	"fmt"
	"strings"
	"testing"
)

func TestDecideGrowth(t *testing.T) {
	gate := func(whole bool, status Status) *Gate {
		return &Gate{Whole: whole, Checks: []Check{{State: Completed, Cases: []Case{{ID: "a", Status: status}}}}}
	}
	caught := []Catch{{Name: "a", Fault: "a fault"}}
	for name, c := range map[string]struct {
		growth Growth
		want   Outcome
	}{
		"a catch":                    {Growth{Rounds: 1, Catches: caught, Final: gate(true, Passed)}, OutcomeVerified},
		"beside a refused weakening": {Growth{Rounds: 2, Catches: caught, Final: gate(true, Passed), Findings: []Finding{{SetAside: true}}}, OutcomeVerified},
		"beside a finding":           {Growth{Rounds: 1, Catches: caught, Final: gate(true, Passed), Findings: []Finding{{}}}, OutcomeReview},
		"and then a failing test":    {Growth{Rounds: 2, Catches: caught, Final: gate(true, Passed), Failing: []Case{{Name: "b"}}}, OutcomeReview},
		"with no gate":               {Growth{Rounds: 1, Catches: caught}, OutcomeFailed},
		"with part of a gate":        {Growth{Rounds: 1, Catches: caught, Final: gate(false, Passed)}, OutcomeFailed},
		"with a red gate":            {Growth{Rounds: 1, Catches: caught, Final: gate(true, Failed)}, OutcomeFailed},
		"a green gate alone":         {Growth{Rounds: 1, Final: gate(true, Passed), Idle: "no candidates"}, OutcomeFailed},
		"nothing to do":              {Growth{Idle: "no candidates"}, OutcomePassed},
		"no time for a round":        {Growth{}, OutcomeFailed},
	} {
		if got := DecideGrowth(c.growth); got.Outcome != c.want {
			t.Errorf("%s: %s (%s), want %s", name, got.Outcome, got.Reason, c.want)
		}
	}
}

func TestRepairs(t *testing.T) {
	// Each word is a gate: its tree, then a letter for each case, in capitals if it failed.
	for history, want := range map[string]string{
		"1a 2A 3a":            "a×1@1",
		"1A 2A 3a":            "a×1@1",
		"1A 2a 3A 4a":         "a×2@2",
		"1a 2A":               "",
		"1A 1a":               "",
		"1a 2aB 3ab":          "",
		"1a 2aB 3ab 4aB 5ab":  "b×1@3",
		"1AB 2ab":             "ab×1@0",
		"1aB 2ab 3aB 4Ab 5ab": "b×2@2 a×1@3",
	} {
		var gates []Dated
		for i, word := range strings.Fields(history) {
			check := Check{State: Completed}
			for _, letter := range strings.Split(word[1:], "") {
				status := map[bool]Status{true: Passed, false: Failed}[letter == strings.ToLower(letter)]
				check.Cases = append(check.Cases, Case{ID: strings.ToLower(letter), Status: status})
			}
			gates = append(gates, Dated{Gate{Whole: true, Checks: []Check{check}}, fmt.Sprint(i), word[:1]})
		}
		var got []string
		for _, repair := range Repairs(gates) {
			got = append(got, fmt.Sprintf("%s×%d@%s", strings.Join(IDs(repair.Cases), ""), repair.Times, repair.Run))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", history, got, want)
		}
	}
}
