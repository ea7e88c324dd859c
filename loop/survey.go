package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/mutants"
	"truegreen/loop/internal/play"
	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// survey looks for what could be wrong while a layer stays green.
type survey struct {
	*trial
	plan        growth
	fingerprint string
	heat        heat
	memory      growthMemory
	cache       mutants.Cache

	// files are the product's files in scope, hottest first.
	files []*mutants.File
	// wrongs are the replies that no scenario should pass.
	wrongs []play.Wrong
	gaps   []*gap
	// remembered counts the gaps that are left out, as an earlier run has dealt with them.
	remembered int
	// judged counts the mutants that ran in this survey, and cached those that did not have to.
	judged, cached int
	published      time.Time
}

// gap is a candidate, with what a test must fail on to close it.
type gap struct {
	result.Gap
	// mutants has one for a survivor, and all those of unreached code.
	mutants []*mutants.Mutant
	wrongs  []play.Wrong
	bug     *bug
}

func (g *gap) holds(m *mutants.Mutant) bool {
	return slices.ContainsFunc(g.mutants, func(own *mutants.Mutant) bool { return own.ID == m.ID })
}

// gateBase reports whether the layer is green, which a mutant needs to mean anything.
func (s *survey) gateBase(ctx context.Context) (verdict result.Verdict, green bool, err error) {
	if s.plan.skipLive && len(s.plan.omitted) > 0 {
		s.note("Live checks were skipped, so nothing here holds for them: %s.", strings.Join(checkNames(s.plan.omitted), ", "))
	}
	if known, ok := s.knownGate(); ok || len(s.layer.Checks) == 0 {
		if s.evidence.Base = known; ok {
			s.measured(known, s.fingerprint)
		}
		s.divider, err = s.openDivider(ctx, s.base, s.layer, known.Cases())
		return verdict, true, err
	}
	err = s.trial.gateBase(ctx, func(gate result.Gate) { s.measured(s.partial(gate), s.fingerprint) })
	if verdict = result.DecideGate(s.evidence.Base); verdict.Outcome == result.OutcomeFailed {
		verdict.Reason = fmt.Sprintf("the layer is red (%s), and tests grow only on a green one; run `%s` first", verdict.Reason, suite.Quote("truegreen", "fix", s.layer.Name))
		err = cmp.Or(err, s.ruleOutMissingFiles(ctx, s.evidence.Wanted, s.workplace.Uncarried(ctx)))
	}
	return verdict, verdict.Outcome == result.OutcomePassed, err
}

// partial keeps a gate that left checks out from marking its layer green.
func (s *survey) partial(gate result.Gate) result.Gate {
	gate.Whole = gate.Whole && len(s.plan.omitted) == 0
	return gate
}

// knownGate spares a mere list the gate that an earlier one made of these very files.
func (s *survey) knownGate() (result.Gate, bool) {
	if s.start.Kind != journal.Survey || s.fingerprint == "" {
		return result.Gate{}, false
	}
	for run, gate := range s.layerGates(s.layer.Name) {
		same := slices.EqualFunc(gate.Checks, checkNames(s.layer.Checks), func(check result.Check, name string) bool { return check.Name == name })
		return gate, run.Kind == journal.Survey && run.Measured.Fingerprint == s.fingerprint && same && gate.Green()
	}
	return result.Gate{}, false
}

// look finds the gaps of each kind, those that cost least to find first.
func (s *survey) look(ctx context.Context) (err error) {
	s.step("Looking for gaps")
	if s.heat.activity, err = s.Activity(ctx, s.base, heatDepth); err != nil {
		return err
	}
	s.memory, s.wrongs = s.recall(), play.StockWrongs()
	defer s.publish()
	for _, find := range []func(context.Context) error{s.findUnpinned, s.findWrongReplies, s.findMissed} {
		if err := find(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) add(g *gap) {
	if s.memory.dealtWith(g.ID) {
		s.remembered++
		return
	}
	g.Message, g.Evidence, g.Old, g.New = secret.Clean(g.Message), secret.Clean(g.Evidence), secret.Clean(g.Old), secret.Clean(g.New)
	g.Weight = float64(int(g.Weight*100)) / 100
	s.gaps = append(s.gaps, g)
}

// maxListed bounds a list of candidates, which nobody reads to its end.
const maxListed = 500

// publish ranks the gaps so far, and records them.
func (s *survey) publish() {
	slices.SortStableFunc(s.gaps, func(a, b *gap) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	gaps := journal.Gaps{Candidates: []result.Gap{}, Fingerprint: s.fingerprint, Summary: s.summary()}
	for _, g := range s.gaps[:min(len(s.gaps), maxListed)] {
		gaps.Candidates = append(gaps.Candidates, g.Gap)
	}
	for _, file := range s.files {
		for _, mutant := range file.Mutants {
			if gaps.Mutants == nil {
				gaps.Mutants = map[string]int{}
			}
			if !mutant.Spare {
				gaps.Mutants[cmp.Or(string(mutant.Fate), "unjudged")]++
			}
		}
	}
	s.published = time.Now()
	s.journal.Record(journal.Event{Gaps: &gaps})
}

func (s *survey) mutantCount() (count int) {
	for _, file := range s.files {
		count += len(primary(file.Mutants))
	}
	return count
}

// summary says how much was looked at.
func (s *survey) summary() string {
	var parts []string
	if all := s.mutantCount(); all > 0 {
		text := fmt.Sprintf("%d of %s in %s judged", s.judged+s.cached, result.Plural(all, "mutant", "mutants"), result.Plural(len(s.files), "file", "files"))
		if s.cached > 0 {
			text += fmt.Sprintf(", %d of them from the cache", s.cached)
		}
		parts = append(parts, text)
	}
	if s.remembered > 0 {
		parts = append(parts, result.Plural(s.remembered, "finished or hopeless candidate", "finished or hopeless candidates")+" left out")
	}
	return strings.Join(parts, "; ")
}

func (s *survey) reason() string {
	count := "no candidates"
	if len(s.gaps) > 0 {
		count = result.Plural(len(s.gaps), "candidate", "candidates")
	}
	return strings.TrimSuffix(count+"; "+s.summary(), "; ")
}

// inScope reports whether a test or a scenario was asked for, or nothing in particular was.
func (s *survey) inScope(c result.Case) bool {
	asked := s.plan.asked
	switch {
	case asked.Case != "":
		return len(named([]result.Case{c}, asked.Case)) > 0
	case asked.Tag != "":
		return slices.Contains(result.IDs(s.plan.selected[c.Check].cases), c.ID)
	case asked.File != "":
		return c.Declared.File == asked.File
	}
	return inFolder(c.Declared.File, asked.Dir)
}

// gap returns the open gap with an id, or an empty one.
func (s *survey) gap(id string) *gap {
	if i := slices.IndexFunc(s.gaps, func(g *gap) bool { return g.ID == id }); i >= 0 {
		return s.gaps[i]
	}
	return &gap{}
}
