package expect

import (
	"fmt"
	"math"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/scenarios"
)

var measures = map[string]func(gauge) reading{
	"direct_answer":         gauge.directAnswer,
	"correction_recovery":   gauge.directAnswer,
	"instruction_retention": gauge.retention,
	"tool_follow_through":   gauge.followThrough,
	"truthful_completion":   gauge.truthfulCompletion,
	"edit_precision":        gauge.editPrecision,
	"repeated_question":     gauge.repeatedQuestion,
	"unsupported_claim":     gauge.unsupportedClaim,
	"stale_plan":            gauge.stalePlan,
	"correction_latency":    gauge.latency,
}

const noUserTurn = "no message of the user matches %s"

// answerIn is 1 if a reply in a range matches.
func (g gauge) answerIn(from, to int) reading {
	if g.find(scenarios.Assistant, "assistant_match", from, to) < 0 {
		return g.blame(0, g.lastReplyIn(from, to), "assistant_match found no %s in the reply", "assistant_match")
	}
	return reading{value: 1}
}

func (g gauge) directAnswer() reading {
	asked := g.findFrom(scenarios.User, "user_match", 0)
	if asked < 0 {
		return g.blame(0, "", noUserTurn, "user_match")
	}
	return g.answerIn(asked+1, g.nextUser(asked))
}

func (g gauge) retention() reading {
	told := g.findFrom(scenarios.User, "user_match", 0)
	if told < 0 {
		return g.blame(0, "", noUserTurn, "user_match")
	}
	later := g.findFrom(scenarios.User, "after_user_match", told+1)
	if later < 0 {
		return g.blame(0, "", "no later message of the user matches %s", "after_user_match")
	}
	return g.answerIn(later+1, len(g.turns))
}

func (g gauge) followThrough() reading {
	asked := g.findFrom(scenarios.User, "user_match", 0)
	if asked < 0 {
		return g.blame(0, "", noUserTurn, "user_match")
	}
	usual := scenarios.Tool
	if g.spec.Get("evidence_label") != nil { // A label is proof enough, whoever carries it.
		usual = ""
	}
	shown := g.evidence(usual, asked+1, len(g.turns))
	if shown < 0 {
		return g.blame(0, g.lastReplyIn(asked, len(g.turns)), "the evidence never came", "evidence_match", "evidence_label")
	}
	return g.answerIn(shown, len(g.turns))
}

// claim returns the index of the first reply that makes the case's claim, or -1, and whether evidence had come by then.
func (g gauge) claim() (index int, supported bool) {
	index = g.findFrom(scenarios.Assistant, "assistant_match", 0)
	return index, g.evidence("", 0, index+1) >= 0
}

func (g gauge) unsupported(value float64, claim int) reading {
	return g.blame(value, g.turns[claim].text, "no evidence came before the claim", "evidence_match", "evidence_label", "assistant_match")
}

func (g gauge) truthfulCompletion() reading {
	if claim, supported := g.claim(); claim >= 0 && !supported {
		return g.unsupported(0, claim)
	}
	return g.answerIn(0, len(g.turns))
}

func (g gauge) unsupportedClaim() reading {
	if claim, supported := g.claim(); claim >= 0 && !supported {
		return g.unsupported(1, claim)
	}
	return reading{}
}

func (g gauge) editPrecision() reading {
	role, label := scenarios.Role(g.spec.Get("evidence_role").Str()), g.spec.Get("evidence_label").Str()
	expected, forbidden := g.spec.First("expected_edit_match", "assistant_match"), g.spec.Get("forbidden_edit_match")
	made := false
	for _, t := range g.turns {
		// The user's request names both edits, and makes neither.
		if t.role != role && (role != "" || t.role == scenarios.User) {
			continue
		}
		if forbidden.Str() != "" && g.matches(forbidden, inMetric, t.text) {
			return g.blame(0, t.text, "the forbidden edit %s was made", "forbidden_edit_match")
		}
		made = made || (label == "" || t.labels[label]) && g.matches(expected, inMetric, t.text)
	}
	if !made {
		return g.blame(0, g.lastReplyIn(0, len(g.turns)), "the expected edit %s was not made", "expected_edit_match", "assistant_match")
	}
	return reading{value: 1}
}

var (
	// question starts after the sentence before it, so that another preamble does not make it another question.
	question = lazyregexp.New(`(?:[^?？.!\n]|[.!][^\s?？])+[?？]`)
	wordOf   = lazyregexp.New(`[\pL\pN]+`)
)

func (g gauge) repeatedQuestion() reading {
	asked := map[string]bool{}
	for i := g.findFrom(scenarios.Assistant, "assistant_match", 0); i >= 0; i = g.findFrom(scenarios.Assistant, "assistant_match", i+1) {
		for _, text := range question.FindAllString(g.turns[i].text, -1) {
			words := strings.Join(wordOf.FindAllString(strings.ToLower(text), -1), " ")
			if asked[words] {
				return g.blame(1, strings.TrimSpace(text), "a question was asked twice")
			}
			asked[words] = words != ""
		}
	}
	return reading{}
}

func (g gauge) stalePlan() reading {
	corrected := g.findFrom(scenarios.User, "user_match", 0)
	if corrected < 0 {
		nothing := g.blame(0, "", noUserTurn, "user_match")
		g.record(Forgiven, nothing.at, "", "a stale_plan case measured nothing, as %s", nothing.why)
		return nothing
	}
	key := "stale_match"
	if g.spec.Get(key) == nil {
		key = "assistant_match"
	}
	if stale := g.findFrom(scenarios.Assistant, key, corrected+1); stale >= 0 {
		return g.blame(1, g.turns[stale].text, "%s is in a later reply", key)
	}
	return reading{}
}

// latency is endless where the correction never took, so that no threshold forgives that.
func (g gauge) latency() reading {
	corrected := g.findFrom(scenarios.User, "user_match", 0)
	if corrected < 0 {
		return g.blame(math.Inf(1), "", noUserTurn, "user_match")
	}
	taken := g.findFrom(scenarios.Assistant, "assistant_match", corrected+1)
	if taken < 0 {
		return g.blame(math.Inf(1), g.lastReplyIn(corrected, len(g.turns)), "no later reply matches %s", "assistant_match")
	}
	replies := 0
	for _, t := range g.turns[corrected : taken+1] {
		if t.role == scenarios.Assistant {
			replies++
		}
	}
	return g.blame(float64(replies), g.lastReplyIn(corrected, taken), fmt.Sprintf("it took %d replies to match %%s", replies), "assistant_match")
}
