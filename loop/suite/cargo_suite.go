package suite

import (
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/loop/result"
)

// cargoSuite is a site with its `cargo test` command.
type cargoSuite struct {
	Site
	// workspace is the folder that the compiler's paths start from.
	workspace string
	loaded    map[string]*cargoPackage
	// wrapped is true for a command such as `make test`, whose flags are unknown.
	wrapped bool
	// call runs up to the word "test".
	env, call                        []string
	packageFlags, targetFlags, flags []string
	features                         []string
	// testFlags and filters go to the test binaries.
	testFlags, filters []string
}

func newCargoSuite(site Site) *cargoSuite {
	s := &cargoSuite{Site: site, workspace: cargoWorkspaceOf(site, site.Dir), loaded: map[string]*cargoPackage{}, call: []string{"cargo", "test"}}
	line, ok := parseCommandLine(site.Run)
	at := slices.Index(line.argv, "test")
	switch {
	case ok && path.Base(line.argv[0]) == "cargo" && (at == 1 || at == 2 && strings.HasPrefix(line.argv[1], "+")) && !strings.Contains(site.Run, "--manifest-path"):
		s.env, s.call = line.env, line.argv[:at+1]
		s.readArguments(line.argv[at+1:])
	case site.Run != "":
		s.wrapped = true
		fallthrough
	default:
		if s.workspace == site.Dir {
			s.packageFlags = []string{"--workspace"}
		}
	}
	return s
}

var cargoValueFlags = strings.Fields(`-p --package --exclude --bin --test --example --bench -F --features -j --jobs --profile --target
	--target-dir --config -Z --color --message-format --skip --test-threads --format --logfile --shuffle-seed`)

func (s *cargoSuite) readArguments(args []string) {
	for forTests := false; len(args) > 0; args = args[1:] {
		words := args[:1:1]
		if name, value, ok := strings.Cut(args[0], "="); ok && strings.HasPrefix(name, "--") {
			words = []string{name, value}
		} else if slices.Contains(cargoValueFlags, name) && len(args) > 1 {
			words, args = args[:2], args[1:]
		} else if len(args[0]) > 2 && slices.Contains(cargoValueFlags, args[0][:2]) {
			words = []string{args[0][:2], args[0][2:]}
		}
		is := func(names string) bool { return slices.Contains(strings.Fields(names), words[0]) }
		switch {
		case is("--"):
			forTests = true
		case is("-q --quiet -v -vv --verbose --color --message-format --no-fail-fast --format --nocapture --no-capture --show-output"):
		case !strings.HasPrefix(words[0], "-") || is("--exact --skip"):
			s.filters = append(s.filters, words...)
		case forTests:
			s.testFlags = append(s.testFlags, words...)
		case is("-p --package --exclude --workspace --all"):
			s.packageFlags = append(s.packageFlags, words...)
		case is("--lib --doc --bin --bins --test --tests --example --examples --bench --benches --all-targets"):
			s.targetFlags = append(s.targetFlags, words...)
		default:
			if s.flags = append(s.flags, words...); is("-F --features") {
				s.features = append(s.features, strings.Fields(strings.ReplaceAll(words[len(words)-1], ",", " "))...)
			}
		}
	}
}

// chooses reports whether the command tests a package.
func (s *cargoSuite) chooses(p *cargoPackage) bool {
	matches := func(flags ...string) bool {
		return slices.ContainsFunc(valuesAfter(s.packageFlags, flags...), func(glob string) bool {
			match, _ := path.Match(glob, p.name)
			return match
		})
	}
	switch {
	case cargoWorkspaceOf(s.Site, p.dir) != s.workspace:
		return false
	case slices.Contains(s.packageFlags, "--workspace") || slices.Contains(s.packageFlags, "--all"):
		return !matches("--exclude")
	case s.packageFlags != nil:
		return matches("-p", "--package")
	}
	return p.dir == s.Dir || s.load(s.Dir) == nil
}

