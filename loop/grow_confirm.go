package loop

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/result"
)

const (
	assertsNothing = "asserts nothing"
	readsSource    = "goes by the source's text and not by what the code does, which is no proof"
)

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

// builds reports whether a gate's tests ran to a result. A tree that does not build proves nothing.
func builds(gate result.Gate) bool {
	_, unfinished := gate.Unfinished()
	return !unfinished && slices.ContainsFunc(gate.Cases(), func(c result.Case) bool { return !c.Fault && (c.Status == result.Failed || c.Status == result.Passed) })
}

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
