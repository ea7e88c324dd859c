package loop

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"truegreen/loop/config"
	"truegreen/loop/internal/shard"
	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
	"truegreen/loop/suite"
)

// MergeShards plans a run whose gate is made of the shards in some files and folders.
// Unless stale is true, the checkout must hold the tree that they ran on.
func (p Project) MergeShards(ctx context.Context, paths []string, stale bool) (Job, error) {
	shards, err := readShards(paths)
	if err != nil {
		return Job{}, err
	}
	if _, err := shard.Merge(shards); err != nil {
		return Job{}, Usagef("cannot merge: %w", err)
	}
	settings, err := config.Load(p.Root)
	if err != nil {
		return Job{}, UsageError{err}
	}
	first := shards[0]
	fingerprint, here, err := p.localFingerprint(ctx, first)
	if err != nil {
		return Job{}, err
	}
	if here.Tree != first.Tree && !stale {
		return Job{}, Usagef("cannot merge: the shards ran on another tree, %s, and this checkout is %s; check that out, or add --stale to keep their result as a stale one",
			first.Source(), here.Source())
	}
	start := journal.Start{Kind: journal.Gate, Layers: []string{first.Layer}, Shards: len(shards)}
	return Job{project: p, config: settings, start: start, work: func(_ context.Context, r *run) (journal.End, error) {
		r.step("Merging %s", result.Plural(len(shards), "shard", "shards"))
		for i, each := range shards {
			shards[i].Checks = r.unpack(each)
			for _, note := range each.Notes {
				r.note("%s", note)
			}
		}
		gate, err := shard.Merge(shards)
		if err != nil {
			return journal.End{}, err
		}
		flagEmptyChecks(gate, layerOf(first))
		r.measured(gate, fingerprint)
		verdict := result.DecideGate(gate)
		if here.Tree != first.Tree {
			verdict.Reason += "; stale: this holds for " + first.Source() + ", not for your files"
		}
		return journal.End{Verdict: verdict}, nil
	}}, nil
}

// localFingerprint gives the checkout's own fingerprint if it holds a shard's tree, since results may lie in it too.
func (p Project) localFingerprint(ctx context.Context, from shard.Result) (string, shard.Result, error) {
	before, err := p.Store.Sums(ctx)
	if err != nil {
		return "", shard.Result{}, err
	}
	here, err := p.sharedTree(ctx, from.TimingsFile)
	if here.Tree == from.Tree {
		return before.Fingerprint(), here, err
	}
	return from.Tree, here, err
}

// layerOf stands in for the layer as the shards knew it, which this checkout may not have.
func layerOf(from shard.Result) (layer layers.Layer) {
	for _, expected := range from.Expected {
		check := layers.Check{Check: config.Check{Suite: expected.Suite}}
		if expected.OwnCommand {
			check.Run = expected.Name
		}
		if expected.Plays {
			check.Runner = suite.Scenarios{}
		}
		layer.Checks = append(layer.Checks, check)
	}
	return layer
}

// readShards reads each file, and those JSON files below each folder that are shards.
func readShards(paths []string) (shards []shard.Result, err error) {
	for _, given := range paths {
		root, err := filepath.EvalSymlinks(given)
		if err != nil {
			return nil, Usagef("cannot merge %s: %w; name the files that `truegreen gate --shard` wrote, or their folder", given, err)
		}
		err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || file != root && filepath.Ext(file) != ".json" {
				return err
			}
			read, err := readShard(file)
			if err == nil {
				shards = append(shards, read)
			} else if !errors.Is(err, shard.ErrNoShard) {
				return Usagef("cannot merge %s: %w", file, err)
			} else if file == root {
				return Usagef("cannot merge %s: %w; name the file that `truegreen gate --shard` wrote to --out, and not what it printed", file, err)
			}
			return nil
		})
		if err != nil {
			return nil, UsageError{err}
		}
	}
	if len(shards) == 0 {
		return nil, Usagef("there is no shard to merge; name the files that `truegreen gate --shard` wrote, or their folder")
	}
	return shards, nil
}

func readShard(file string) (shard.Result, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return shard.Result{}, err
	}
	return shard.Parse(content)
}
