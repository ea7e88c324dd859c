// Package journal keeps what runs record. Every run appends events to its own
// file, and the terminal, the reports and the language server all read those.
package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"truegreen/loop/result"
)

// Version is the format of the journals that this release writes.
const Version = 1

// Kind is the command that a run carries out.
type Kind string

// The kinds of run. A Brief is a fix loop's dry run; an Accept verifies a fix again with its proposal.
const (
	Gate   Kind = "gate"
	Climb  Kind = "climb"
	Fix    Kind = "fix"
	Brief  Kind = "brief"
	Verify Kind = "verify"
	Accept Kind = "accept"
	// Improve is a run of a score loop.
	Improve Kind = "improve"
	// Grow is a test-growth loop, and Survey only lists its candidates.
	Grow   Kind = "grow"
	Survey Kind = "survey"
)

// IsLoop reports whether runs of this kind give an agent rounds. One such runs for each checkout and layer.
func (k Kind) IsLoop() bool { return k == Fix || k == Improve || k == Grow }

// KeepsBranch reports whether runs of this kind leave a branch, to apply or discard.
func (k Kind) KeepsBranch() bool { return k.IsLoop() || k == Accept }

// Event is one line of a journal. One field besides Time and Key is set.
type Event struct {
	Time  time.Time `json:"time"`
	Start *Start    `json:"start,omitempty"`
	// Step says what the run is doing from now on.
	Step     string       `json:"step,omitempty"`
	Progress *Progress    `json:"progress,omitempty"`
	Measured *Measurement `json:"measured,omitempty"`
	// Tested names the files of a gate that failed.
	Tested *Revision `json:"tested,omitempty"`
	// Gaps replaces all that were recorded before.
	Gaps *Gaps `json:"gaps,omitempty"`
	// Base is the commit that a loop starts from. Only the first counts, which comes before any agent runs.
	Base string `json:"base,omitempty"`
	// Turn is the number of the round that begins.
	Turn int `json:"turn,omitempty"`
	// Round is recorded again, under its number, if a later gate rolls it back.
	Round *Round `json:"round,omitempty"`
	Note  string `json:"note,omitempty"`
	End   *End   `json:"end,omitempty"`
	// Key comes with End, and opens the start's Seal.
	Key string `json:"key,omitempty"`
}

// Start is the first event of a run.
type Start struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Kind    Kind      `json:"kind"`
	Started time.Time `json:"started"`
	// Root is the project's folder, as seen from the top of its checkout.
	Root string `json:"root"`
	// Checkout tells the checkouts of one repository apart.
	Checkout  string   `json:"checkout"`
	Layers    []string `json:"layers"`
	Scope     Scope    `json:"scope,omitzero"`
	Agent     string   `json:"agent,omitempty"`
	MaxRounds int      `json:"max_rounds,omitempty"`
	// AgentKey tells a growth loop's agent from others of its name.
	AgentKey string `json:"agent_key,omitempty"`
	// Loop is the name of the named loop that the run belongs to.
	Loop string `json:"loop,omitempty"`
	// Streak is that loop's count as the run found it.
	Streak Streak `json:"streak,omitzero"`
	// Scheduled marks a run that the system's scheduler started.
	Scheduled bool `json:"scheduled,omitempty"`
	// Goal and Criteria are that loop's, in the user's words.
	Goal     string   `json:"goal,omitempty"`
	Criteria []string `json:"criteria,omitempty"`
	Budget   Budget   `json:"budget,omitzero"`
	// Claim is the last message of the agent whose work a Verify judges, where a hook passed it on.
	Claim string `json:"claim,omitempty"`
	// Shards is how many shards a gate was merged from.
	Shards int `json:"shards,omitempty"`
	// Follows is the id of the run whose change this one judges again, or goes on from.
	Follows string `json:"follows,omitempty"`
	// Seal is the hash of a key that only the run's own process knows. An agent
	// can reach the journal, but cannot append an outcome without the key.
	Seal string `json:"seal"`
}

// Budget is what a whole run may spend. A zero field sets no limit.
type Budget struct {
	Seconds float64 `json:"seconds,omitempty"`
	CostUSD float64 `json:"cost_usd,omitempty"`
}

func sealOf(key string) string {
	hash := sha256.Sum256([]byte(key))
	return hex.EncodeToString(hash[:])
}

