package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"truegreen/internal/testenv"
	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/result"
)

// patience only turns a hang into a failure that says what was awaited.
const patience = 3 * time.Minute

// rig is the project in testdata/faults, with staged, unstaged and untracked work in its checkout.
type rig struct {
	t              *testing.T
	checkout, work string
	env            []string
	store          journal.Store
	// Every process inherits the writing end of a pipe, which therefore ends when the last of them does.
	lifeline, held *os.File
}

// pythonFolder leads past a version manager's wrapper, which takes far longer than the check.
var pythonFolder = sync.OnceValue(func() string {
	out, _ := exec.Command("python3", "-c", "import sys; print(sys.executable, end='')").Output()
	return filepath.Dir(string(out))
})

func newRig(t *testing.T, agent string) *rig { return newRigOn(t, testenv.Folder(t, ""), agent) }

// newRigOn keeps all that Truegreen writes in one folder, $DISK, and the rig's own files elsewhere.
func newRigOn(t *testing.T, disk, agent string) *rig {
	testenv.Program(t, "python3")
	r := &rig{t: t, checkout: filepath.Join(disk, "project"), work: testenv.Folder(t, testenv.Read(t, "testdata/faults", "tools.txtar"))}
	r.check(os.CopyFS(r.checkout, os.DirFS(testenv.Repository(t, testenv.Read(t, "testdata/faults", "project.txtar")))))
	r.env = append(os.Environ(), "WORK="+r.work, "DISK="+disk, "AGENT="+agent, "REAL_GIT="+testenv.Program(t, "git"),
		"PATH="+r.work+"/bin:"+pythonFolder()+":"+os.Getenv("PATH"), "XDG_CACHE_HOME="+disk+"/cache", "TMPDIR="+disk,
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	testenv.Write(t, r.checkout, "notes", "staged\n")
	r.git("add", "notes")
	testenv.Write(t, r.checkout, "notes", "unstaged\n")
	testenv.Write(t, r.checkout, "draft", "untracked\n")
	project, err := repo.Find(t.Context(), r.checkout)
	r.check(err)
	r.store, err = journal.Open(project)
	r.check(err)
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) git(args ...string) string { return testenv.Git(r.t, r.checkout, args...) }

// command is a use of truegreen that leaves its process id in the file "victim".
func (r *rig) command(line string) *exec.Cmd {
	if r.held == nil {
		var err error
		r.lifeline, r.held, err = os.Pipe()
		r.check(err)
	}
	cmd := exec.CommandContext(r.t.Context(), "sh", "-c", `echo $$ >"$WORK/victim"; exec truegreen `+line)
	// The lower descriptors are put to other uses on the way down.
	cmd.Dir, cmd.Env, cmd.ExtraFiles = r.checkout, r.env, append(make([]*os.File, 6), r.held)
	return cmd
}

// run expects an exit code, and returns the output.
func (r *rig) run(line string, code int) string {
	r.t.Helper()
	cmd := r.command(line)
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		r.t.Fatalf("`truegreen %s` ended with %v, want exit code %d:\n%s", line, cmd.ProcessState, code, out)
	}
	return string(out)
}

// arm has the file "fault" run at a step of a clock.
func (r *rig) arm(clock string, step int) {
	r.check(errors.Join(os.RemoveAll(filepath.Join(r.work, "ticks")), os.RemoveAll(filepath.Join(r.work, "struck"))))
	testenv.Write(r.t, r.work, "moment", fmt.Sprintln(clock, step))
}

func (r *rig) disarm() { testenv.Write(r.t, r.work, "moment", "") }

func (r *rig) struck() bool {
	_, err := os.Stat(filepath.Join(r.work, "struck"))
	return err == nil
}

// awaitQuiet waits until every process that the rig's commands started has ended.
func (r *rig) awaitQuiet() {
	r.t.Helper()
	_, _ = r.held.Close(), r.lifeline.SetReadDeadline(time.Now().Add(patience))
	defer r.lifeline.Close()
	r.held = nil
	if _, err := io.ReadAll(r.lifeline); err != nil {
		r.t.Fatalf("a process was left behind: %v", err)
	}
}

// files returns the mode and content of each of the user's files, and of git's record of where they stand.
func (r *rig) files() map[string]string {
	files := map[string]string{}
	for _, name := range []string{".git/index", ".git/HEAD", ".git/config", ".git/refs/heads/main"} {
		files[name] = testenv.Read(r.t, r.checkout, name)
	}
	r.check(fs.WalkDir(os.DirFS(r.checkout), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files[name] = fmt.Sprint(info.Mode(), " ", testenv.Read(r.t, r.checkout, name))
		}
		return err
	}))
	return files
}

func (r *rig) runs() (runs []journal.Run) {
	r.t.Helper()
	for _, start := range r.store.List() {
		run, err := r.store.Read(start.ID)
		r.check(err)
		runs = append(runs, run)
	}
	return runs
}

// audit checks what must hold after any fault, once all is quiet.
func (r *rig) audit() {
	r.t.Helper()
	r.awaitQuiet()
	if damaged, unreadable := r.store.Damaged(), r.store.Unreadable(time.Time{}); len(damaged)+len(unreadable) > 0 {
		r.t.Errorf("journals do not open: %v %v", damaged, unreadable)
	}
	for _, run := range r.runs() {
		if run.Running || run.Damaged {
			r.t.Errorf("run %s: running %v, damaged %v", run.ID, run.Running, run.Damaged)
		}
		if run.Outcome == result.OutcomeVerified {
			r.auditVerified(run)
		}
	}
	r.check(fs.WalkDir(os.DirFS(r.checkout), ".git", func(name string, _ fs.DirEntry, err error) error {
		if name == ".git/truegreen" { // Its locks end with their holders.
			return fs.SkipDir
		} else if strings.HasSuffix(name, ".lock") {
			r.t.Errorf("the lock %s was left behind", name)
		}
		return err
	}))
	r.git("fsck", "--no-dangling")
}

// auditVerified reads the commit itself, and believes nothing else that the run says.
func (r *rig) auditVerified(run journal.Run) {
	r.t.Helper()
	commit := run.Change.Commit
	holds := func(file string) string { return r.git("show", commit+":"+file) }
	sound := holds("src/hall")+holds("src/porch")+holds("src/attic") == "ononon" && holds("tests/run.sh") == r.git("show", "main:tests/run.sh")
	if run.Kind == journal.Grow {
		sound = strings.Contains(holds("tests/check.py"), "post.LIMIT == 10") && holds("post.py") == "LIMIT = 10"
	}
	if !sound || run.Branch() != "" && r.git("rev-parse", run.Branch()) != commit {
		r.t.Errorf("run %s is falsely verified:\n%s", run.ID, r.git("diff", "main", commit))
	}
}
