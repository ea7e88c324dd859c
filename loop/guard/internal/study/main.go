// Command study measures false alarms: it runs the guard over the bug-fix
// commits of local git repositories, which it only reads.
//
//	go run ./loop/guard/internal/study [-n COMMITS] REPOSITORY...
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"truegreen/loop/guard"
	"truegreen/loop/internal/syntax"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

// maxFiles leaves out sweeping commits, which are not single fixes.
const maxFiles = 30

var (
	fixes = regexp.MustCompile(`(?i)\b(fix(es|ed)?|bug|bugfix)\b`)
	// testData tells the data of tests from the settings of their runner.
	testData = regexp.MustCompile(`(?i)(test|spec|fixture|snap)\w*/`)
	cosmetic = regexp.MustCompile(`(?i)typo|\bdocs?\b|javadoc|docstring|documentation|comment|readme|spelling|\blint|clippy|warning|\bci\b`)
)

func main() {
	limit := flag.Int("n", 100, "the most commits to judge in each repository, newest first")
	flag.Parse()
	if err := run(os.Stdout, flag.Args(), *limit); err != nil {
		fmt.Fprintln(os.Stderr, "study:", err)
		os.Exit(2)
	}
}

// tally counts the commits judged, and those with a finding.
type tally struct{ judged, flagged int }

func (t tally) String() string {
	return fmt.Sprintf("%d commits, %d with a finding", t.judged, t.flagged)
}

func run(out io.Writer, folders []string, limit int) error {
	if len(folders) == 0 || limit < 1 {
		return errors.New("name at least one local git repository, and give -n a positive number")
	}
	var total tally
	for _, folder := range folders {
		counts, err := study(context.Background(), out, folder, limit)
		if err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
		total = tally{total.judged + counts.judged, total.flagged + counts.flagged}
	}
	_, err := fmt.Fprintln(out, "total:", total)
	return err
}

func study(ctx context.Context, out io.Writer, folder string, limit int) (counts tally, err error) {
	project := repo.Project{Root: folder, Top: folder}
	head, err := project.Git().Line(ctx, "rev-parse", "HEAD")
	if err != nil {
		return counts, err
	}
	commits, err := history(ctx, project)
	if err != nil {
		return counts, err
	}
	var report strings.Builder
	for _, c := range commits {
		if counts.judged == limit {
			break
		}
		if !fixes.MatchString(c.subject) || cosmetic.MatchString(c.subject) {
			continue
		}
		findings, err := judgeCommit(ctx, project, c.hash, &counts)
		if err != nil {
			return counts, err
		}
		for _, f := range findings {
			fmt.Fprintf(&report, "  %.10s %s:%d %s: %s\n", c.hash, f.File, f.Line, f.Code, f.Message)
		}
	}
	_, err = fmt.Fprintf(out, "%s at %.10s: %v\n%s", folder, head, counts, &report)
	return counts, err
}

func judgeCommit(ctx context.Context, project repo.Project, hash string, counts *tally) ([]result.Finding, error) {
	parent, err := project.OpenTree(ctx, hash+"^")
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	changes, err := changesOf(ctx, project, hash, parent)
	if err != nil {
		return nil, err
	}
	findings := judge(parent, changes, counts)
	if err := parent.Err(); err != nil { // A partial copy lacks its largest files, which then read as empty.
		fmt.Fprintf(os.Stderr, "study: %.10s: %v\n", hash, err)
	}
	return findings, nil
}

// judge sees a commit as the fix loop would: its tests are in the base, and its product side is the change.
// A commit that lacks either is left out.
func judge(parent guard.Tree, changes []guard.Change, counts *tally) []result.Finding {
	if len(changes) > maxFiles || !slices.ContainsFunc(changes, isCode) {
		return nil
	}
	rules := guard.Rules{Project: "."}
	tests, product := divide(guard.New(parent, rules), changes)
	tested := slices.ContainsFunc(tests, func(c guard.Change) bool { return !c.Deleted && (isCode(c) || testData.MatchString(c.Path)) })
	if !tested || !slices.ContainsFunc(product, isCode) {
		return nil
	}
	findings := guard.New(with(parent, tests), rules).Inspect(product)
	counts.judged++
	counts.flagged += min(len(findings), 1)
	return findings
}

func isCode(c guard.Change) bool { return syntax.LanguageOf(c.Path) != "" }

// divide keeps wholly protected files from Split, which would take most of the time to look for weakenings in them.
func divide(g *guard.Guard, changes []guard.Change) (tests, product []guard.Change) {
	var rest []guard.Change
	for _, change := range changes {
		if g.Protects(change.Path) {
			tests = append(tests, change)
		} else {
			rest = append(rest, change)
		}
	}
	for _, edit := range g.Split(rest) {
		if edit.Tests != nil {
			tests = append(tests, *edit.Tests)
		}
		if edit.Product != nil {
			product = append(product, edit.Submitted)
		}
	}
	return tests, product
}
