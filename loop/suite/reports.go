package suite

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// reportFiles lists the files that the check's "report" glob matches.
func (s Site) reportFiles() []string {
	base, pattern := doublestar.SplitPattern(path.Clean(s.Report))
	if !filepath.IsAbs(base) {
		base = filepath.Join(s.folder(), base)
	}
	files, _ := doublestar.Glob(os.DirFS(base), pattern, doublestar.WithNoFollow())
	for i, file := range files {
		files[i] = filepath.Join(base, file)
	}
	return files
}

// reportWatch tells the reports that a run wrote from those that an earlier one left.
type reportWatch struct {
	list   func() []string
	before map[string]os.FileInfo
}

// watchReports notes the files that list gives now, by their absolute paths.
func watchReports(list func() []string) reportWatch {
	return reportWatch{list, statAll(list())}
}

func statAll(files []string) map[string]os.FileInfo {
	infos := map[string]os.FileInfo{}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			infos[file] = info
		}
	}
	return infos
}

// fresh lists the reports that are new or rewritten.
func (w reportWatch) fresh() []string {
	now := statAll(w.list())
	return slices.DeleteFunc(slices.Sorted(maps.Keys(now)), func(file string) bool {
		old := w.before[file]
		return old != nil && old.ModTime().Equal(now[file].ModTime()) && old.Size() == now[file].Size()
	})
}
