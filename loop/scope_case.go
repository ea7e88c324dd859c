package loop

import (
	"slices"
	"strings"

	"truegreen/loop/journal"
	"truegreen/loop/layers"
	"truegreen/loop/result"
)

// knownCases lists a layer's cases from earlier runs or, if none of those has the name, from the source.
func (p Project) knownCases(in layers.Checkout, layer layers.Layer, name string) []result.Case {
	cases, _ := p.lastCases(layer.Name)
	cases = result.Filter(cases, func(c result.Case) bool {
		return slices.ContainsFunc(layer.Checks, func(check layers.Check) bool { return check.Name == c.Check })
	})
	if len(named(cases, name)) > 0 {
		return cases
	}
	return layer.LocateAll(in)
}

// named picks the case with that id, else the cases with that name.
func named(cases []result.Case, name string) []result.Case {
	if exact := result.Filter(cases, func(c result.Case) bool { return c.ID == name }); exact != nil {
		return exact
	}
	return result.Filter(cases, func(c result.Case) bool {
		return c.Name == name || strings.HasSuffix(c.ID, "::"+name) || c.Parent == name
	})
}

func matchCase(known []result.Case, asked journal.Scope) ([]result.Case, error) {
	matches := named(known, asked.Case)
	if len(matches) > 1 && asked.File != "" {
		matches = result.Filter(matches, func(c result.Case) bool { return c.Declared.File == asked.File })
	}
	if len(matches) > 1 && matches[0].Parent != asked.Case {
		return nil, Usagef("%q names %d cases; give one of these ids: %s", asked.Case, len(matches), strings.Join(result.IDs(matches), ", "))
	}
	if len(matches) == 0 && !mayBeComputed(known, asked.Case) {
		return nil, Usagef("no case has the id or name %q; `truegreen gate --json` runs the layer and lists the ids", asked.Case)
	}
	return matches, nil
}

// mayBeComputed reports whether a name could be one that only a run shows: a
// subtest of a known case, or a case of a suite that cannot be read from its source.
func mayBeComputed(known []result.Case, name string) bool {
	return len(known) == 0 || slices.ContainsFunc(known, func(c result.Case) bool {
		container, _, _ := strings.Cut(c.ID, "::")
		return strings.HasPrefix(name, c.ID) || strings.HasPrefix(name, c.Name+"/") || strings.HasPrefix(name, c.Name+"[") ||
			container == c.Declared.File && strings.HasPrefix(name, container+"::")
	})
}
