package journal

import (
	"os"
	"slices"
	"time"
)

// runsWithLogs is how many of a repository's newest runs keep their logs. Journals, reports and patches stay until a sweep.
const runsWithLogs = 50

func (s Store) prune() {
	entries, _ := os.ReadDir(s.RunsDir())
	var ids []string
	for _, entry := range entries {
		if _, err := os.Stat(s.runFile(entry.Name(), logsFolder)); err == nil {
			ids = append(ids, entry.Name())
		}
	}
	if len(ids) <= runsWithLogs {
		return
	}
	// Ids hold the local time to the second, which does not put every run in order.
	started := map[string]time.Time{}
	for _, id := range ids {
		start, _ := s.start(id) // A run with no start counts as the oldest.
		started[id] = start.Started
	}
	slices.SortFunc(ids, func(a, b string) int { return started[b].Compare(started[a]) })
	for _, id := range ids[runsWithLogs:] {
		if !s.alive(id) {
			_ = os.RemoveAll(s.runFile(id, logsFolder))
		}
	}
}
