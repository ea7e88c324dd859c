package loop

import (
	"context"
	"errors"
	"fmt"
	"os"

	"truegreen/loop/internal/agent"
	"truegreen/loop/internal/proc"
	"truegreen/loop/internal/secret"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// turn briefs the agent, lets it work in its workspace, and returns the tree that it left.
func (f *fixLoop) turn(ctx context.Context, round *journal.Round) (tree string, reply agent.Reply, err error) {
	if round.Number == 1 {
		if err := f.preflight(ctx); err != nil {
			return "", reply, err
		}
	}
	f.journal.Record(journal.Event{Turn: round.Number})
	f.step("Round %d of %d: %s is working", round.Number, f.maxRounds, f.agent.Name())
	start := f.headCommit()
	if f.offer != nil { // The agent keeps the tests that it added.
		start = f.offer.commit
	}
	at, err := f.desk.checkOut(ctx, start)
	if err != nil {
		return "", reply, err
	}
	trespasses, err := f.watchOutside(ctx)
	if err != nil {
		return "", reply, err
	}
	if reply, err = f.letWork(ctx, at, round); err != nil {
		return "", reply, err
	}
	known := len(f.evidence.Findings)
	f.noteTrespasses(round.Number, trespasses())
	round.Findings = append(round.Findings, f.evidence.Findings[known:]...)
	round.Claim, round.Usage = secret.Clean(reply.Claim), reply.Usage

	if tree, err = f.desk.Capture(ctx); err != nil {
		return "", reply, err
	}
	differences, err := f.Differences(ctx, start, tree)
	for _, difference := range differences {
		round.Files = append(round.Files, f.FromRoot(difference.Path))
	}
	if err == nil && len(differences) > 0 {
		round.Patch, err = f.saveRoundPatch(ctx, round.Number, start, tree)
	}
	if err == nil && len(differences) == 0 && reply.ExitCode != 0 {
		said := fmt.Sprintf("exit code %d\n%s", reply.ExitCode, round.Claim)
		err = f.sawFault(sighting{round: round.Number, what: "the agent gave up without an edit", words: said}, "read its output in "+round.Log)
	}
	return tree, reply, err
}

// saveRoundPatch masks the patch, which is only ever read. Those of a change and a proposal are applied, and stay exact.
func (f *fixLoop) saveRoundPatch(ctx context.Context, round int, from, to string) (string, error) {
	patch, err := f.Patch(ctx, from, to)
	if err != nil {
		return "", err
	}
	path := f.journal.Path(fmt.Sprintf("round-%d.patch", round))
	return path, os.WriteFile(path, []byte(secret.Mask(string(patch))), 0o600)
}

func (f *fixLoop) letWork(ctx context.Context, at place, round *journal.Round) (agent.Reply, error) {
	brief := f.task(round.Number)
	round.Brief, round.Log = f.journal.Path(fmt.Sprintf("brief-%d.md", round.Number)), f.nextLog("agent")
	if err := os.WriteFile(round.Brief, []byte(brief), 0o600); err != nil {
		return agent.Reply{}, err
	}
	log, err := proc.CreateLog(round.Log)
	if err != nil {
		return agent.Reply{}, err
	}
	defer log.Close()

	limit, limitName := f.turnLimit()
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	turn := agent.Turn{
		Dir: at.Root, Env: at.env(), Files: at.Files, Round: round.Number, Brief: brief, BriefFile: round.Brief, Log: log,
		Failing: f.open(), Passing: f.passing(), Measure: f.measureDesk, Tools: f.tools, BudgetUSD: f.costLeft(),
		Protected: func(file string) bool { return f.divider.guard.Protects(f.FromTop(file)) },
		Progress: func(text string) {
			f.journal.Record(journal.Event{Progress: &journal.Progress{Detail: secret.Clean(text)}})
		},
	}
	if f.assign != nil {
		f.assign(at, &turn)
	}
	reply, err := f.agent.Work(limited, turn)
	f.usage = f.usage.Plus(reply.Usage)
	if reply.Caveat != "" {
		f.note("%s", reply.Caveat)
	}
	if ctx.Err() == nil && limited.Err() != nil {
		f.note("Round %d: the agent was stopped at %s, and its work was judged as it stood.", round.Number, limitName)
		reply.ExitCode = 0 // The signal was ours.
	}
	if err == nil && f.start.Budget.CostUSD > 0 && reply.Usage.CostUSD == 0 {
		f.note("%s reported no cost for a round, so the cost budget cannot hold it; --time-budget can.", f.agent.Name())
	}
	if err != nil {
		err = fmt.Errorf("the agent could not work: %w", err)
	} else if reply.ExitCode != 0 {
		f.note("Round %d: the agent exited with code %d. Its output is in %s", round.Number, reply.ExitCode, round.Log)
	}
	return reply, errors.Join(err, ctx.Err())
}

// measureDesk runs cases for the agent, on its own files. The result is no evidence.
func (f *fixLoop) measureDesk(ctx context.Context, cases []result.Case) (result.Gate, error) {
	at, err := f.desk.asItIs(context.WithoutCancel(ctx))
	if err != nil {
		return result.Gate{}, err
	}
	at.quiet = true
	if cases == nil {
		return f.gate(ctx, at, f.layer, nil)
	}
	return f.gate(ctx, at, f.layer, selectCases(cases))
}
