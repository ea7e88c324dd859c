package repo

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
)

// Sums holds a hash of each file of a checkout, by its path from Top.
type Sums map[string]string

// reportCopy matches the reports that runs copy into the project, which must not outdate the run itself.
var reportCopy = regexp.MustCompile(`^truegreen-\d{8}-\d{6}-[0-9a-f]+\.md$`)

// ReportCopyName is the name under which a run's report is left out of fingerprints.
func ReportCopyName(runID string) string { return "truegreen-" + runID + ".md" }

func counts(file string) bool { return !reportCopy.MatchString(path.Base(file)) }

// Fingerprint is one value that is equal for equal checkouts.
func (s Sums) Fingerprint() string {
	hash := sha256.New()
	for _, file := range slices.Sorted(maps.Keys(s)) {
		_, _ = fmt.Fprintf(hash, "%s\x00%s\x00", file, s[file])
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Extends reports whether s is earlier with nothing changed but files added.
func (s Sums) Extends(earlier Sums) bool {
	for file, sum := range earlier {
		if s[file] != sum {
			return false
		}
	}
	return true
}

// With returns the sums that the checkout would have after the edits.
func (s Sums) With(edits []Edit) Sums {
	after := maps.Clone(s)
	for _, edit := range edits {
		if edit.New == nil {
			delete(after, edit.Path)
		} else if counts(edit.Path) {
			hash := sha256.Sum256(edit.New.Content)
			after[edit.Path] = sumOf(edit.New.Mode, hash[:])
		}
	}
	return after
}

func sumOf(mode fs.FileMode, hash []byte) string {
	return kindOf(mode) + hex.EncodeToString(hash[:16])
}

// kindOf keeps as much of a mode as git does.
func kindOf(mode fs.FileMode) string {
	switch {
	case mode&fs.ModeSymlink != 0:
		return "l"
	case mode&0o100 != 0:
		return "x"
	}
	return "f"
}

// Sums hashes the checkout's files that git does not ignore. It reads only
// those whose stat changed since a call with the same cache file.
func (p Project) Sums(ctx context.Context, cacheFile string) (Sums, error) {
	files, err := p.filesIn(ctx, p.Top)
	if err != nil {
		return nil, err
	}
	cache := loadStatCache(cacheFile, len(files))
	sums := make(Sums, len(files))
	for _, file := range files {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if sum, ok := cache.sum(p.Top, file); ok && counts(file) {
			sums[file] = sum
		}
	}
	cache.save(cacheFile)
	return sums, nil
}
