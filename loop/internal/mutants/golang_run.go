package mutants

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
)

var goFailure = regexp.MustCompile(`^--- FAIL: (\S+)`)

// limitMemory keeps a mutant that allocates without end from taking the machine down. The unit is KiB.
const limitMemory = `ulimit -d 4194304 2>/dev/null; exec "$@"`

// run runs tests in a program of their package.
func (s *goSource) run(ctx context.Context, program string, p *goPackage, cases []result.Case, limit time.Duration, env []string, flags ...string) (Verdict, error) {
	verdict, names := Verdict{Fate: Killed}, make([]string, len(cases))
	for i, c := range cases {
		names[i] = regexp.QuoteMeta(c.Name)
	}
	output := proc.Lines(func(line []byte) {
		if match := goFailure.FindSubmatch(line); match != nil {
			verdict.By = append(verdict.By, result.IDs(result.Filter(cases, func(c result.Case) bool { return c.Name == string(match[1]) }))...)
		}
	})
	command := s.Command(program, p.folder, env, slices.Concat([]string{"-test.run=^(" + strings.Join(names, "|") + ")$"}, flags, s.args)...)
	command.Argv, command.Output, command.Timeout = slices.Concat(proc.Shell(limitMemory), []string{"sh"}, command.Argv), output, limit
	exit, err := proc.Run(ctx, command)
	_ = output.Close() // It only delivers a last line.
	switch {
	case exit.TimedOut && verdict.By == nil:
		verdict.Fate = Endless
	case exit == proc.Exit{}:
		verdict.Fate = Survived
	}
	return verdict, err
}

// soundLimit is for a run with no mutant. It is generous, since coverage and switches slow the tests.
func soundLimit(cases []result.Case) time.Duration { return 10 * Limit(duration(cases)) }
