package suspect

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"truegreen/loop/internal/gotest"
	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
)

// maxPackages bounds the packages with failing tests that get test programs of their own.
const maxPackages = 6

// goTests runs single Go tests in programs of their own.
type goTests struct {
	gotest.Builder
	project Project
}

// goPackages lists the first few folders with Go tests among the cases.
func goPackages(cases []result.Case) []string {
	var folders []string
	for _, c := range cases {
		if folder := gotest.Package(c); folder != "" && !slices.Contains(folders, folder) && len(folders) < maxPackages {
			folders = append(folders, folder)
		}
	}
	return folders
}

// run reports whether one test passes in a program, within a limit.
func (g *goTests) run(ctx context.Context, program string, c result.Case, limit time.Duration, env []string, flags ...string) (passed, timedOut bool) {
	levels := strings.Split(c.Name, "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	command := g.Command(program, gotest.Package(c), env, append([]string{"-test.run=" + strings.Join(levels, "/")}, flags...)...)
	command.Output, command.Timeout = io.Discard, limit
	exit, err := proc.Run(ctx, command)
	return err == nil && exit == proc.Exit{}, exit.TimedOut
}
