package suspect

import (
	"context"
	"io"
	"strconv"
	"strings"
	"time"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/internal/proc"
	"truegreen/loop/result"
)

const (
	recentCommits = 5
	// maxChange is the number of lines past which a change points at nothing.
	maxChange = 2000
)

var hunkHeader = lazyregexp.New(`^@@ -\S+ \+(\d+)(?:,(\d+))? @@`)

// recentLines weighs the lines that differ from the last few commits: more for
// a newer change, and for a smaller one. Without history it returns none.
func recentLines(ctx context.Context, project Project) map[result.Location]float64 {
	weights := map[result.Location]float64{}
	for age := range recentCommits + 1 {
		changed, ok := changedSince(ctx, project, "HEAD~"+strconv.Itoa(age))
		if !ok || len(changed) > maxChange {
			break
		}
		for _, place := range changed {
			weights[place] = max(weights[place], 20/float64(1+age)/(1+float64(len(changed))/20))
		}
	}
	return weights
}

func changedSince(ctx context.Context, project Project, commit string) (changed []result.Location, ok bool) {
	file := ""
	lines := proc.Lines(func(line []byte) {
		if len(changed) <= maxChange {
			file, changed = readDiffLine(string(line), file, changed)
		}
	})
	exit, err := proc.Run(ctx, proc.Command{
		Argv: []string{
			"git", "--no-optional-locks", "-c", "core.quotePath=false", "diff", "--unified=0", "--inter-hunk-context=0", "--relative",
			"--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv", commit, "--",
		},
		Dir: project.Root.Name(), Env: project.Env, Output: lines, Stderr: io.Discard, Timeout: 10 * time.Second,
	})
	_ = lines.Close() // It only delivers a last line.
	return changed, err == nil && exit.Code == 0
}

func readDiffLine(line, file string, changed []result.Location) (string, []result.Location) {
	if name, ok := strings.CutPrefix(line, "+++ "); ok {
		return strings.TrimSuffix(name, "\t"), changed
	}
	if hunk := hunkHeader.FindStringSubmatch(line); hunk != nil {
		first, _ := strconv.Atoi(hunk[1])
		count, err := strconv.Atoi(hunk[2])
		if err != nil {
			count = 1
		}
		for i := range min(count, maxChange+1) {
			changed = append(changed, result.Location{File: file, Line: first + i})
		}
	}
	return file, changed
}
