package suite

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"truegreen/internal/lazyregexp"
	"truegreen/loop/result"
)

// cargoMessage is one line of --message-format=json.
type cargoMessage struct {
	Reason, Executable string
	Success            bool
	Target             struct {
		Name    string
		Doctest bool
		Source  string `json:"src_path"`
	}
	Message struct{ Level, Rendered string }
}

type cargoReader struct {
	*cargoSuite
	// plain reads what Cargo prints outside the test binaries.
	plain commandReader
	// expected holds the units that should run, as they were before the run.
	expected map[string]*libtestRun
	// units names the unit of each test binary, and of each crate's doctests.
	units   map[string]string
	runs    []*libtestRun
	current *libtestRun
	errors  map[string]*commandReader
	seen    map[string]bool
	budget  excerptBudget
	// unbuilt is true once a build has failed. Obstacle is why that is not the code's fault.
	unbuilt, spoke bool
	obstacle       string
}

func newCargoReader(s *cargoSuite, selections []*cargoSelection) *cargoReader {
	r := &cargoReader{
		cargoSuite: s, plain: commandReader{site: s.Site}, expected: map[string]*libtestRun{},
		units: map[string]string{}, errors: map[string]*commandReader{}, seen: map[string]bool{},
	}
	if selections == nil {
		for _, p := range s.packages() {
			for _, target := range p.targets {
				if s.runs(target) {
					selections = append(selections, &cargoSelection{target: target, whole: true, own: s.filters})
				}
			}
		}
	}
	for _, selection := range selections {
		r.expected[selection.target.unit] = r.newRun(selection)
	}
	return r
}

var cargoStart = lazyregexp.New(`     Running (?:unittests )?\S.* \((.+)\)$|   Doc-tests (\S+)$`)

func (r *cargoReader) Line(line []byte) ([]byte, []result.Case) {
	var message cargoMessage
	if strings.HasPrefix(string(line[:min(len(line), 10)]), `{"reason":`) && (r.current == nil || !r.current.detailed()) && json.Unmarshal(line, &message) == nil {
		r.take(message)
		return []byte(message.Message.Rendered), nil
	}
	text := withoutColor(string(line[:min(len(line), 16<<10)]))
	if strings.Contains(text, "     Running ") || strings.Contains(text, "   Doc-tests ") {
		if match := cargoStart.FindStringSubmatch(text); match != nil && r.start(cmp.Or(match[2], "/"+path.Base(match[1]))) {
			return logLine(line), nil
		}
	}
	if r.current != nil {
		return logLine(line), r.current.line(text)
	}
	r.noteObstacle(text)
	r.plain.places = addMentions(r.plain.places, r.mentions(r.workspace, text)...)
	return r.plain.Line(line)
}

func (r *cargoReader) take(message cargoMessage) {
	r.current, r.spoke = nil, true
	unit, inProject := r.resolve(".", message.Target.Source)
	switch {
	case message.Reason == "build-finished":
		r.unbuilt = r.unbuilt || !message.Success
	case message.Reason == "compiler-artifact":
		if message.Executable != "" {
			r.units["/"+path.Base(message.Executable)] = unit
		}
		if message.Target.Doctest && inProject {
			r.units[strings.ReplaceAll(message.Target.Name, "-", "_")] = unit + docSuffix
		}
	case strings.HasPrefix(message.Message.Level, "error") && !r.seen[unit+message.Message.Rendered] && len(r.seen) < 1000:
		r.seen[unit+message.Message.Rendered] = true
		if !inProject {
			unit = r.in("Cargo.toml")
		}
		if r.errors[unit] == nil {
			r.errors[unit] = &commandReader{}
		}
		r.addError(r.errors[unit], message.Message.Rendered)
	}
}

func (r *cargoReader) addError(to *commandReader, rendered string) {
	to.output.add([]byte(rendered))
	headline, _, _ := strings.Cut(rendered, "\n")
	r.noteObstacle(headline)
	for line := range strings.Lines(rendered) {
		if place, ok := strings.CutPrefix(strings.TrimSpace(line), "--> "); ok {
			for _, frame := range r.mentions(r.workspace, place) {
				frame.Label = shortText(headline, maxLabelBytes)
				to.places = addMentions(to.places, frame)
			}
		}
	}
}

