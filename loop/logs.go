package loop

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
)

func (r *run) nextLog(name string) string {
	r.logs++
	return r.journal.LogPath(fmt.Sprintf("%03d-%s.log", r.logs, slug(name)))
}

// logFor names a new log or, in a quiet place, the one that each try reuses.
func (r *run) logFor(at place, name string) string {
	if at.quiet {
		return r.journal.LogPath("agent-" + slug(name) + ".log")
	}
	return r.nextLog(name)
}

var notInNames = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// slug makes text fit for the name of a file or a branch.
func slug(text string) string {
	text = strings.Trim(notInNames.ReplaceAllString(secret.Mask(text), "-"), "-")
	return text[:min(len(text), 40)]
}

func withLog(path string, use func(io.Writer) error) error {
	log, err := proc.CreateLog(path)
	if err != nil {
		return err
	}
	defer log.Close()
	return use(log)
}

// tail keeps the end of a program's output, where its complaint is.
func tail(output string) string {
	const kept = 2000
	output = strings.TrimSpace(secret.Mask(output)) // The cut could leave half a secret.
	return strings.ToValidUTF8(output[max(0, len(output)-kept):], "")
}
