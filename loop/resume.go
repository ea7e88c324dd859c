package loop

import (
	"cmp"

	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// runToResume returns nil unless the request resumes. A named loop goes on only from its own runs.
func (p Project) runToResume(request FixRequest, loop string) (*journal.Run, error) {
	if !request.Resume {
		return nil, nil
	}
	if request.File != "" || request.Case != "" {
		return nil, Usagef("--resume keeps the scope of the earlier run; leave --file and --case out")
	}
	fits := func(start journal.Start) bool {
		return start.Kind == journal.Fix && len(start.Layers) > 0 && (loop == "" || start.Loop == loop)
	}
	// `fix --resume WORD` names a layer or a run.
	onLayer := func(start journal.Start) bool {
		return fits(start) && (request.ResumeID == "" || start.Layers[0] == request.ResumeID)
	}
	for _, whole := range []func(journal.Run) bool{leftWork, journal.Run.Resumable} {
		if latest, found := p.Store.Latest(onLayer, whole); found {
			return &latest, nil
		}
	}
	waits := func(run journal.Run) bool { return run.ProposesFailingTest() && run.Settled == "" }
	if grown, found := p.Store.Latest(func(start journal.Start) bool { return start.Kind == journal.Grow }, waits); found && request.ResumeID+loop == "" {
		request.ResumeID = grown.ID
	}
	if request.ResumeID == "" {
		return nil, Usagef("there is no run to resume: none has stopped short of a verified result; leave --resume out")
	}
	id, err := p.Store.Resolve(request.ResumeID)
	if err != nil {
		return nil, UsageError{err}
	}
	earlier, err := p.Store.Read(id)
	switch {
	case err != nil:
		return nil, err
	case earlier.ProposesFailingTest() && loop == "" && (earlier.Settled == "" || earlier.Settled == journal.Applied):
		earlier.Loop, earlier.Scope = "", journal.Scope{}
	case earlier.Kind != journal.Fix:
		return nil, Usagef("run %s is a %s run; only a fix loop can be resumed", id, earlier.Kind)
	case !fits(earlier.Start):
		return nil, Usagef("run %s is no run of loop %q; resume it with `truegreen fix --resume %[1]s`", id, loop)
	case earlier.Running:
		return nil, Usagef("run %s is still running; follow it with `truegreen watch %[1]s`", id)
	case !earlier.Resumable():
		return nil, Usagef("run %s was %s, so there is nothing to resume; leave --resume out to start from your files", id, cmp.Or(string(earlier.Settled), string(earlier.Outcome)))
	}
	return &earlier, nil
}

// leftWork passes over a run that came to nothing, such as for a mistyped agent.
func leftWork(run journal.Run) bool {
	return run.Resumable() && (run.Branch() != "" || run.Crashed || run.Outcome == result.OutcomeCancelled)
}

// grownBefore finds the growth loop whose failing test a run, or one that it goes on from, was started for.
func (r *run) grownBefore(earlier *journal.Run) (journal.Run, bool) {
	if earlier == nil {
		return journal.Run{}, false
	}
	from := *earlier
	for from.Kind == journal.Fix {
		from, _ = r.Store.Read(from.Follows) // An unreadable run is of no kind.
	}
	return from, from.ProposesFailingTest()
}
