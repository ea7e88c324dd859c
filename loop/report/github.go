package report

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// UnderActions reports whether GitHub's runner reads this process's output for commands.
func UnderActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

// The runner takes "::" for a command after any white space at the start of a line, and "##[" anywhere.
var commandStart = regexp.MustCompile(`(^|[\r\n])([\s\v\x{85}\p{Z}\p{Cf}]*):(:)`)

// Inert returns whole lines in which, under GitHub Actions, nothing is a workflow command.
func Inert(lines string) string {
	if !UnderActions() {
		return lines
	}
	return commandStart.ReplaceAllString(withoutOldCommands(lines), "$1$2: $3")
}

func withoutOldCommands(text string) string { return strings.ReplaceAll(text, "##[", "## [") }

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// Annotations returns the workflow commands that mark a run's problems on their lines.
func Annotations(run journal.Run) []byte {
	const most = 50 // GitHub shows fewer still, and the summary has the rest.
	var p page
	problems := problemsOf(run)
	for _, each := range problems[:min(len(problems), most)] {
		properties := "title=" + commandProperty.Replace(each.title)
		if each.at.File != "" {
			properties += ",file=" + commandProperty.Replace(each.at.File)
		}
		if each.at.File != "" && each.at.Line > 0 {
			properties += fmt.Sprintf(",line=%d", each.at.Line)
		}
		text := each.text
		if text == "" {
			text = each.title
		}
		p.line("::%s %s::%s", each.level(), withoutOldCommands(properties), withoutOldCommands(commandData.Replace(text)))
	}
	return p.Bytes()
}

// StepSummary returns the Markdown for a job's page. It stays well within GitHub's 1 MiB.
func StepSummary(run journal.Run) []byte {
	const longest, detailed, listed = 400 << 10, 50, 100
	var p page
	p.line("## Truegreen: %s\n\n%s\n", title(run.Outcome), prose(clip(run.Reason, 2000)))
	p.fact("Run", Code(subject(run)))
	if run.Shards > 0 {
		p.fact("Merged from", result.Plural(run.Shards, "shard", "shards"))
	}
	p.fact("Checked", checked(run))
	if len(run.Fixed) > 0 {
		p.fact("Fixed", prose(clip(Few(run.Fixed), 2000)))
	}
	if len(run.Broke) > 0 {
		p.fact("Broke", prose(clip(Few(run.Broke), 2000)))
	}
	for _, note := range run.Notes[:min(len(run.Notes), detailed)] {
		p.fact("Note", prose(clip(note, 1000)))
	}
	checks := run.Gate().Checks
	if len(checks) > 0 {
		p.line("\n| Layer | Check | Result | Time |\n|---|---|---|---|")
	}
	for _, check := range checks[:min(len(checks), listed)] {
		p.line("| %s | %s | %s; %s | %s |", cell(clip(check.Layer, 200)), cell(clip(check.Name, 200)), result.Count(check.Cases), prose(string(check.State)), span(check.Seconds))
	}
	problems := problemsOf(run)
	for i, each := range problems {
		if i == detailed || p.Len() > longest {
			p.line("\nAnd %d more, which `--junit` and `--json` list.", len(problems)-i)
			break
		}
		p.heading(3, Code(each.title))
		p.fact("At", codeOrNothing(Place(each.at)))
		if each.text != "" {
			p.WriteString("\n" + Block("text", each.text))
		}
	}
	if run.Outcome == result.OutcomeVerified {
		p.line("\nVerified means that these checks passed, not that the code is correct.")
	}
	p.line("")
	return p.Bytes()
}
