package proc

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// job is a command with nothing left to look up, as the supervisor gets it.
type job struct {
	Path, Dir string
	Argv, Env []string
}

// repositoryVariables tie git to one repository. Git sets them for its hooks,
// and a test that inherited them would write to the user's index.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS",
	"GIT_DIR", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX",
	"GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_QUARANTINE_PATH",
	"GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

func newJob(c Command) (job, error) {
	if len(c.Argv) == 0 || c.Argv[0] == "" {
		return job{}, errors.New("the command is empty")
	}
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return job{}, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return job{}, fmt.Errorf("cannot run %s in %s: there is no such folder", c.Argv[0], dir)
	}
	env := environment(dir, c.Env)
	path, err := lookPath(c.Argv[0], dir, env["PATH"])
	if err != nil {
		return job{}, &exec.Error{Name: c.Argv[0], Err: err}
	}
	j := job{Path: path, Dir: dir, Argv: c.Argv}
	for key, value := range env {
		j.Env = append(j.Env, key+"="+value)
	}
	slices.Sort(j.Env)
	return j, nil
}

func environment(dir string, added []string) map[string]string {
	env := map[string]string{}
	for _, entry := range slices.Concat(os.Environ(), repositoryVariables, []string{"OLDPWD", "PWD=" + dir}, added) {
		if key, value, ok := strings.Cut(entry, "="); ok {
			env[key] = value
		} else {
			delete(env, key)
		}
	}
	return env
}

// Getenv returns a variable of this process, with entries such as those of Command.Env laid over it.
func Getenv(added []string, name string) string {
	for _, entry := range slices.Backward(added) {
		if key, value, _ := strings.Cut(entry, "="); key == name {
			return value
		}
	}
	return os.Getenv(name)
}

// lookPath is needed since exec.LookPath knows only this process's PATH and folder.
func lookPath(name, dir, searchPath string) (string, error) {
	if strings.Contains(name, "/") {
		path := resolve(dir, name)
		return path, executable(path)
	}
	for _, folder := range filepath.SplitList(searchPath) {
		// An empty entry is a slip far more often than a wish to run the project's files.
		if path := resolve(dir, folder+"/"+name); folder != "" && executable(path) == nil {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func executable(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return exec.ErrNotFound
	case err != nil:
		return err
	case info.IsDir() || info.Mode()&0o111 == 0:
		return fs.ErrPermission
	}
	return nil
}
