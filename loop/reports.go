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
		if err := copyReport(r.Root, r.config.Reports, repo.ReportCopyName(ended.ID), markdown); err != nil {
			r.note("The report could not be copied to %s: %v", r.config.Reports, err)
		}
	}
	if err := os.WriteFile(ended.ReportPath(), markdown, 0o600); err != nil {
		r.note("The report could not be written: %v", err)
	}
}

// copyReport goes through os.Root, so that a link cannot lead it out of the project.
func copyReport(project, folder, name string, markdown []byte) error {
	root, err := os.OpenRoot(project)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return root.WriteFile(filepath.Join(folder, name), markdown, 0o644)
}
