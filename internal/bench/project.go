package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// project is a git repository in the scratch folder.
type project struct {
	*bench
	dir string
}

func (b *bench) project(files map[string]string) project {
	p := project{b, must(os.MkdirTemp(b.scratch, "project-"))}
	for name, content := range files {
		p.write(name, content)
	}
	p.run(0, "git", "init", "-q")
	p.commit()
	return p
}

func (p project) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o755))
	check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
}

func (p project) commit() {
	p.run(0, "git", "add", "-A")
	p.run(0, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "-qm", "Start")
}

func (p project) command(argv ...string) *exec.Cmd {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir, command.Env = p.dir, append(os.Environ(), "XDG_CACHE_HOME="+filepath.Join(p.scratch, "cache"), "GOCACHE="+p.goCache)
	return command
}

// cost is what one process took. Its megabytes are the peak of its own resident memory, without its children's.
type cost struct{ seconds, megabytes float64 }

// run measures a command, which must exit with the given code.
func (p project) run(code int, argv ...string) (spent cost) {
	var output bytes.Buffer
	command := p.command(argv...)
	command.Stdout, command.Stderr = &output, &output
	began := time.Now()
	check(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case <-ended:
			if spent.seconds = time.Since(began).Seconds(); command.ProcessState.ExitCode() != code {
				log.Panicf("%v exited with %d, not %d:\n%s", argv, command.ProcessState.ExitCode(), code, output.Bytes()[max(0, output.Len()-2000):])
			}
			return spent
		case <-time.After(2*time.Millisecond + time.Since(began)/100):
			spent.megabytes = max(spent.megabytes, memory(command.Process.Pid, "VmHWM"))
		}
	}
}

// memory reads a field of a process's status, in megabytes.
func memory(pid int, field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // A process that has ended has none.
	match := regexp.MustCompile(field + `:\s*(\d+)`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	return must(strconv.ParseFloat(string(match[1]), 64)) * 1024 / 1e6
}

// processorTime adds up how long a process's threads have run.
func processorTime(pid int) (total time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		var ran time.Duration
		content, _ := os.ReadFile(file)
		_, _ = fmt.Sscan(string(content), &ran) // A thread may have ended.
		total += ran
	}
	return total
}

// numbered repeats a text for each number from 1, which stands in for its #.
func numbered(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		text.WriteString(strings.ReplaceAll(format, "#", strconv.Itoa(i)))
	}
	return text.String()
}
