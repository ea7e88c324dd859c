package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"truegreen/loop/guard"
	"truegreen/loop/layers"
	"truegreen/loop/report"
	"truegreen/loop/suite"
)

// Doctor says what is missing and what is protected. It runs none of the project's code.
func (p Project) Doctor(ctx context.Context) (report.Diagnosis, error) {
	s, err := p.loadSetup(ctx)
	if err != nil {
		return report.Diagnosis{}, err
	}
	diagnosis := report.Diagnosis{Root: p.Root, Protected: []guard.Protection{}}
	if version, err := p.Git().Line(ctx, "version"); err != nil {
		diagnosis.Add("git", report.Missing, err.Error())
	} else if err := p.needRepository("the fix loop"); err != nil {
		diagnosis.Add("git", report.Advice, err.Error())
	} else {
		diagnosis.Add("git", report.Fine, version)
	}
	if len(s.layers) == 0 {
		diagnosis.Add("layers", report.Missing, layers.ErrNone.Error())
	}
	var all layers.Layer
	for _, layer := range s.layers {
		all.Checks = append(all.Checks, layer.Checks...)
		for _, check := range layer.Checks {
			subject := fmt.Sprintf("layer %s, check %s", layer.Name, check.Name)
			if err := examineCheck(s, check); err != nil {
				diagnosis.Add(subject, report.Missing, err.Error())
			} else {
				diagnosis.Add(subject, report.Fine, "ready")
			}
		}
	}
	examineBacking(ctx, s, all.Checks, &diagnosis)
	p.examineAgent(ctx, s, &diagnosis)

	rules := p.rules(s.config, all, nil)
	rules.Project = "."
	for _, commands := range [][]guard.Command{rules.Commands, rules.Runners, rules.Subjects} {
		for i := range commands {
			commands[i].Dir = p.FromRoot(commands[i].Dir)
		}
	}
	diagnosis.Protected = append(diagnosis.Protected, guard.New(checkoutTree(s.checkout), rules).Protected()...)
	return diagnosis, nil
}

func (p Project) examineAgent(ctx context.Context, s setup, diagnosis *report.Diagnosis) {
	worker, err := p.chooseAgent(ctx, FixRequest{}, s.config.Agent)
	if err == nil {
		err = worker.Ready(ctx)
	}
	switch unnamed := new(NoAgentError); {
	case errors.As(err, &unnamed):
		diagnosis.Add("agent", report.Advice, err.Error())
	case err != nil:
		diagnosis.Add("agent", report.Missing, err.Error())
	default:
		diagnosis.Add("agent", report.Fine, worker.Name())
	}
}

// examineCheck plans a check's jobs, and looks for the programs that they start.
func examineCheck(s setup, check layers.Check) error {
	if check.Runner == nil {
		return errors.New(check.Problem)
	}
	if check.Plays() {
		return examineScenarios(s, check)
	}
	scratch, err := os.MkdirTemp("", "truegreen-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	jobs, err := planJobs(place{Checkout: s.checkout}, check, suite.Request{Scratch: scratch})
	if err != nil || check.Env["PATH"] != "" {
		return err
	}
	for _, job := range jobs {
		for _, program := range []string{job.Argv[0], firstProgram(check.Run)} {
			if err := findProgram(job.Dir, program); err != nil && (check.Plain() || program == job.Argv[0]) {
				return err
			}
		}
	}
	return nil
}

// checkoutTree lets the guard read files as they are on disk.
type checkoutTree layers.Checkout

func (t checkoutTree) Paths() []string { return t.Files }

func (t checkoutTree) Read(file string) ([]byte, bool) {
	content, err := os.ReadFile(filepath.Join(t.Root, file))
	return content, err == nil
}
