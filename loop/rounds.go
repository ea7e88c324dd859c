package loop

import (
	"context"
	"slices"

	"truegreen/loop/internal/agent"
	"truegreen/loop/internal/workspace"
	"truegreen/loop/journal"
	"truegreen/loop/result"
)

// fixLoop gives an agent turns until the wanted cases are repaired or the rounds are spent.
type fixLoop struct {
	*trial
	agent     agent.Agent
	maxRounds int
	branch    string
	// verb starts the subject of each commit. It is "Fix" unless set.
	verb string
	// task writes the brief of a round.
	task func(round int) string
	// assign, if set, changes a turn from repairing code to other work.
	assign func(place, *agent.Turn)
	// desk is the agent's workspace.
	desk *workplace

	rounds []journal.Round
	// kept holds the commits on the branch, oldest first.
	kept []*attempt
	// watched holds cases that some round broke, which every later round reruns.
	watched []result.Case
	// lastHarm is what the latest rollback was for, as it then failed.
	lastHarm []result.Case
	// offer is the latest proposal, or nil.
	offer *proposal
	// inherited is nil unless the loop goes on from an earlier run.
	inherited *inheritance
	// faults holds the latest rounds in a row that met one fault.
	faults []sighting
}

// attempt is a round's commit. Round 0 is the inherited work.
type attempt struct {
	candidate
	round int
}

func (f *fixLoop) work(ctx context.Context) (end journal.End, err error) {
	if f.desk, err = f.takeWorkplace(ctx, "agent"); err != nil {
		return end, err
	}
	defer f.desk.release()
	done, err := f.settleInherited(ctx)
	for err == nil && !done && f.mayGoOn() {
		done, err = f.round(ctx)
	}
	if err != nil {
		return end, err
	}
	for f.head() != nil && f.head().whole == nil {
		if err := f.gateHead(ctx); err != nil {
			return end, err
		}
	}
	if head := f.head(); head != nil {
		if err := f.weigh(ctx, &head.candidate); err != nil {
			return end, err
		}
	}
	end = journal.End{Verdict: result.Decide(f.evidence), Final: f.evidence.Final}
	if len(f.evidence.Account().Unrepaired) > 0 {
		f.noteMissingFiles(ctx)
	}
	if rolledBack := f.countRounds(journal.RolledBack); rolledBack > 0 && end.Outcome != result.OutcomeVerified {
		end.Reason += "; " + result.Plural(rolledBack, "round was", "rounds were") + " rolled back"
	}
	return end, nil
}

func (f *fixLoop) countRounds(fate journal.Fate) int {
	return len(slices.DeleteFunc(slices.Clone(f.rounds), func(round journal.Round) bool { return round.Fate != fate }))
}

func (f *fixLoop) head() *attempt {
	if len(f.kept) == 0 {
		return nil
	}
	return f.kept[len(f.kept)-1]
}

func (f *fixLoop) headCommit() string {
	if head := f.head(); head != nil {
		return head.commit
	}
	return f.base
}

// standing accounts for the cases at the head of the branch.
func (f *fixLoop) standing() result.Account {
	if head := f.head(); head != nil {
		return f.account(&head.candidate)
	}
	return result.Account{Unrepaired: f.evidence.Wanted}
}

// nothingOpen reports whether there is nothing left to ask of the agent.
func (f *fixLoop) nothingOpen() bool {
	account := f.standing()
	onlyDisputed := len(result.Own(account.Unrepaired)) > 0 && len(account.Open(f.evidence.Disputed)) == 0
	return account.Green() || onlyDisputed
}

// gateHead gates the whole layer at the head, and rolls the branch back to before the round that broke something.
func (f *fixLoop) gateHead(ctx context.Context) error {
	if err := f.gateWhole(ctx, &f.head().candidate); err != nil {
		return err
	}
	broke := f.standing().Broke
	if len(broke) == 0 {
		return nil
	}
	f.watch(broke)
	for stillBroken := true; stillBroken; {
		if number := f.head().round; number == 0 {
			f.disown(broke)
		} else {
			f.rollBack(&f.rounds[number-1], broke)
			f.record(f.rounds[number-1])
		}
		f.kept, f.offer = f.kept[:len(f.kept)-1], nil
		if f.head() == nil {
			break
		}
		f.step("Looking for the round that broke %s", result.Names(result.Own(broke)))
		gate, err := f.judge(ctx, f.headCommit(), selectCases(broke))
		if err != nil {
			return err
		}
		stillBroken = len(f.evidence.Against(gate).Broke) > 0
	}
	return f.moveBranch(ctx)
}

func (f *fixLoop) watch(broke []result.Case) {
	f.watched = append(f.watched, result.Without(broke, f.watched)...)
}

// rollBack marks a round as undone, for the cases that broke with it.
func (f *fixLoop) rollBack(round *journal.Round, broke []result.Case) {
	const shown = 5
	own := result.Own(broke)
	round.Fate, round.Commit, round.Fixed, round.Progress = journal.RolledBack, "", nil, false
	round.Criteria = result.Spoiled(round.Criteria)
	round.Broke, round.Harm, round.Measured = result.IDs(own), own[:min(len(own), shown)], "rolled back, because with it "+result.Harm(broke)
	f.lastHarm = broke
}

func (f *fixLoop) record(round journal.Round) { f.journal.Record(journal.Event{Round: &round}) }

func (f *fixLoop) moveBranch(ctx context.Context) error {
	if f.head() == nil {
		return workspace.DeleteBranch(ctx, f.Top, f.branch)
	}
	return workspace.SetBranch(ctx, f.Top, f.branch, f.headCommit())
}

// describe adds the branch and the proposal to the run's end. The fingerprint is that of the user's files at the base.
func (f *fixLoop) describe(ctx context.Context, end *journal.End, fingerprint string) (err error) {
	if f.head() != nil {
		// The agent could have moved the branch, which must hold what was verified.
		if err := f.moveBranch(ctx); err != nil {
			return err
		}
		if end.Change, err = f.change(ctx, f.base, f.headCommit()); err != nil {
			return err
		}
		end.Change.Branch, end.Change.Fingerprint = f.branch, f.fingerprintAfter(ctx, end.Change, fingerprint)
	}
	if f.offer == nil {
		return nil
	}
	patch, err := f.savePatch(ctx, "proposal.patch", f.offer.over, f.offer.commit)
	if err != nil {
		return err
	}
	end.Proposal = &journal.Proposal{Files: f.offer.divided.proposal, Patch: patch, Base: f.base, Commit: f.offer.commit}
	_, err = f.Git().Output(ctx, "update-ref", proposalRef(f.journal.ID()), f.offer.commit)
	return err
}

// open lists what the agent is asked to repair, as it last failed.
func (f *fixLoop) open() []result.Case {
	account := f.standing()
	open := account.Open(f.evidence.Disputed)
	if len(result.Own(account.Unrepaired)) == 0 {
		open = account.Unrepaired
	}
	if head := f.head(); head != nil && head.whole != nil {
		open = asNow(open, *head.whole)
	} else if head != nil {
		open = asNow(open, head.rerun)
	}
	return append(open, result.Own(account.Appeared)...)
}

func (f *fixLoop) passing() []result.Case {
	passed := result.Filter(f.evidence.Base.Cases(), func(c result.Case) bool { return c.Status == result.Passed })
	return append(passed, result.Filter(f.standing().Repaired, func(c result.Case) bool { return !c.Fault })...)
}
