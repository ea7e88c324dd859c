package loop

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/internal/mutate"
	"truegreen/loop/internal/play"
	"truegreen/loop/result"
	"truegreen/scenarios/jsondoc"
)

// proof is something that the suite used to miss, and that a test fails on.
type proof struct {
	gap, fault string
	// controls are pairs of trees that hold the same text, of which only the faulty one runs the fault.
	// The first pair that builds decides. A wrong reply needs none.
	controls []control
}

type control struct {
	faulty, sound []guard.Change
	// commented says that each holds the other's text only as comments, which a parser can tell from code.
	commented bool
}

func controlOf(path string, twins mutate.Twins, commented bool) control {
	return control{[]guard.Change{{Path: path, Content: twins.Faulty}}, []guard.Change{{Path: path, Content: twins.Sound}}, commented}
}

// prove looks for a proof for each test of a round, and rejects the round if there is none at all.
func (g *grower) prove(ctx context.Context, round int, e *entry) error {
	g.step("Round %d: looking for what the new tests catch", round)
	for _, search := range []func(context.Context, *entry) error{g.proveByReplies, g.proveByMutants, g.proveByBugs} {
		if err := search(ctx, e); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(e.entrants, func(one *entrant) bool { return one.proof != nil }) {
		return nil
	}
	return &rejection{result.Catching, idleness(e.entrants)}
}

// proveAgain carries proofs over to a tree with fewer tests, where they must hold as they did.
func (g *grower) proveAgain(ctx context.Context, before, now *entry) error {
	for _, one := range now.entrants {
		at := slices.IndexFunc(before.entrants, func(old *entrant) bool { return old.cases[0].ID == one.cases[0].ID && old.proof != nil })
		if at >= 0 {
			if err := g.confirm(ctx, now, one, before.entrants[at].proof); err != nil {
				return err
			}
		}
		if one.proof == nil && (one.isNew || at >= 0) {
			return &rejection{result.Catching, idleness([]*entrant{one})}
		}
	}
	if !slices.ContainsFunc(now.entrants, func(one *entrant) bool { return one.proof != nil }) {
		return &rejection{result.Catching, "no test is left"}
	}
	return nil
}

// idleness says why tests prove nothing.
func idleness(idle []*entrant) string {
	const shown = 3
	var reasons []string
	for _, one := range idle {
		why := "fails on nothing that the suite used to miss"
		if one.test != nil && !one.test.Asserts {
			why = assertsNothing
		}
		if one.isNew || one.changed || one.doubt != "" {
			reasons = append(reasons, one.name()+" "+cmp.Or(one.doubt, why))
		}
	}
	if len(reasons) > shown {
		reasons = append(reasons[:shown], fmt.Sprintf("%d more catch nothing either", len(reasons)-shown))
	}
	return cmp.Or(strings.Join(reasons, "; "), "with it no test fails on anything that the suite used to miss")
}

const (
	assertsNothing = "asserts nothing"
	readsSource    = "goes by the source's text and not by what the code does, which is no proof"
)

var (
	failedAssertion = regexp.MustCompile(`AssertionError|AssertionFailed|assertion .*failed|(?i)\bexpected\b.*\b(but|got|received)\b`)
	crash           = regexp.MustCompile(`\b[A-Z]\w+(Error|Exception)\b|(?m)^panic: |panicked at|Segmentation fault`)
)

// meantToFail is false where a test only happened to run into a crash. Its assertions may be in a helper that its own file does not show.
func (g *grower) meantToFail(one *entrant, failure result.Case) bool {
	inProduct := func(frame result.Frame) bool { return !g.divider.guard.Protects(g.FromTop(frame.File)) }
	// The product may have assertions of its own.
	asserted := failedAssertion.MatchString(failure.Excerpt) && !slices.ContainsFunc(failure.Frames, inProduct)
	if one.test == nil {
		return asserted || !crash.MatchString(failure.Excerpt)
	}
	return asserted || one.test.Asserts
}

// isOpen reports whether a test has no proof yet, and may still get one.
func (e *entrant) isOpen() bool {
	const patience = 3
	return e.proof == nil && e.doubt != readsSource && e.crashes < patience
}

// confirm gives a test its proof if it fails on the faulty tree of a control, and passes on the sound one.
// Both are clean checkouts, run by the layer's own runner.
func (g *grower) confirm(ctx context.Context, e *entry, one *entrant, p *proof) error {
	for i, control := range p.controls {
		faulty, err := g.survey.tryChanged(ctx, e.commit, control.faulty, selectCases(one.cases))
		if err != nil {
			return err
		}
		sound, err := g.survey.tryChanged(ctx, e.commit, control.sound, selectCases(one.cases))
		if err != nil {
			return err
		}
		failures := result.Filter(part{cases: one.cases}.pick(faulty.Cases()), func(c result.Case) bool { return c.Status == result.Failed && !c.Fault })
		plain := g.check(one.cases[0].Check).Plain()
		switch last := i == len(p.controls)-1; {
		case !builds(faulty) || !builds(sound), plain && !sound.Green() && !last:
			continue
		case !sound.Green(), control.commented && failures != nil && g.opensSource(ctx, e, control.faulty):
			one.doubt = readsSource
		case failures == nil && g.survey.gap(p.gap).bug == nil:
			one.doubt = readsSource // It failed on the plain mutant, where the text differs too.
		case failures == nil:
		case !slices.ContainsFunc(failures, func(c result.Case) bool { return g.meantToFail(one, c) }):
			one.doubt = assertsNothing
			one.crashes++
		default:
			one.proof = p
		}
		return nil
	}
	if p.controls == nil {
		one.proof = p
	}
	return nil
}

var introspection = regexp.MustCompile(`getsource|\w\.__(file|spec|loader)__|"go/(ast|parser)"|\bast\.parse\b|require\.resolve|import\.meta\.resolve|\bfile!\(`)

// opensSource reports whether the lines that a round adds name one of some files, other than to import it, or look into code.
func (g *grower) opensSource(ctx context.Context, e *entry, files []guard.Change) bool {
	patch, _ := g.Patch(ctx, g.base, e.commit) // Both commits were read just now.
	for line := range strings.Lines(string(patch)) {
		names := func(file guard.Change) bool { return namesFile(line, path.Base(file.Path)) }
		if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++") && (introspection.MatchString(line) || slices.ContainsFunc(files, names)) {
			return true
		}
	}
	return false
}

