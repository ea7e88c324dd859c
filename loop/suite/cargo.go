package suite

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"truegreen/loop/result"
)

func init() { register(cargoRunner{}) }

// cargoRunner runs `cargo test`. A unit is a target, named by its root source
// file, or a library's doctests.
type cargoRunner struct{}

func (cargoRunner) Name() string  { return "cargo" }
func (cargoRunner) Stack() string { return "rust" }
func (cargoRunner) Detect(site Site) bool {
	if !site.has(site.in("Cargo.toml")) {
		return false
	}
	// A cargo-fuzz crate has no tests, and builds only on nightly.
	return !strings.Contains(string(site.read(site.in("Cargo.toml"))), "cargo-fuzz = true")
}

func (cargoRunner) includes(site Site, dir string) bool {
	return cargoWorkspaceOf(site, dir) == site.Dir
}

// cargoOwnFlags make every run report in one way, and go on after a failure.
var cargoOwnFlags = []string{"--no-fail-fast", "--message-format=json"}

func (cargoRunner) Jobs(site Site, request Request) ([]Job, error) {
	s := newCargoSuite(site)
	program := site.findProgram(s.call[0], s.env...)
	if program == "" {
		return nil, errors.New("cannot find `" + s.call[0] + "`. Install Rust from https://rustup.rs, and put it on PATH")
	}
	if request.Share != nil {
		s.filters = request.Share.cargoFilters()
	}
	if !s.wrapped {
		return canariesApart(request, s.jobs)
	}
	script := `toolchain=
case $1 in +*) toolchain=$1; shift ;; esac
`
	if request.addedCanaries() != nil {
		script += "case $1 in fmt | clippy) exit 0 ;; esac\n" // A canary's style must not keep it from running.
	}
	entry, err := site.interpose(request.Scratch, "cargo", program, script+`[ "$1" = test ] || exec "$real" ${toolchain:+"$toolchain"} "$@"
shift
case " $* " in *" --no-fail-fast "*) ;; *) set -- --no-fail-fast "$@" ;; esac
exec "$real" ${toolchain:+"$toolchain"} test --message-format=json "$@"
`)
	return []Job{{Argv: []string{"sh", "-c", site.Run}, Dir: site.folder(), Env: append(s.environment(), entry), Reader: newCargoReader(s, nil)}}, err
}

func (s *cargoSuite) jobs(request Request) ([]Job, error) {
	job := Job{Dir: s.folder(), Env: s.environment()}
	selections, everything := s.selections(request)
	if everything {
		selections = nil
	} else if len(selections) == 0 {
		return nil, nil
	}
	script := s.script(selections)
	job.Argv, job.Reader = []string{"sh", "-c", script}, newCargoReader(s, selections)
	if len(script) > maxArgument {
		job.Argv = []string{"sh", filepath.Join(request.Scratch, rand.Text()+".sh")}
		return []Job{job}, os.WriteFile(job.Argv[1], []byte(script), 0o600)
	}
	return []Job{job}, nil
}

// script runs the selections in turn, or with none, the whole suite.
func (s *cargoSuite) script(selections []*cargoSelection) string {
	var lines []string
	for _, selection := range selections {
		lines = append(lines, Quote(s.command(selection.target, selection.filters(), cargoOwnFlags...)...)+" || code=$?")
	}
	if lines != nil {
		return "code=0\n" + strings.Join(lines, "\n") + "\nexit $code"
	}
	whole := slices.Concat(s.call, s.packageFlags, s.targetFlags, s.flags, cargoOwnFlags)
	run := "exec " + Quote(slices.Concat(whole, []string{"--"}, s.testFlags, s.filters)...)
	if slices.Contains(s.targetFlags, "--doc") {
		return run
	}
	// Cargo runs nothing once any target fails to build, so the others are then run one by one.
	lines = []string{Quote(append(whole, "--no-run")...) + " && " + run, "code=$?"}
	for _, p := range s.packages() {
		var each []string
		gate := "true"
		for _, target := range p.targets {
			if target.kind == "lib" {
				gate = Quote(slices.Concat(s.call[:len(s.call)-1], []string{"build", "--message-format=json", "--lib", "-p", p.name}, s.flags)...)
			}
			if s.runs(target) {
				each = append(each, Quote(s.command(target, s.filters, cargoOwnFlags...)...))
			}
		}
		if each != nil {
			lines = append(lines, gate+" && { "+strings.Join(each, "; ")+"; }")
		}
	}
	return strings.Join(append(lines, "exit $code"), "\n")
}

