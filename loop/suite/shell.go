package suite

import (
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
)

var plainWord = lazyregexp.New(`^[A-Za-z0-9_@%+=:,./-]+$`)

// Quote joins words into a POSIX shell line in which each stays one word.
// The Quote of mvdan.cc/sh refuses a newline or a tab in POSIX mode, and tests have those in their names.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// fromRoot makes a shell line for the suite's folder work from Root.
func (s Site) fromRoot(line string) string {
	if s.Dir != "." {
		return "cd " + Quote("./"+s.Dir) + " && " + line
	}
	return line
}

// rerun renders a command that is run in the suite's folder as a shell line that works from Root.
func (s Site) rerun(argv ...string) string { return s.fromRoot(Quote(argv...)) }

// rerunWith is rerun for a command with variables of its own.
func (s Site) rerunWith(env []string, argv ...string) string {
	if len(env) > 0 {
		argv = slices.Concat([]string{"env"}, env, argv)
	}
	return s.rerun(argv...)
}

// rerunCheck renders the check's own command as a shell line that works from Root.
func (s Site) rerunCheck() string {
	if s.Dir == "." {
		return s.Run
	}
	return s.rerun("sh", "-c", s.Run)
}
