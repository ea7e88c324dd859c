package proc

import (
	"io"
	"os"
	"sync"
)

// pipes opens pipes, keeps the first error, and closes them together.
type pipes struct {
	files []*os.File
	err   error
}

func (p *pipes) open() (r, w *os.File) {
	if p.err == nil {
		r, w, p.err = os.Pipe()
		p.files = append(p.files, r, w)
	}
	return r, w
}

// feed copies input to a pipe. Unlike exec.Cmd, it never waits for a reader that blocks.
func (p *pipes) feed(input io.Reader) *os.File {
	r, w := p.open()
	if p.err == nil {
		go func() {
			_, _ = io.Copy(w, input) // The command need not read it all.
			_ = w.Close()
		}()
	}
	return r
}

func (p *pipes) close() {
	for _, file := range p.files {
		_ = file.Close()
	}
}

// sink serialises writes, and hides their errors so that a full disk cannot end the command by SIGPIPE.
type sink struct {
	mu *sync.Mutex
	to io.Writer
}

func (s *sink) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.to != nil {
		_, _ = s.to.Write(data)
	}
	return len(data), nil
}

// sinks returns one writer twice for merged output, which makes exec.Cmd use one pipe and so keep the order.
func sinks(c Command) (stdout, stderr io.Writer) {
	out := &sink{mu: new(sync.Mutex), to: c.Output}
	if c.Stderr == nil {
		return out, out
	}
	return out, &sink{mu: out.mu, to: c.Stderr}
}
