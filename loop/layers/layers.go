// Package layers turns a project's configuration, and what is detected in it,
// into the checks that each layer runs. It runs nothing.
package layers

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"truegreen/loop/config"
	"truegreen/loop/suite"
)

// Layer is a named list of checks.
type Layer struct {
	Name, Description string
	Checks            []Check
}

// Check is a configured check, bound to one runner and one folder.
type Check struct {
	config.Check
	Layer string
	// Needs and Models are its layer's.
	Needs, Models []string
	// Runner is nil for a check that cannot run, and Problem then says why.
	Runner  suite.Runner
	Problem string
	// Tag is added to case ids where an earlier check could report the same ones.
	Tag string
}

// Checkout is a copy of the project in which checks can be looked at or run.
type Checkout struct {
	Root string
	// Origin is the project's folder in the user's own checkout.
	Origin string
	// Files is sorted, and relative to Root.
	Files []string
}

// Site is where the check works in a checkout.
func (c Check) Site(in Checkout) suite.Site {
	return suite.Site{Root: in.Root, Origin: in.Origin, Files: in.Files, Dir: c.Dir, Run: c.Run, Report: c.Report, Env: c.Env}
}

// Resolve lists a project's layers in order. Where the configuration names none, each detected stack is one.
func Resolve(settings config.Config, in Checkout) []Layer {
	var layers []Layer
	for _, configured := range settings.Layers {
		layer := Layer{Name: configured.Name, Description: configured.Description}
		for _, check := range configured.Checks {
			if check.Scenarios != "" && check.Target == "" && len(settings.Targets) == 1 {
				check.Target = slices.Collect(maps.Keys(settings.Targets))[0]
			}
			layer.Checks = append(layer.Checks, bind(configured, check, in)...)
		}
		layers = append(layers, distinct(layer))
	}
	if len(settings.Layers) > 0 {
		return layers
	}
	detected := suite.Detect(Check{Check: config.Check{Dir: "."}}.Site(in))
	for _, stack := range suite.Stacks {
		if checks := ofStack(Check{Check: config.Check{Suite: stack}, Layer: stack}, detected); checks != nil {
			layers = append(layers, distinct(Layer{Name: stack, Checks: checks}))
		}
	}
	return layers
}

func bind(layer config.Layer, configured config.Check, in Checkout) []Check {
	check := Check{Check: configured, Layer: layer.Name, Needs: layer.Needs, Models: layer.Models}
	check.Dir = path.Clean(cmp.Or(check.Dir, "."))
	switch {
	case check.Scenarios != "" && check.Target == "":
		check.Problem = `its scenarios have nothing to talk to; describe that under "targets", and name it in the check's "target"`
	case check.Scenarios != "":
		check.Runner = suite.Scenarios{Picks: check.Picks, Tags: check.Tags, SkipTags: check.SkipTags}
	case check.Suite == "":
		check.Runner = suite.Command()
	case !slices.Contains(suite.Stacks, check.Suite):
		check.Runner = suite.Named(check.Suite)
	default:
		if checks := detectIn(check, in); checks != nil {
			return checks
		}
	}
	if check.Runner == nil && check.Problem == "" {
		check.Problem = fmt.Sprintf("no %s suite was found in %q; set \"dir\" to its folder, or \"suite\" to its runner", check.Suite, check.Dir)
	}
	return []Check{check}
}

// detectIn finds the suites that a check's stack has in its folder. A check with its own command is one suite.
func detectIn(check Check, in Checkout) []Check {
	checks := ofStack(check, suite.Detect(check.Site(in)))
	if check.Run == "" {
		return checks
	}
	check.Runner = suite.Named(check.Suite)
	if len(checks) > 0 {
		check.Runner = checks[0].Runner
	}
	if check.Runner == nil {
		return nil
	}
	return []Check{check}
}

func ofStack(check Check, detected []suite.Detected) []Check {
	var checks []Check
	for _, found := range detected {
		if found.Runner.Stack() == check.Suite {
			check.Runner, check.Dir = found.Runner, found.Dir
			checks = append(checks, check)
		}
	}
	return checks
}

// distinct makes a layer's check names and case ids unique.
func distinct(layer Layer) Layer {
	checks := layer.Checks
	layer.Checks = nil
	for _, check := range checks {
		check.Name, check.Tag = layer.freeName(cmp.Or(check.Name, check.defaultName())), ""
		if slices.ContainsFunc(layer.Checks, check.overlaps) {
			check.Tag = " [" + check.Name + "]"
		}
		layer.Checks = append(layer.Checks, check)
	}
	return layer
}

// Union makes one layer of checks from several, or from several trees. Checks that do the same are run once.
func Union(lists ...[]Check) Layer {
	var union Layer
	var names []string
	for _, check := range slices.Concat(lists...) {
		if !slices.Contains(names, check.Layer) {
			names = append(names, check.Layer)
		}
		if !slices.ContainsFunc(union.Checks, check.sameAs) {
			union.Checks = append(union.Checks, check)
		}
	}
	union.Name = strings.Join(names, ", ")
	return distinct(union)
}

func (c Check) sameAs(other Check) bool {
	return c.Suite == other.Suite && c.Dir == other.Dir && c.Run == other.Run && c.Report == other.Report && maps.Equal(c.Env, other.Env) &&
		slices.Equal(c.Needs, other.Needs) && c.Scenarios == other.Scenarios && c.Target == other.Target && reflect.DeepEqual(c.Playing, other.Playing)
}

func (c Check) defaultName() string {
	name := cmp.Or(c.Suite, c.Scenarios, c.Run)
	if c.Suite != "" && c.Runner != nil {
		name = c.Runner.Name()
	}
	if c.Dir != "." {
		name += " in " + c.Dir
	}
	return name
}

func (l Layer) freeName(name string) string {
	free := name
	for n := 2; slices.ContainsFunc(l.Checks, func(c Check) bool { return c.Name == free }); n++ {
		free = fmt.Sprintf("%s #%d", name, n)
	}
	return free
}

// overlaps reports whether two checks could give cases the same id.
func (c Check) overlaps(other Check) bool {
	if c.Plays() && other.Plays() {
		return mayOverlap(c.Scenarios, other.Scenarios)
	}
	if c.Runner == nil || other.Runner == nil || c.Runner.Name() != other.Runner.Name() || c.Dir != other.Dir {
		return false
	}
	return c.Suite != "" || c.Run == other.Run
}

// mayOverlap looks only at the folders that two globs start in, so that a case's id does not depend on which files exist.
func mayOverlap(a, b string) bool {
	a, _ = doublestar.SplitPattern(path.Clean(a))
	b, _ = doublestar.SplitPattern(path.Clean(b))
	return a == "." || b == "." || strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}
