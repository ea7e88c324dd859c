package loop

import (
	"os"
	"path/filepath"

	"truegreen/loop/journal"
	"truegreen/loop/repo"
	"truegreen/loop/report"
)

func (r *run) writeReports(end journal.End) {
	ended := r.journal.Preview(end)
	markdown := report.Markdown(ended)
	if r.config.Reports != "" {
		if err := writeInto(r.Root, map[string][]byte{filepath.Join(r.config.Reports, repo.ReportCopyName(ended.ID)): markdown}); err != nil {
			r.note("The report could not be copied to %s: %v", r.config.Reports, err)
		}
	}
	if err := os.WriteFile(ended.ReportPath(), markdown, 0o600); err != nil {
		r.note("The report could not be written: %v", err)
	}
}
