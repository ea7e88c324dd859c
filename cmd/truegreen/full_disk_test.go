package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"truegreen/internal/testenv"
)

// smallDisk names a small file system, in a copy of this test that has its own mounts.
const smallDisk = "TRUEGREEN_TEST_SMALL_DISK"

func TestFullDisk(t *testing.T) {
	disk := os.Getenv(smallDisk)
	if disk == "" {
		t.Parallel()
		onSmallDisk(t)
		return
	}
	filler := filepath.Join(disk, "filler")
	fill := "cat /dev/zero >'" + filler + "' 2>/dev/null"
	r := newRigOn(t, disk, "honest")
	before := r.files()
	expectRefusal := func(line string) {
		t.Helper()
		expectIn(t, strings.ToLower(r.run(line, 3)), "no space left on device")
		r.check(os.Remove(filler))
		r.audit()
		if diff := cmp.Diff(before, r.files()); diff != "" {
			t.Errorf("`%s` changed the checkout:\n%s", line, diff)
		}
	}
	_ = exec.Command("sh", "-c", fill).Run()
	expectRefusal("gate lamps")
	for clock, step := range map[string]int{"agent": 3, "tests": onTheChange, "commands": 30} {
		r.during(clock, step, fill)
		expectRefusal("fix lamps")
	}
	r.disarm()
	r.run("fix lamps", 0)
	_ = exec.Command("sh", "-c", fill).Run()
	expectRefusal("apply")
	expectIn(t, r.run("apply --json", 0), `"exact": true`)
}

// onSmallDisk runs the test again in a user namespace, where anyone may mount a tmpfs.
func onSmallDisk(t *testing.T) {
	disk := testenv.Folder(t, "")
	mounted := func(command ...string) ([]byte, error) {
		const script = `mount -t tmpfs -o size=4m tmpfs "$` + smallDisk + `" && exec "$@"`
		cmd := exec.Command("unshare", append([]string{"--map-root-user", "--mount", "sh", "-c", script, "sh"}, command...)...)
		cmd.Env = append(os.Environ(), smallDisk+"="+disk)
		return cmd.CombinedOutput()
	}
	if out, err := mounted("true"); err != nil {
		t.Skipf("no tmpfs can be mounted here, which leaves TestFileSizeLimit: %v %s", err, out)
	}
	if out, err := mounted(os.Args[0], "-test.run=^TestFullDisk$"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// TestFileSizeLimit stops the journal at its start and in mid-run, on any system.
func TestFileSizeLimit(t *testing.T) {
	t.Parallel()
	r := newRig(t, "honest")
	before := r.files()
	for _, blocks := range []int{0, 4} {
		cmd := r.command("fix lamps")
		cmd.Args[2] = strings.Replace(cmd.Args[2], "exec ", fmt.Sprintf("ulimit -f %d; exec ", blocks), 1)
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), "file too large") {
			t.Errorf("with %d blocks it ended with %v:\n%s", blocks, cmd.ProcessState, out)
		}
		r.audit()
	}
	if diff := cmp.Diff(before, r.files()); diff != "" {
		t.Errorf("the checkout changed:\n%s", diff)
	}
	r.run("fix lamps", 0)
}