var importing = regexp.MustCompile(`\b(from|import\(?|require\()\s*["'][^"'?]*["']`)

func namesFile(line, name string) bool {
	line = importing.ReplaceAllString(line, "")
	return slices.ContainsFunc([]string{`"`, `'`, "`"}, func(quote string) bool { return strings.Contains(line, name+quote) })
}

// builds reports whether a gate's tests ran to a result. A tree that does not build proves nothing.
func builds(gate result.Gate) bool {
	_, unfinished := gate.Unfinished()
	return !unfinished && slices.ContainsFunc(gate.Cases(), func(c result.Case) bool { return !c.Fault && (c.Status == result.Failed || c.Status == result.Passed) })
}

// proveByBugs runs the tests that claim something new on each revision that had a bug.
func (g *grower) proveByBugs(ctx context.Context, e *entry) error {
	for _, open := range g.survey.gaps {
		if open.bug == nil {
			continue
		}
		claimed := map[uint64]bool{}
		for _, c := range open.bug.Cases {
			source, _ := g.divider.tree.Read(g.FromTop(c.Declared.File))
			addClaims(claimed, c.Declared.File, source)
		}
		for _, one := range e.entrants {
			// A test that only repeats one that caught the bug at the time pins nothing.
			if !one.isOpen() || !one.tighter || one.test == nil || !hasNewClaim(*one.test, claimed) {
				continue
			}
			if err := g.confirm(ctx, e, one, g.bugProof(open)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *grower) bugProof(open *gap) *proof {
	twins := control{commented: true}
	for _, change := range open.bug.changes {
		now, exists := g.divider.tree.Read(change.Path)
		pair := mutate.CommentTwins(change.Path, now, change.Content)
		twins.faulty = append(twins.faulty, guard.Change{Path: change.Path, Content: pair.Faulty, Deleted: change.Deleted})
		twins.sound = append(twins.sound, guard.Change{Path: change.Path, Content: pair.Sound, Deleted: !exists})
	}
	return &proof{open.ID, "the bug that " + open.bug.Cases[0].Name + " met in run " + open.bug.Run, []control{twins}}
}

// proveByReplies looks for a wrong reply that a scenario now rejects, and that passed before.
func (g *grower) proveByReplies(ctx context.Context, e *entry) error {
	scenarios := slices.DeleteFunc(slices.Clone(e.entrants), func(one *entrant) bool { return !g.check(one.cases[0].Check).Plays() })
	if len(scenarios) == 0 {
		return nil
	}
	at, err := g.workplace.checkOut(ctx, g.base)
	if err != nil {
		return err
	}
	before := g.survey.rehearse(ctx, at, func(result.Case) bool { return true })
	if at, err = g.workplace.checkOut(ctx, e.commit); err != nil {
		return err
	}
	for _, one := range scenarios {
		for _, now := range g.survey.rehearse(ctx, at, func(c result.Case) bool { return c.ID == one.cases[0].ID }) {
			missed, ok := missedBefore(before, now)
			better := one.proof == nil || turnID(missed) == g.target.ID && one.proof.gap != g.target.ID
			if ok && better && now.Verdict == play.Rejected && g.survey.rejectsRewording(ctx, at, now) {
				one.proof = &proof{gap: turnID(missed), fault: now.Wrong.Name + " to " + jsondoc.Show(now.Wrong.Turn.Asked)}
			}
		}
	}
	return ctx.Err()
}

// missedBefore returns the rehearsal in which a wrong reply used to pass: in that very scenario,
// in another that asks the same while none such objected, or in any while none at all objected.
func missedBefore(before []rehearsed, now rehearsed) (rehearsed, bool) {
	sameReply := func(old rehearsed) bool { return old.Wrong.Name == now.Wrong.Name && old.Wrong.Text == now.Wrong.Text }
	sameTurn := func(old rehearsed) bool { return old.Wrong == now.Wrong }
	for _, peers := range []func(rehearsed) bool{func(old rehearsed) bool { return sameTurn(old) && old.scenario.ID == now.scenario.ID }, sameTurn, sameReply} {
		is := func(verdict play.Verdict) func(rehearsed) bool {
			return func(old rehearsed) bool { return peers(old) && old.Verdict == verdict }
		}
		if slices.ContainsFunc(before, is(play.Rejected)) {
			break
		}
		if at := slices.IndexFunc(before, is(play.Accepted)); at >= 0 {
			return before[at], true
		}
	}
	return rehearsed{}, false
}
