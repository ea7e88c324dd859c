package journal

import (
	"fmt"
	"os"
	"slices"
	"time"
)

// Damaged names each run that List skips, because its journal does not say what it is or whose.
func (s Store) Damaged() []error {
	var damaged []error
	for _, id := range s.startless() {
		damaged = append(damaged, s.noStart(id))
	}
	return damaged
}

// Unreadable lists the runs, written to since a time, whose journals have no start. It cannot be told whose checkout they are.
func (s Store) Unreadable(since time.Time) []string {
	return slices.DeleteFunc(s.startless(), func(id string) bool {
		info, err := os.Stat(s.runFile(id))
		return err != nil || info.ModTime().Before(since)
	})
}

// DamagedCounts names the damaged failure counts of the loops that some runs belong to.
func (s Store) DamagedCounts(runs []Run) []error {
	var damaged []error
	seen := map[string]bool{"": true}
	for _, run := range runs {
		if seen[run.Loop] {
			continue
		}
		seen[run.Loop] = true
		if _, err := s.Failures(run.Loop); err != nil {
			damaged = append(damaged, err)
		}
	}
	return damaged
}

func (s Store) startless() []string {
	_, folders := s.allStarts()
	var ids []string
	for _, id := range folders {
		// A run that is just beginning, or was killed then, has no journal and nothing to lose.
		_, noJournal := os.Stat(s.runFile(id, eventsFile))
		_, noReport := os.Stat(Run{Dir: s.runFile(id)}.ReportPath())
		if (noJournal == nil || noReport == nil) && !s.alive(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (s Store) noStart(id string) error {
	return fmt.Errorf("run %s is skipped, because its journal is damaged; delete %s to be rid of it", id, s.runFile(id))
}
