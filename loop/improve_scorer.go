package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/config"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// scorer runs a score command on clean checkouts, in the workspace that no agent is given.
type scorer struct {
	*bench
	settings config.Scoring
	goal     result.Goal
	pattern  *regexp.Regexp
	// form is that of the score's line on the base, and alike how many lines had it in each run there.
	form  string
	alike []int
	// varies is true once one tree has had two scores. first holds the first score of each.
	varies bool
	first  map[string]float64
}

// scoreFault is a run of the scorer that gave no score to trust.
type scoreFault struct{ why string }

func (f *scoreFault) Error() string { return secret.Clean(f.why) }

func newScorer(b *bench, settings config.Scoring) *scorer {
	s := &scorer{bench: b, settings: settings, first: map[string]float64{}}
	s.goal = result.Goal{Lower: settings.Direction == config.Lower, MinGain: settings.MinGain, Ceiling: settings.Ceiling}
	if settings.ScorePattern != "" {
		s.pattern = regexp.MustCompile(settings.ScorePattern) // The configuration was validated.
	}
	return s
}

// baseline scores the base, and learns what the scorer's output looks like.
func (s *scorer) baseline(ctx context.Context) (float64, error) {
	s.step("Scoring the base")
	log := s.nextLog("score")
	var samples []float64
	err := withLog(log, func(output io.Writer) error {
		for range result.BaselineSamples {
			reading, err := s.sample(ctx, s.base, output)
			if err != nil {
				return err
			}
			if s.form != "" {
				s.alike = append(s.alike, reading.Alike)
			}
			s.form, samples = reading.Form, append(samples, reading.Value)
		}
		return nil
	})
	if fault, ok := errors.AsType[*scoreFault](err); ok {
		s.noteMissingFiles(ctx)
		return 0, fmt.Errorf("`%s` gives no score on a clean checkout of your files: %w. Its output is in %s", s.settings.Score, fault, log)
	} else if err != nil {
		return 0, err
	}
	return result.Median(samples), nil
}

// compare samples a trusted commit and a changed one in pairs, until the difference is clear or the samples are spent.
// A *scoreFault is the change's doing.
func (s *scorer) compare(ctx context.Context, trusted, changed string, rigour result.Rigour) (score result.Score, err error) {
	contest := result.Contest{Goal: s.goal, Rigour: rigour, MaxPairs: cmp.Or(s.settings.MaxSamples, config.DefaultMaxSamples)}
	log := s.nextLog("score")
	err = withLog(log, func(output io.Writer) error {
		for settled := false; !settled; {
			before, after, err := s.pair(ctx, trusted, changed, output)
			if err != nil {
				return err
			}
			contest.Varies = s.varies
			score, settled = contest.Add(before, after)
			s.journal.Record(journal.Event{Progress: &journal.Progress{Detail: fmt.Sprintf("sample %d: %s, and %s with the change", score.Samples, result.Figure(before), result.Figure(after))}})
		}
		return nil
	})
	if err != nil && !errors.As(err, new(*scoreFault)) {
		err = fmt.Errorf("%w. Its output is in %s", err, log)
	}
	return score, err
}

// pair scores both commits, in an order left to chance.
func (s *scorer) pair(ctx context.Context, trusted, changed string, log io.Writer) (before, after float64, err error) {
	for _, turn := range rand.Perm(2) {
		if turn == 0 {
			before, err = s.sampleTrusted(ctx, trusted, log)
		} else {
			after, err = s.sampleChanged(ctx, trusted, changed, log)
		}
		if err != nil {
			break
		}
	}
	return before, after, err
}

// sampleTrusted allows one more try, so that a passing fault does not end a night's work.
func (s *scorer) sampleTrusted(ctx context.Context, commit string, log io.Writer) (float64, error) {
	reading, err := s.sample(ctx, commit, log)
	if errors.As(err, new(*scoreFault)) {
		reading, err = s.sample(ctx, commit, log)
	}
	if fault, ok := errors.AsType[*scoreFault](err); ok {
		return 0, fmt.Errorf("`%s` no longer gives a score even without the change: %s", s.settings.Score, fault.Error())
	}
	return reading.Value, err
}

// sampleChanged blames a fault on the change only if the scorer still works without it.
func (s *scorer) sampleChanged(ctx context.Context, trusted, changed string, log io.Writer) (float64, error) {
	reading, err := s.sample(ctx, changed, log)
	if err == nil && slices.Min(s.alike) == slices.Max(s.alike) && reading.Alike > s.alike[0] {
		err = &scoreFault{fmt.Sprintf("%d lines of its output read like %q, and only %d on the base, so the last may not be the scorer's own", reading.Alike, s.form, s.alike[0])}
	}
	if fault, ok := errors.AsType[*scoreFault](err); ok {
		if _, err := s.sampleTrusted(ctx, trusted, log); err != nil {
			return 0, err
		}
		return 0, &scoreFault{"with the change the scorer gives no score: " + fault.why}
	}
	return reading.Value, err
}

// sample runs the scorer once.
func (s *scorer) sample(ctx context.Context, commit string, log io.Writer) (result.Reading, error) {
	at, err := s.workplace.checkOut(ctx, commit)
	if err != nil {
		return result.Reading{}, err
	}
	_, _ = fmt.Fprintf(log, "$ %s  # on commit %.12s\n", s.settings.Score, commit)
	reading, fault := s.read(ctx, at, log)
	altered, err := s.workplace.Altered(ctx)
	s.altered[commit] = append(s.altered[commit], altered...)
	if err := cmp.Or(ctx.Err(), err, fault); err != nil {
		return reading, err
	}
	if s.form != "" && reading.Form != s.form {
		return reading, &scoreFault{fmt.Sprintf(`its score reads like %q, and at first like %q; the words and the unit must stay the same, or "score_pattern" must leave them out`, reading.Form, s.form)}
	}
	if _, known := s.first[commit]; !known {
		s.first[commit] = reading.Value
	}
	s.varies = s.varies || reading.Value != s.first[commit]
	return reading, nil
}

func (s *scorer) read(ctx context.Context, at place, log io.Writer) (result.Reading, error) {
	reader, complaint := result.ScoreReader{Pattern: s.pattern, Expected: s.form}, ""
	stdout := proc.Lines(func(line []byte) { reader.Line(string(line)) })
	stderr := proc.Lines(func(line []byte) { complaint = cmp.Or(strings.TrimSpace(string(line)), complaint) })
	limit := s.settings.ScoreTimeout.Or(config.DefaultScoreTimeout)
	exit, err := proc.Run(ctx, proc.Command{
		Argv: proc.Shell(s.settings.Score), Dir: at.Root, Env: at.env(), Timeout: limit,
		Output: io.MultiWriter(stdout, log), Stderr: io.MultiWriter(stderr, log),
	})
	_, _ = stdout.Close(), stderr.Close()
	if complaint != "" {
		complaint = fmt.Sprintf(" (%.300s)", strings.ReplaceAll(secret.Clean(complaint), at.Root+"/", ""))
	}
	switch {
	case err != nil:
		return result.Reading{}, err
	case exit.TimedOut:
		return result.Reading{}, &scoreFault{fmt.Sprintf(`it was stopped at its time limit of %s; if it needs longer, raise "score_timeout"`, limit)}
	case exit.Code != 0:
		return result.Reading{}, &scoreFault{fmt.Sprintf("it exited with %d%s", exit.Code, complaint)}
	}
	reading, err := reader.Reading()
	if err != nil {
		return reading, &scoreFault{err.Error()}
	}
	return reading, nil
}
