package loop

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"truegreen/loop/internal/secret"
	"truegreen/loop/internal/shard"
	"truegreen/loop/result"
)

// relink returns checks in which the paths of logs and transcripts are replaced.
func relink(checks []result.Check, replace func(path string, failed bool) string) []result.Check {
	checks = slices.Clone(checks)
	for i := range checks {
		check := &checks[i]
		check.Log, check.Cases = replace(check.Log, !result.Gate{Checks: checks[i : i+1]}.Green()), slices.Clone(check.Cases)
		for j, c := range check.Cases {
			check.Cases[j].Transcript = replace(c.Transcript, c.Status.Red() || c.Status == result.Flaky)
		}
	}
	return checks
}

// pack takes along the ends of the logs and transcripts of failures, since the shard's machine may soon be gone.
func pack(checks []result.Check) ([]result.Check, map[string]string) {
	const longest, most = 256 << 10, 200
	files := map[string]string{}
	return relink(checks, func(file string, failed bool) string {
		if !failed || len(files) == most {
			return ""
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return ""
		}
		name := strconv.Itoa(len(files)) + filepath.Ext(file)
		files[name] = strings.ToValidUTF8(string(content[max(0, len(content)-longest):]), "")
		return name
	}), files
}

// unpack keeps a shard's logs and transcripts with this run, under names of its own.
func (r *run) unpack(from shard.Result) []result.Check {
	return relink(from.Checks, func(name string, _ bool) string {
		content, packed := from.Files[name]
		if !packed {
			return ""
		}
		file := r.nextLog("shard " + strconv.Itoa(from.ID.Index))
		if path.Ext(name) == ".md" {
			file = strings.TrimSuffix(file, ".log") + ".md"
		}
		if os.WriteFile(file, []byte(secret.Clean(content)), 0o600) != nil {
			return ""
		}
		return file
	})
}
