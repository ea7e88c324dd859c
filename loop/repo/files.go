package repo

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// maxLooseFiles bounds the walk of a folder that is in no repository, which may be a whole home.
const maxLooseFiles = 200_000

// litter is what tools leave behind, whether or not the project thought to ignore it.
var litter = []string{
	"node_modules", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox",
	".nyc_output", ".gradle", ".venv", ".DS_Store", ".coverage", "*.pyc", "*.egg-info", ".aider*", ".*.sw[op]",
}

// outputFolders are litter only beside one of the manifests whose tool builds into them.
var outputFolders = map[string][]string{
	"target": {"Cargo.toml", "pom.xml"},
	"build":  {"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"},
}

// Files lists the files below Root that git does not ignore, sorted and relative to Root.
func (p Project) Files(ctx context.Context) ([]string, error) {
	return p.filesIn(ctx, p.Root)
}

func (p Project) filesIn(ctx context.Context, dir string) ([]string, error) {
	if p.HasRepository() {
		return CheckoutFiles(ctx, dir)
	}
	return walk(dir)
}

// CheckoutFiles lists the files that are present and not ignored below a
// folder of any checkout, those of submodules included.
func CheckoutFiles(ctx context.Context, dir string) ([]string, error) {
	git := Git{Dir: dir}
	var files []string
	var untracked errgroup.Group
	untracked.Go(func() (err error) {
		files, err = git.Untracked(ctx)
		return err
	})
	tracked, err := git.List(ctx, "ls-files", "-z")
	if err := cmp.Or(err, untracked.Wait()); err != nil {
		return nil, err
	}
	kinds := folderKinds{}
	for _, file := range slices.Compact(tracked) {
		isDir, present := kinds.of(dir, file)
		switch {
		case !present: // Deleted, or outside a sparse checkout.
		case !isDir:
			files = append(files, file)
		case exists(filepath.Join(dir, file, ".git")):
			inner, _ := CheckoutFiles(ctx, filepath.Join(dir, file)) // A broken submodule has no files to offer.
			for _, name := range inner {
				files = append(files, path.Join(file, name))
			}
		}
	}
	slices.Sort(files)
	return files, nil
}

// folderKinds tells, by folder and name, which entries are folders. Listing a folder costs far less than a stat of each entry.
type folderKinds map[string]map[string]bool

func (k folderKinds) of(top, file string) (isDir, present bool) {
	folder, name := path.Split(file)
	if k[folder] == nil {
		entries, _ := os.ReadDir(filepath.Join(top, folder))
		k[folder] = make(map[string]bool, len(entries))
		for _, entry := range entries {
			k[folder][entry.Name()] = entry.IsDir()
		}
	}
	if isDir, listed := k[folder][name]; listed {
		return isDir, true
	}
	// Some file systems list a name in another case, or another Unicode form, than git has it.
	info, err := os.Lstat(filepath.Join(top, file))
	return err == nil && info.IsDir(), err == nil
}

// Untracked lists the untracked files below Dir that are neither ignored nor
// litter, relative to Dir. Nested repositories are left out.
func (g Git) Untracked(ctx context.Context) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	for _, pattern := range litter {
		args = append(args, "--exclude="+pattern)
	}
	files, err := g.List(ctx, args...)
	generated := map[string]bool{".": false}
	var inGenerated func(dir string) bool
	inGenerated = func(dir string) bool {
		if _, known := generated[dir]; !known {
			generated[dir] = inGenerated(path.Dir(dir)) || isGenerated(filepath.Join(g.Dir, dir))
		}
		return generated[dir]
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return strings.HasSuffix(file, "/") || inGenerated(path.Dir(file))
	}), err
}

// isGenerated reports whether a folder is a virtual environment or a build's output.
func isGenerated(dir string) bool {
	return exists(filepath.Join(dir, "pyvenv.cfg")) ||
		slices.ContainsFunc(outputFolders[filepath.Base(dir)], func(manifest string) bool {
			return exists(filepath.Join(filepath.Dir(dir), manifest))
		})
}

func isLitter(name string) bool {
	return name == ".git" || slices.ContainsFunc(litter, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func walk(dir string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".": // What cannot be read is no part of the project.
		case entry.IsDir() && (isLitter(entry.Name()) || isGenerated(filepath.Join(dir, file))):
			return fs.SkipDir
		case len(files) == maxLooseFiles:
			return fmt.Errorf("%s is in no git repository and holds over %d files; run truegreen in the project's own folder", dir, maxLooseFiles)
		case !entry.IsDir() && !isLitter(entry.Name()):
			files = append(files, file)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}