// Scope is the part of a layer that was asked for. The zero Scope is all of it.
type Scope struct {
	// Layer is set where a run that would take in every layer was given one.
	Layer  string `json:"layer,omitempty"`
	File   string `json:"file,omitempty"`
	Case   string `json:"case,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	// Shard is "I/N".
	Shard string `json:"shard,omitempty"`
	// Tag lists tags, with commas between, that a scenario must all have.
	Tag string `json:"tag,omitempty"`
	// Suite and Dir narrow a named loop to the tests of one stack, and of one folder.
	Suite string `json:"suite,omitempty"`
	Dir   string `json:"dir,omitempty"`
}

// Progress is how far the current step has come.
type Progress struct {
	Tally result.Tally `json:"tally,omitzero"`
	// Failure names a case that has just failed.
	Failure string `json:"failure,omitempty"`
	// Detail is a line from the agent.
	Detail string `json:"detail,omitempty"`
}

// Measurement is a gate on the user's own files, or on a snapshot of them.
type Measurement struct {
	Gate result.Gate `json:"gate"`
	// Fingerprint is that of the checkout for which the gate holds.
	Fingerprint string `json:"fingerprint"`
}

// Revision is a git tree of the user's files, and the commit that they had checked out, if any.
type Revision struct {
	Head string `json:"head"`
	Tree string `json:"tree"`
}

// Gaps is what a survey of the user's files has found so far.
type Gaps struct {
	// Candidates are ranked, the heaviest first.
	Candidates []result.Gap `json:"candidates"`
	// Fingerprint is that of the checkout for which they hold.
	Fingerprint string `json:"fingerprint"`
	// Summary says how much was looked at.
	Summary string `json:"summary,omitempty"`
	// Mutants counts them by their fates.
	Mutants map[string]int `json:"mutants,omitempty"`
}

// Fate is what became of a round's edits.
type Fate string

// The fates of a round.
const (
	Kept       Fate = "kept"
	RolledBack Fate = "rolled-back"
	Unchanged  Fate = "unchanged"
)

// Round is one turn of the agent, and what was measured after it.
type Round struct {
	Number int  `json:"number"`
	Fate   Fate `json:"fate"`
	// Claim is the agent's last message, and Measured what the tests showed.
	Claim    string `json:"claim"`
	Measured string `json:"measured"`
	// Commit is set for a round that was kept.
	Commit string   `json:"commit,omitempty"`
	Files  []string `json:"files,omitempty"`
	// Fixed, Broke and Disputed hold case ids. Fixed has only this round's wins.
	Fixed    []string `json:"fixed,omitempty"`
	Broke    []string `json:"broke,omitempty"`
	Disputed []string `json:"disputed,omitempty"`
	// Progress is true if the round was kept, and won something.
	Progress bool               `json:"progress"`
	Criteria []result.Criterion `json:"criteria,omitempty"`
	// Batch holds the ids of the cases that the brief asked for, where those were not all that were open.
	Batch []string `json:"batch,omitempty"`
	// Harm holds the first few cases that broke, as they then failed.
	Harm []result.Case `json:"harm,omitempty"`
	// SetAside lists the protected files that the agent edited.
	SetAside []string         `json:"set_aside,omitempty"`
	Findings []result.Finding `json:"findings,omitempty"`
	// Brief, Log and Patch are absolute paths. Patch holds all that the agent did.
	Brief   string       `json:"brief,omitempty"`
	Log     string       `json:"log,omitempty"`
	Patch   string       `json:"patch,omitempty"`
	Seconds float64      `json:"seconds"`
	Usage   result.Usage `json:"usage,omitzero"`
	// Candidate is the gap that a growth loop's brief was about, and Catches the proofs of the round's tests.
	Candidate *result.Gap    `json:"candidate,omitempty"`
	Catches   []result.Catch `json:"catches,omitempty"`
	// Closed holds the ids of the gaps that its tests were seen to close.
	Closed []string `json:"closed,omitempty"`
	// Score is what a score loop measured after the round.
	Score *Score `json:"score,omitempty"`
}

// End is the last event, and the only one with an outcome.
type End struct {
	result.Verdict
	// Final is the whole gate on the change, where that is another tree than the user's.
	Final    *result.Gate `json:"final,omitempty"`
	Change   *Change      `json:"change,omitempty"`
	Proposal *Proposal    `json:"proposal,omitempty"`
	// Brief is the path of a dry run's brief.
	Brief string `json:"brief,omitempty"`
	// Score is what a score loop measured, of the branch against the base.
	Score *Score `json:"score,omitempty"`
	// Grades holds the grader's opinions of the change.
	Grades []result.Criterion `json:"grades,omitempty"`
	// Usage takes in a turn that was cut short, which no round records.
	Usage result.Usage `json:"usage,omitzero"`
}

// Change is the work that a verdict is about.
type Change struct {
	Base   string `json:"base"`
	Commit string `json:"commit"`
	// Tree is the git tree for which the verdict holds.
	Tree string `json:"tree"`
	// Branch is set where Truegreen made the change, which can then be applied.
	Branch string `json:"branch,omitempty"`
	// Patch is the absolute path of the diff from Base to Commit.
	Patch string `json:"patch,omitempty"`
	// Fingerprint is that of the user's checkout when it holds just this tree.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Proposal is the test edits that were set aside and weaken nothing.
type Proposal struct {
	Files []string `json:"files"`
	// Patch is the absolute path of their diff.
	Patch string `json:"patch"`
	// Base is the loop's base, and Commit the candidate with the test edits.
	Base   string `json:"base"`
	Commit string `json:"commit"`
}
