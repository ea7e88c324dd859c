package repo

import (
	"context"
	"strconv"
	"strings"
)

// Activity is what the latest commits changed. An age counts commits back from the newest, which is 0.
type Activity struct {
	// Ages holds the ages of the commits that changed each file, newest first, by its path from Top.
	Ages map[string][]int

	project Project
	newest  string
	commits []string
}

// Activity reads so many commits, back from one.
func (p Project) Activity(ctx context.Context, commit string, depth int) (Activity, error) {
	activity := Activity{Ages: map[string][]int{}, project: p, newest: commit}
	fields, err := p.Git().List(ctx, "log", "-z", "--max-count="+strconv.Itoa(depth), "--no-merges", "--no-renames", "--no-show-signature",
		"--encoding=UTF-8", "--root", "--name-only", "--format=/%H", commit, "--")
	for _, field := range fields {
		field = strings.TrimPrefix(field, "\n")
		if id, isCommit := strings.CutPrefix(field, "/"); isCommit { // No path starts with a slash.
			activity.commits = append(activity.commits, id)
		} else if field != "" {
			activity.Ages[field] = append(activity.Ages[field], len(activity.commits)-1)
		}
	}
	return activity, err
}

// LineAges gives the age of each of a file's lines that was changed in the latest few commits.
func (a Activity) LineAges(ctx context.Context, file string, few int) map[int]int {
	ages, ageOf := map[int]int{}, map[string]int{}
	if touched := a.Ages[file]; len(touched) == 0 || touched[0] >= few {
		return ages
	}
	span := a.newest
	if len(a.commits) > few {
		span = a.commits[few] + ".." + a.newest
	}
	for age, id := range a.commits[:min(few, len(a.commits))] {
		ageOf[id] = age
	}
	blame, err := a.project.Git().Output(ctx, "blame", "--incremental", "--no-textconv", span, "--", file)
	if err != nil {
		// A global blame.ignoreRevsFile is fatal wherever that file is missing. With no answer, lines are just not told apart.
		blame, _ = a.project.Git().Output(ctx, "blame", "--incremental", "--no-textconv", "--no-ignore-revs-file", span, "--", file)
	}
	for line := range strings.Lines(string(blame)) {
		fields := strings.Fields(line)
		if len(fields) != 4 {
			continue
		}
		age, recent := ageOf[fields[0]]
		first, _ := strconv.Atoi(fields[2])
		count, _ := strconv.Atoi(fields[3])
		for i := 0; recent && i < count; i++ {
			ages[first+i] = age
		}
	}
	return ages
}