// start begins the run of a test binary or of a crate's doctests, if this build made it.
func (r *cargoReader) start(key string) bool {
	unit, known := r.units[key]
	if !known {
		return false
	}
	if r.current = r.expected[unit]; r.current == nil || r.current.started {
		target := r.targetOf(unit)
		if target == nil { // Such as a benchmark.
			target = &cargoTarget{owner: &cargoPackage{dir: r.Dir, name: "*"}, kind: "bench", name: strings.TrimSuffix(path.Base(unit), ".rs"), root: unit, unit: unit}
		}
		r.current = r.newRun(&cargoSelection{target: target, whole: true, own: r.filters})
	}
	r.current.started, r.runs = true, append(r.runs, r.current)
	return true
}

var cargoObstacles = obstacles{
	{lazyregexp.New(`^error: (toolchain .* is not installed|rustup could not choose|could not download file|override toolchain|.*(requires rustc|rustc \S+ is not supported)|could not execute process .rustc)|^\s*feature .edition\d+. is required`), "Install that Rust toolchain with rustup"},
	{lazyregexp.New(`^error: linker .* not found`), "Install a C toolchain"},
	{lazyregexp.New(`^(error: |  )(failed to download|failed to query replaced source|download of \S+ failed|unable to update registry|failed to (fetch|clone) into|attempting to make an HTTP request)|^(As a reminder, you're using offline mode|note: offline mode)`), "Check the network and Cargo's registry settings, and run `cargo fetch`"},
	{lazyregexp.New(`^error: could not find .Cargo\.toml`), `Set the check's "dir" to a crate`},
	{lazyregexp.New(`^error: .*No space left on device`), "Make room for the target folder"},
}

func (r *cargoReader) noteObstacle(line string) {
	if r.obstacle == "" && len(line) < maxScannedLine {
		r.obstacle = cargoObstacles.explain("cargo cannot build here", line, maxLabelBytes)
	}
}

func (r *cargoReader) Finish(exit Exit) result.Check {
	var cases []result.Case
	refused := false
	for _, run := range r.runs {
		cases, refused = append(cases, run.finish(exit)...), refused || run.refusal != ""
	}
	if check, missing := r.plain.missingTool(exit); missing && !r.spoke {
		return check
	}
	if r.unbuilt || exit.Code != 0 && !r.spoke && !exit.TimedOut && (!r.wrapped || len(r.plain.places) > 0) || r.obstacle != "" && !r.spoke {
		if r.obstacle != "" && !exit.TimedOut {
			return result.Check{State: result.CouldNotRun, Reason: r.obstacle}
		}
		cases = append(cases, r.buildFaults()...)
	}
	cases = mergeRepeats(cases)
	switch {
	case exit.TimedOut:
		return stoppedAtLimit(cases)
	case exit.Code == 0 && (refused || r.unbuilt):
		return r.plain.incomplete(cases, "cargo reported a failure, but the command exited with code 0")
	case exit.Code == 0 && !r.spoke || exit.Code == 0 && r.wrapped && len(r.runs) == 0:
		return r.plain.incomplete(cases, "the command printed no results of `cargo test`. It must call `cargo` through PATH, without --quiet, and pass its output on")
	}
	return r.plain.settle("cargo test", exit, cases)
}

// buildFaults reports each target that did not compile, and the tests that were kept from running.
func (r *cargoReader) buildFaults() []result.Case {
	var cases []result.Case
	if len(r.errors) == 0 { // A manifest or a build script is at fault.
		r.errors[r.in("Cargo.toml")] = &r.plain
	}
	for _, unit := range slices.Sorted(maps.Keys(r.errors)) {
		fault := unitFault(unit, "build", r.errors[unit].output.String(), r.errors[unit].places)
		fault.File = cmp.Or(fault.File, unit)
		fault.Rerun = r.rerunWith(r.env, slices.Concat(r.call, r.packageFlags, r.flags, []string{"--no-run"})...)
		if target := r.targetOf(unit); target != nil {
			fault.Rerun = r.rerunWith(r.env, r.command(target, nil)...)
		}
		cases = append(cases, fault)
	}
	for _, unit := range slices.Sorted(maps.Keys(r.expected)) {
		if run := r.expected[unit]; !run.started {
			cases = append(cases, run.missing(nil, true)...)
		}
	}
	return cases
}
