package workspace

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// stamp is a file's state as stat gives it. No program can set Changed, so an edit cannot hide.
type stamp struct {
	Mode              fs.FileMode
	Size              int64
	Modified, Changed int64
	Inode             uint64
}

// folderStamp stands for every folder, since only what is in them matters.
var folderStamp = stamp{Mode: fs.ModeDir}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return folderStamp
	}
	s := stamp{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.addSystemFields(info)
	return s
}

// stampAt returns the zero stamp for a file that is not there.
func stampAt(file string) stamp {
	info, err := os.Lstat(file)
	if err != nil {
		return stamp{}
	}
	return stampOf(info)
}

func (s stamp) isLink() bool { return s.Mode&fs.ModeSymlink != 0 }

func (s stamp) isRegular() bool { return s != stamp{} && s.Mode.IsRegular() }

// isContent leaves out folders, and sockets and the like.
func (s stamp) isContent() bool { return s.isRegular() || s.isLink() }

// walk visits what is below dir, by its path appended to name, and follows no
// link. It enters a folder if visit returns true, and passes over one that it cannot read.
func walk(dir, name string, visit func(file string, info fs.FileInfo) bool) {
	for _, info := range entriesOf(dir) {
		if file := path.Join(name, info.Name()); visit(file, info) && info.IsDir() {
			walk(filepath.Join(dir, info.Name()), file, visit)
		}
	}
}

func entriesOf(dir string) []fs.FileInfo {
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	infos, _ := folder.Readdir(-1)
	return infos
}

// walkAhead is walk for large trees, which it reads on all cores. Visit is still called by
// one goroutine, and for a folder before what is in it, but otherwise in no order.
func walkAhead(dir, name string, visit func(file string, info fs.FileInfo) bool) {
	type folder struct {
		dir, name string
		entries   []fs.FileInfo
	}
	most := 4 * runtime.GOMAXPROCS(0)
	waiting, read := []folder{{dir: dir, name: name}}, make(chan folder, most)
	for reading := 0; reading+len(waiting) > 0; reading-- {
		for ; reading < most && len(waiting) > 0; reading++ {
			next := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			go func() { read <- folder{next.dir, next.name, entriesOf(next.dir)} }()
		}
		done := <-read
		for _, info := range done.entries {
			if file := path.Join(done.name, info.Name()); visit(file, info) && info.IsDir() {
				waiting = append(waiting, folder{dir: filepath.Join(done.dir, info.Name()), name: file})
			}
		}
	}
}

// parents yields the folders above a relative slash path, nearest first, without ".".
func parents(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := strings.LastIndexByte(file, '/'); end > 0 && yield(file[:end]); {
			end = strings.LastIndexByte(file[:end], '/')
		}
	}
}

// addParents adds the folders above file to a set that holds the parents of all its members.
func addParents(folders map[string]bool, file string) {
	for parent := range parents(file) {
		if folders[parent] {
			return
		}
		folders[parent] = true
	}
}

// below returns file's path relative to dir, if it is dir or inside it. Both are clean.
func below(dir, file string) (string, bool) {
	if file == dir {
		return ".", true
	}
	return strings.CutPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

func within(dir, file string) bool {
	_, ok := below(dir, file)
	return ok
}

func hasFolder(file, name string) bool {
	return strings.Contains("/"+file+"/", "/"+name+"/")
}

func matchesAny(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
	}
	return false
}

func resolve(dir, file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(dir, file)
}

func realPath(file string) (string, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

// openUp lets the owner list and change a folder.
func openUp(dir string, info fs.FileInfo) {
	if info.IsDir() && info.Mode()&0o700 != 0o700 {
		_ = os.Chmod(dir, info.Mode()|0o700) // What needs it reports the failure.
	}
}

// removeAll is os.RemoveAll for folders that may be read-only.
func removeAll(file string) error {
	err := os.RemoveAll(file)
	if info, statErr := os.Lstat(file); err == nil || statErr != nil || !info.IsDir() {
		return err
	}
	_ = os.Chmod(file, 0o700)
	walk(file, file, func(inner string, info fs.FileInfo) bool {
		openUp(inner, info)
		return true
	})
	return os.RemoveAll(file)
}

// makeFolder leaves a real, writable folder at dir, whatever was there.
func makeFolder(dir string) error {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		openUp(dir, info)
		return nil
	}
	return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755))
}

// emptyExcept removes all that is in dir but the named entries.
func emptyExcept(dir string, keep ...string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !slices.Contains(keep, entry.Name()) {
			err = errors.Join(err, removeAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// replaceFile writes a new file in one step, and never through a link.
func replaceFile(file string, content []byte) error {
	temporary := file + ".new"
	if err := errors.Join(removeAll(temporary), os.WriteFile(temporary, content, 0o644)); err != nil {
		return err
	}
	if stampAt(file) == folderStamp {
		_ = removeAll(file) // Rename reports what is left in the way.
	}
	return os.Rename(temporary, file)
}

// copyIndex keeps the index's time, by which git knows which of its entries to distrust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(replaceFile(to, content), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
