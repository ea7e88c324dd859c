package loop

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"truegreen/loop/config"
	"truegreen/loop/report"
	"truegreen/loop/result"
)

// lentBytes bounds the ignored files that are copied to see whether the tests miss them.
const lentBytes = 64 << 20

// ruleOutMissingFiles makes sure that the base's failures do not come merely from
// want of the given files, which git ignores. It lends those to the workspace for
// one run, since running tests in the user's checkout could change it.
func (b *bench) ruleOutMissingFiles(ctx context.Context, failures []result.Case, ignored []string) error {
	if len(failures) == 0 || len(ignored) == 0 {
		return nil
	}
	b.step("Checking whether the failures come from ignored files that the workspace lacks")
	passing, err := b.passingWith(ctx, failures, ignored)
	if err != nil || len(passing) == 0 {
		return err
	}
	// Halving finds the one file that matters, where there is one.
	for len(ignored) > 1 {
		var narrowed []string
		for half := range slices.Chunk(ignored, (len(ignored)+1)/2) {
			if helped, err := b.passingWith(ctx, failures, half); err != nil {
				return err
			} else if len(helped) == len(passing) {
				narrowed = half
				break
			}
		}
		if narrowed == nil {
			break
		}
		ignored = narrowed
	}
	if without, err := b.passingWith(ctx, failures, nil); err != nil || len(without) >= len(passing) {
		return err // They were flaky after all, which the control run will show.
	}
	return fmt.Errorf("only a clean workspace fails %s, most likely for want of %s, which git ignores; %s", result.Names(passing), report.Few(ignored), carryAdvice)
}

const carryAdvice = `name what the tests need in "workspace": {"carry": [...]} in ` + config.FileName + `, or build it with "setup" there if it is made from your code`

// noteMissingFiles names a possible cause of failures that remain.
func (b *bench) noteMissingFiles(ctx context.Context) {
	if ignored := b.workplace.Uncarried(ctx); len(ignored) > 0 {
		b.note("The workspace lacks %s, which git ignores. If that matters, %s.", report.Few(ignored), carryAdvice)
	}
}

// passingWith runs failures on the base with some of the user's ignored files, named from Root.
func (b *bench) passingWith(ctx context.Context, failures []result.Case, ignored []string) ([]result.Case, error) {
	at, err := b.workplace.checkOut(ctx, b.base)
	if err != nil {
		return nil, err
	}
	files, budget := map[string][]byte{}, int64(lentBytes)
	for _, name := range ignored {
		_ = filepath.WalkDir(filepath.Join(b.Root, name), func(file string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return nil // What cannot be lent is left out.
			}
			if info, err := entry.Info(); err == nil && info.Size() <= budget {
				relative, _ := filepath.Rel(b.Top, file)
				files[relative], _ = os.ReadFile(file)
				budget -= info.Size() + 4096
			}
			return nil
		})
	}
	if err := writeInto(b.workplace.Top(), files); err != nil {
		return nil, err
	}
	at.quiet = true
	gate, err := b.gate(ctx, at, b.layer, selectCases(failures))
	return result.Own(gate.Passing(failures)), err
}
