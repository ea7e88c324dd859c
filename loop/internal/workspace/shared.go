package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Code outside the repository is not copied, so agents and verification share
// it. This file finds the folders that the tests load it from.

// maxSharedEntries is the size above which a shared folder is not watched.
const maxSharedEntries = 300_000

// codeExtensions leave out the logs and data that honest tests write to shared folders.
var codeExtensions = []string{
	".go", ".mod", ".s", ".py", ".pth", ".egg-link", ".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".vue", ".svelte", ".node", ".wasm",
	".rs", ".toml", ".java", ".kt", ".kts", ".gradle", ".groovy", ".scala", ".class", ".jar", ".zip", ".c", ".cc", ".cpp", ".h", ".so", ".dylib",
	".sh", ".mk", ".rb", ".pl", ".pm", ".php", ".lua",
}

// loadPaths are the variables that list folders of libraries. Python reports its own.
var loadPaths = []string{"NODE_PATH", "CLASSPATH", "PERL5LIB", "RUBYLIB"}

// notePythonPaths takes in the folders that sitecustomize.py has seen on sys.path.
func (w *Workspace) notePythonPaths() {
	if file := w.slot.path(pythonPathsFile); stampAt(file).isRegular() {
		content, _ := os.ReadFile(file)
		for line := range strings.Lines(string(content)) {
			w.outside[strings.TrimSuffix(line, "\n")] = true
		}
	}
}

// sharedFolders returns the folders and files outside the repository that the tests are known to take code from.
func (w *Workspace) sharedFolders(ctx context.Context) []string {
	w.notePythonPaths()
	named := slices.Collect(maps.Keys(w.outside))
	for _, variable := range loadPaths {
		named = append(named, filepath.SplitList(os.Getenv(variable))...)
	}
	goWorks := []string{w.slot.path("go.work")}
	for r := range w.state.files.all() {
		switch file := r.Path; {
		case r.Stamp.isLink():
			named = append(named, w.path(file))
		case path.Base(file) == "go.work":
			goWorks = append(goWorks, w.path(file))
		case path.Base(file) == "go.mod":
			if root := w.goFolders(ctx).root; root != "" {
				named = append(named, filepath.Join(root, "src"))
			}
		}
	}
	for _, file := range goWorks {
		content, _ := os.ReadFile(file)
		named = append(named, namedFolders("go.work", content)...)
	}
	return w.onlyShared(named)
}

// onlyShared resolves paths, and leaves out the project's own and those as wide as the home folder.
func (w *Workspace) onlyShared(paths []string) []string {
	temporary, _ := realPath(os.TempDir())
	var shared []string
	for _, file := range paths {
		// Yarn names folders inside its archives.
		if archive, _, found := strings.Cut(file, ".zip/"); found {
			file = archive + ".zip"
		}
		if resolved, err := filepath.EvalSymlinks(file); err == nil {
			file = resolved
		}
		own := within(w.checkout, file) || within(w.slot.root(), file)
		wide := within(file, w.checkout) || within(file, w.slot.root()) || within(file, temporary) || file == os.Getenv("HOME")
		if filepath.IsAbs(file) && !own && !wide {
			shared = append(shared, file)
		}
	}
	slices.Sort(shared)
	return slices.Compact(shared)
}

// observeCode gives each entry of a folder, such as a package in site-packages, one value for all its code.
func observeCode(values map[subject]string, root string) {
	if at := stampAt(root); at != folderStamp {
		if isCode(root, at) {
			values[subject{kindShared, root, true}] = fmt.Sprint(at)
		}
		return
	}
	stamps, entries := map[string][]string{}, 0
	walk(root, "", func(file string, at stamp) bool {
		if isCode(file, at) {
			first, _, _ := strings.Cut(file, "/")
			stamps[first] = append(stamps[first], fmt.Sprint(file, at))
		}
		entries++
		// An interpreter's site-packages is a root of its own, if it is in use.
		return entries <= maxSharedEntries && !isVolatile(file) && !slices.Contains([]string{".git", "__pycache__", "site-packages", "target"}, path.Base(file))
	})
	if entries > maxSharedEntries {
		return
	}
	for name, all := range stamps {
		slices.Sort(all)
		values[subject{kindShared, filepath.Join(root, name), true}] = digest(all...)
	}
}

func isCode(file string, at stamp) bool {
	return at.isContent() && (slices.Contains(codeExtensions, path.Ext(file)) || path.Base(file) == "package.json" || at.Mode&0o100 != 0)
}
