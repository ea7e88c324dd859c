package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"truegreen/loop/internal/shard"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// ShardRequest asks for one shard of a layer's gate.
type ShardRequest struct {
	Layer string
	// Shard is "I/N", as the user gave it.
	Shard string
	// Timings and Out are paths, and may be empty.
	Timings, Out string
	Repeat       Repeat
	// Program is Truegreen's version.
	Program string
}

// Shard plans a run of one shard in the user's checkout.
func (p Project) Shard(ctx context.Context, request ShardRequest) (Job, error) {
	id, err := shard.ParseID(request.Shard)
	if err != nil {
		return Job{}, Usagef("--shard %w", err)
	}
	timings, err := readTimings(request.Timings)
	if err != nil {
		return Job{}, err
	}
	s, err := p.loadSetup(ctx)
	if err != nil {
		return Job{}, err
	}
	layer, err := p.pickLayer(s, request.Layer, journal.Scope{})
	if err != nil {
		return Job{}, err
	}
	request.Out = cmp.Or(request.Out, fmt.Sprintf("truegreen-shard-%s-%d-of-%d.json", slug(layer.Name), id.Index, id.Count))
	if err := CanWrite("--out", request.Out); err != nil {
		return Job{}, err
	}
	start := journal.Start{Kind: journal.Gate, Layers: []string{layer.Name}, Scope: journal.Scope{Shard: id.String()}}
	return p.job(s, start, func(ctx context.Context, r *run) (journal.End, error) {
		if request.Timings != "" && timings.Layers[layer.Name] == nil {
			r.note("The timings hold nothing for this layer, so the shards are balanced by their numbers of tests.")
		}
		return r.shard(ctx, s, layer, id, timings.Layers[layer.Name], request)
	}), nil
}

func readTimings(file string) (timings shard.Timings, err error) {
	if file == "" {
		return timings, nil
	}
	content, err := os.ReadFile(file)
	if err == nil {
		timings, err = shard.ParseTimings(content)
	}
	if err != nil {
		return timings, Usagef("--timings %s: %w. `truegreen merge --save-timings FILE` writes such a file; until then, leave --timings out on every shard", file, err)
	}
	return timings, nil
}

func (r *run) shard(ctx context.Context, s setup, layer layers.Layer, id shard.ID, timings shard.LayerTimings, request ShardRequest) (journal.End, error) {
	// An earlier result must not be taken for this run's, should it not end.
	if err := os.Remove(request.Out); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return journal.End{}, err
	}
	timingsFile, inside := r.Relative(request.Timings)
	if request.Timings == "" || !inside {
		timingsFile = ""
	}
	out, err := r.sharedTree(ctx, timingsFile)
	if err != nil {
		return journal.End{}, err
	}
	plan := shard.Spread(r.divideChecks(s.checkout, layer), timings, id.Count)
	out.ID, out.Layer, out.Seen, out.Ran = id, layer.Name, map[string][]suite.Piece{}, map[string][]suite.Piece{}
	out.Program, out.Configuration = request.Program, shard.Digest([]any{s.config, request.Repeat})
	out.Timings, out.Plan = shard.Digest(timings), plan.Digest()

	selected := selection{}
	for _, check := range layer.Checks {
		out.Expected = append(out.Expected, shard.Expected{Name: check.Name, Suite: check.Suite, OwnCommand: check.Run != "", Plays: check.Plays()})
		share, has := plan.Share(check.Name, id.Index)
		if share != nil {
			share.Saw, share.Ran = listOnce(out.Seen, check.Name), listOnce(out.Ran, check.Name)
		}
		if has {
			selected[check.Name] = part{share: share}
		}
	}
	gate, err := r.gateCheckout(ctx, place{Checkout: s.checkout, repeat: request.Repeat}, []layers.Layer{layer}, scope{selected: selected, shard: true})
	if err != nil {
		return journal.End{}, err
	}
	if r.journal.Preview(journal.End{}).Measured.Fingerprint == r.noTree() {
		return journal.End{}, errors.New("the files changed while the shard ran, so it has no result to merge; run it again")
	}
	out.Checks, out.Files = pack(gate.Checks)
	out.Notes = r.notes
	content, err := out.Encode()
	if err == nil {
		err = WriteOutput(request.Out, content)
	}
	if err != nil {
		return journal.End{}, err
	}
	verdict := result.DecideGate(gate)
	if len(gate.Checks) == 0 {
		verdict = result.Verdict{Outcome: result.OutcomePassed, Reason: "nothing to run"}
	}
	verdict.Reason = fmt.Sprintf("shard %s only: %s", id, verdict.Reason)
	path, _ := filepath.Abs(request.Out)
	r.note("The layer's verdict comes from `truegreen merge`, given %s and the other shards' files.", path)
	return journal.End{Verdict: verdict}, nil
}

func (r *run) divideChecks(in layers.Checkout, layer layers.Layer) map[string]suite.Division {
	divisions := map[string]suite.Division{}
	for _, check := range layer.Checks {
		divisions[check.Name] = suite.Divide(check.Runner, check.Site(in))
		if obstacle := divisions[check.Name].Obstacle; obstacle != "" {
			r.note("One shard runs all of the check %q, since %s.", check.Name, obstacle)
		}
	}
	return divisions
}

// listOnce returns a function that adds pieces to a check's list.
func listOnce(lists map[string][]suite.Piece, check string) func(suite.Piece) {
	listed := map[suite.Piece]bool{}
	return func(piece suite.Piece) {
		if !listed[piece] {
			listed[piece], lists[check] = true, append(lists[check], piece)
		}
	}
}

// withoutOthers drops the other shards' tests that a breakdown is said to have kept from running.
func withoutOthers(check result.Check, share *suite.Share) []result.Case {
	if !slices.ContainsFunc(check.Cases, func(c result.Case) bool { return c.Status == result.Failed }) {
		return check.Cases // They are all that shows something to be wrong.
	}
	return result.Filter(check.Cases, func(c result.Case) bool {
		return c.Status != result.NotRun || share.Has(suite.PieceOf(check.Runner, c))
	})
}

// Timings returns the file that balances the shards of later gates like a run's.
func Timings(run journal.Run) ([]byte, error) {
	if gate := run.Gate(); gate.Whole {
		return shard.TimingsOf(gate), nil
	}
	return nil, fmt.Errorf("run %s gated no whole layer, so it has no timings; take them from `truegreen merge`, or from a whole gate", run.ID)
}