// runs reports whether the command tests a target.
func (s *cargoSuite) runs(t *cargoTarget) bool {
	has := func(flag string) bool { return slices.Contains(s.targetFlags, flag) }
	switch {
	case slices.ContainsFunc(t.required, func(feature string) bool { return !t.owner.features[feature] }):
		return false
	case s.targetFlags == nil:
		return t.tested
	case t.kind == "lib" && has("--lib") || t.kind == "doc" && has("--doc"):
		return true
	case t.kind == "doc":
		return false
	}
	return t.tested && has("--tests") || has("--all-targets") || has("--"+t.kind+"s") || slices.Contains(valuesAfter(s.targetFlags, "--"+t.kind), t.name)
}

// selects applies the command's own filters to a test.
func (s *cargoSuite) selects(test rustTest) bool { return libtestSelects(s.filters, test.printed()) }

// libtestSelects applies a test binary's filters, --exact and --skip to a name.
func libtestSelects(filters []string, name string) bool {
	exact := slices.Contains(filters, "--exact")
	filtered, chosen := false, false
	for i, word := range filters {
		matches := word == name || !exact && strings.Contains(name, word)
		switch {
		case strings.HasPrefix(word, "--"):
		case i > 0 && filters[i-1] == "--skip":
			if matches {
				return false
			}
		default:
			filtered, chosen = true, chosen || matches
		}
	}
	return chosen || !filtered
}

// cargoSelection is what to run of one target.
type cargoSelection struct {
	target *cargoTarget
	names  []string
	// loose is true when some names are only the start of a test's name.
	loose, whole bool
	// own are the filters of the check's command.
	own   []string
	asked []result.Case
}

func (c *cargoSelection) filters() []string {
	switch {
	case c.whole || len(strings.Join(c.names, " ")) > maxArgument:
		return c.own
	case c.loose:
		filters := slices.Clone(c.names)
		for _, skipped := range valuesAfter(c.own, "--skip") {
			filters = append(filters, "--skip", skipped)
		}
		return filters
	}
	return append([]string{"--exact"}, c.names...)
}

// selections returns the targets to run, or true for the whole suite.
func (s *cargoSuite) selections(request Request) ([]*cargoSelection, bool) {
	chosen := map[string]*cargoSelection{}
	add := func(target *cargoTarget, name string, loose bool) *cargoSelection {
		if chosen[target.unit] == nil {
			chosen[target.unit] = &cargoSelection{target: target, own: s.filters}
		}
		c := chosen[target.unit]
		c.names, c.loose, c.whole = append(c.names, name), c.loose || loose, c.whole || name == "" || !target.harness
		return c
	}
	for _, file := range request.Files {
		modules := s.modulesAt(file, s.read(file))
		if modules == nil && path.Ext(file) == ".rs" && s.packageOf(file) != nil {
			return nil, true // Perhaps a macro declares its module.
		}
		for _, module := range modules {
			if module.target.kind != "doc" || len(module.tests) > 0 {
				add(module.target, module.path, true)
			}
		}
	}
	families := map[string]bool{}
	for _, c := range request.Cases {
		unit, name, _ := strings.Cut(c.ID, "::")
		target := s.targetOf(unit)
		switch {
		case target == nil && (unit == s.in("Cargo.toml") || s.packageOf(strings.TrimSuffix(unit, docSuffix)) != nil):
			return nil, true
		case target == nil:
			continue
		case strings.HasPrefix(name, "["):
			name = ""
		case target.kind == "doc": // All of an item's doctests run, since their ids count them.
			name, _, _ = strings.Cut(strings.TrimPrefix(name, crateItem), "#")
		case chosen[unit] == nil:
			for _, test := range s.testsOf(target) {
				families[unit+"::"+test.name] = test.family
			}
		}
		selection := add(target, name, target.kind == "doc" || families[c.ID])
		selection.asked = append(selection.asked, c)
	}
	var selections []*cargoSelection
	for _, unit := range slices.Sorted(maps.Keys(chosen)) {
		selections = append(selections, chosen[unit])
	}
	return selections, request.everything()
}