// command returns the call that runs one target.
func (s *cargoSuite) command(target *cargoTarget, filters []string, flags ...string) []string {
	packages := []string{"-p", target.owner.name}
	if s.features != nil && s.packageFlags != nil {
		packages = s.packageFlags // Cargo refuses a feature that belongs to no selected package.
	}
	argv := slices.Concat(s.call, packages, []string{"--" + target.kind})
	if target.kind != "lib" && target.kind != "doc" {
		argv = append(argv, target.name)
	}
	if argv = slices.Concat(argv, s.flags, flags); len(filters)+len(s.testFlags) > 0 {
		argv = slices.Concat(argv, []string{"--"}, s.testFlags, filters)
	}
	return argv
}

func (s *cargoSuite) environment() []string {
	env := append(slices.Clone(s.env), "CARGO_TERM_COLOR=never", "CARGO_TERM_QUIET=false", "CARGO_TERM_VERBOSE=false", "RUST_TEST_NOCAPTURE=0")
	env = append(env, "INSTA_UPDATE=no", "INSTA_FORCE_PASS=0") // These win over an insta.yaml that accepts every snapshot.
	if s.variable("RUST_BACKTRACE", s.env...) == "" {
		// Backtraces lead from a panic to the test's line. Those of error values would change what tests see.
		env = append(env, "RUST_BACKTRACE=1", "RUST_LIB_BACKTRACE="+cmp.Or(s.variable("RUST_LIB_BACKTRACE", s.env...), "0"))
	}
	// Cargo judges freshness by time stamps, so two checkouts with one target folder run each other's binaries.
	if shared := s.targetFolder(); shared != "" && s.Origin != "" && s.Root != s.Origin && !withinFolder(s.Root, shared) {
		env = append(env, fmt.Sprintf("CARGO_TARGET_DIR=%s/truegreen-%.6x", shared, sha256.Sum256([]byte(s.Root))))
	}
	return env
}

// targetFolder returns the absolute path of the target folder that is configured, or "".
func (s *cargoSuite) targetFolder() string {
	from := func(base, dir string) string {
		if filepath.IsAbs(dir) {
			return filepath.Clean(dir)
		}
		return filepath.Join(base, dir)
	}
	if dir := cmp.Or(s.variable("CARGO_TARGET_DIR", s.env...), s.variable("CARGO_BUILD_TARGET_DIR", s.env...)); dir != "" {
		return from(s.folder(), dir)
	}
	var homes []string
	for dir := s.folder(); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		homes = append(homes, filepath.Join(dir, ".cargo"))
	}
	for _, home := range append(homes, cmp.Or(s.variable("CARGO_HOME"), filepath.Join(s.variable("HOME"), ".cargo"))) {
		for _, name := range []string{"config", "config.toml"} {
			var config struct{ Build map[string]any }
			if source, err := os.ReadFile(filepath.Join(home, name)); err == nil && toml.Unmarshal(source, &config) == nil {
				if dir, ok := config.Build["target-dir"].(string); ok {
					return from(filepath.Dir(home), dir)
				}
			}
		}
	}
	return ""
}

// Related gives a product file all of its package's tests, since they lie in any of its files.
func (cargoRunner) Related(site Site, file string) ([]string, bool) {
	s := newCargoSuite(site)
	base := path.Base(file)
	if path.Ext(file) != ".rs" && base != "Cargo.toml" && base != "Cargo.lock" {
		return nil, false
	}
	p := s.packageOf(file)
	if p == nil || path.Ext(file) != ".rs" {
		return nil, p != nil || path.Dir(file) == site.Dir
	}
	holdsTests := func(file string) bool {
		source := string(site.read(file))
		return strings.Contains(source, "test]") || strings.Contains(source, "test(") || strings.Contains(source, "```")
	}
	if (withinFolder(path.Join(p.dir, "tests"), file) || base == "tests.rs") && holdsTests(file) {
		return []string{file}, true
	}
	var tests []string
	for _, other := range site.under(p.dir) {
		if path.Ext(other) == ".rs" && s.packageOf(other) == p && holdsTests(other) {
			tests = append(tests, other)
		}
	}
	return tests, true
}

func (cargoRunner) Locate(site Site, file string, source []byte) []result.Case {
	s := newCargoSuite(site)
	var cases []result.Case
	for _, module := range s.modulesAt(file, source) {
		for _, test := range module.tests {
			if s.selects(test) {
				cases = append(cases, s.caseOf(test, module.tests))
			}
		}
	}
	return cases
}
