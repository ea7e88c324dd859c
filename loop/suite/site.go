package suite

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// abs returns the absolute path of a file that is relative to Root.
func (s Site) abs(file string) string {
	return filepath.Join(s.Root, filepath.FromSlash(file))
}

// folder returns the absolute path of the suite's folder.
func (s Site) folder() string { return s.abs(s.Dir) }

// in returns the Root-relative path of a name in the suite's folder.
func (s Site) in(name string) string { return path.Join(s.Dir, name) }

// has reports whether Files lists a Root-relative path.
func (s Site) has(file string) bool {
	_, found := slices.BinarySearch(s.Files, file)
	return found
}

// read returns the content of a Root-relative file, or nil if it cannot be read.
func (s Site) read(file string) []byte {
	content, _ := os.ReadFile(s.abs(file))
	return content
}

// under lists the files in and below a Root-relative folder.
func (s Site) under(dir string) []string {
	if dir == "." {
		return s.Files
	}
	from, _ := slices.BinarySearch(s.Files, dir+"/")
	to, _ := slices.BinarySearch(s.Files, dir+"0") // '0' is the byte after '/'.
	return s.Files[from:to]
}

// local returns a Root-relative file as the suite's folder sees it.
func (s Site) local(file string) (string, bool) {
	if s.Dir == "." {
		return file, true
	}
	return strings.CutPrefix(file, s.Dir+"/")
}

// resolve turns a path that a tool printed, absolute or relative to the
// Root-relative folder from, into a Root-relative one. It refuses what is no
// file of the project, such as a dependency.
func (s Site) resolve(from, printed string) (string, bool) {
	file := path.Join(from, filepath.ToSlash(printed))
	if filepath.IsAbs(printed) {
		relative, err := filepath.Rel(s.Root, printed)
		if err != nil {
			return "", false
		}
		file = filepath.ToSlash(relative)
	}
	return file, s.has(file)
}

// named lists the project's files that have a base name.
func (s Site) named(base string) []string {
	var files []string
	for _, file := range s.Files {
		if strings.HasSuffix(file, base) && path.Base(file) == base {
			files = append(files, file)
		}
	}
	return files
}

// withinFolder reports whether a Root-relative path is the folder dir or lies below it.
func withinFolder(dir, file string) bool {
	return dir == "." || file == dir || strings.HasPrefix(file, dir+"/")
}

func (s Site) firstOf(dir string, names []string) string {
	for _, name := range names {
		if s.has(path.Join(dir, name)) {
			return path.Join(dir, name)
		}
	}
	return ""
}

// usersFolder is the suite's folder in the user's checkout, which is where things are installed.
func (s Site) usersFolder() string { return filepath.Join(cmp.Or(s.Origin, s.Root), s.Dir) }

// realPath resolves links, as runners do in the paths that they report.
func realPath(name string) string {
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	return name
}

// nearest returns the closest folder around a file that holds a name, or else the top one.
func (s Site) nearest(name, file string) string {
	dir := path.Dir(file)
	for !s.has(path.Join(dir, name)) && dir != path.Dir(dir) {
		dir = path.Dir(dir)
	}
	return dir
}
