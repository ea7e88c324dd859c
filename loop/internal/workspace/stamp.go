package workspace

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"syscall"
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

// walk visits what is below dir, by its path appended to name, and follows no link.
// It enters a folder if visit returns true, and passes over one that it cannot read.
// Folders are read on all cores, but visit is called by one goroutine: for a folder
// before what is in it, and otherwise in no order.
func walk(dir, name string, visit func(file string, at stamp) bool) {
	most := 4 * runtime.GOMAXPROCS(0)
	waiting, read := []folder{{dir: dir, name: name}}, make(chan folder, most)
	for reading := 0; reading+len(waiting) > 0; reading-- {
		for ; reading < most && len(waiting) > 0; reading++ {
			next := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			go func() { read <- next.read() }()
		}
		done := <-read
		for i, file := range done.files {
			if visit(file, done.stamps[i]) && done.stamps[i] == folderStamp {
				waiting = append(waiting, folder{dir: filepath.Join(done.dir, path.Base(file)), name: file})
			}
		}
	}
}

// folder is one step of a walk.
type folder struct {
	dir, name string
	files     []string
	stamps    []stamp
}

func (f folder) read() folder {
	opened, err := os.OpenFile(f.dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return f
	}
	defer opened.Close()
	infos, _ := opened.Readdir(-1)
	prefix := f.name
	if prefix != "" {
		prefix += "/"
	}
	f.files, f.stamps = make([]string, len(infos)), make([]stamp, len(infos))
	for i, info := range infos {
		f.files[i], f.stamps[i] = prefix+info.Name(), stampOf(info)
	}
	return f
}
