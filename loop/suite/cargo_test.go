package suite

import (
	"fmt"
	"regexp"
	"slices"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

// cargoCart spells each fence as ~~~, since a Go raw string cannot hold the other kind.
const cargoCart = `
-- Cargo.toml --
[package]
name = "my-cart"
version = "0.1.0"
edition = "2021"

[features]
extra = []
-- src/lib.rs --
#![deny(warnings)]
mod tax;

/// ~~~
/// assert_eq!(my_cart::first(&[1]), 1);
/// ~~~
///
/// ~~~text
/// no test
/// ~~~
///
/// ~~~
/// assert_eq!(my_cart::first(&[1]), 2);
/// ~~~
pub fn first(prices: &[i32]) -> i32 {
    prices[0]
}

#[cfg(test)]
mod tests {
    #[test]
    fn one() {
        assert_eq!(super::first(&[1]), 1);
        assert!(super::first(&[1]) > 0);
    }

    #[test]
    fn one_less() {
        println!("test fake ... ok");
        super::first(&[]);
    }

    #[test]
    #[ignore = "not yet"]
    fn later() {}

    #[cfg(feature = "extra")]
    #[test]
    fn extra() {}
}
-- src/tax.rs --
#[test]
#[should_panic]
fn refuses() {
    std::process::Command::new("printf").arg("noise").status().unwrap();
    panic!()
}
`

func cargoBench(t *testing.T, archive string) *bench {
	t.Helper()
	t.Parallel()
	testenv.Program(t, "cargo")
	b := newBench(t, Named("cargo"), archive)
	b.Env["CARGO_NET_OFFLINE"], b.Env["CARGO_TARGET_DIR"], b.Env["RUST_BACKTRACE"] = "true", t.TempDir(), ""
	return b
}

func TestCargoReportsEveryCase(t *testing.T) {
	b := cargoBench(t, cargoCart)
	run := b.run(Request{}).expect(result.Completed,
		"src/lib.rs::tests::one passed", "src/lib.rs::tests::one_less failed src/lib.rs:30", "src/lib.rs::tests::later skipped",
		"src/lib.rs::tax::refuses passed", "src/lib.rs#doc::first passed", "src/lib.rs#doc::first#2 failed src/lib.rs:12")
	failure := run.get("src/lib.rs::tests::one_less")
	same(t, "frames", placesOf(failure), []string{"src/lib.rs:16"})
	says(t, failure.Excerpt, "index out of bounds")
	located := result.IDs(slices.Concat(b.locate("src/lib.rs"), b.locate("src/tax.rs")))
	same(t, "located", slices.Sorted(slices.Values(located)), slices.Sorted(slices.Values(result.IDs(run.Cases))))

	for id, want := range map[string]string{"src/lib.rs::tests::one": "test tests::one ... ", "src/lib.rs#doc::first#2": "test src/lib.rs - first (line 12) ... "} {
		output, _ := b.rerun(run.get(id))
		same(t, run.get(id).Rerun, regexp.MustCompile(`(?m)^test .* \.\.\. `).FindAllString(output, -1), []string{want})
	}

	b.edit("src/lib.rs", "mod tax;", "mod tax;\n\n")
	b.run(Request{Cases: []result.Case{run.get("src/lib.rs#doc::first#2"), run.get("src/lib.rs::tests::one")}}).expect(result.Completed,
		"src/lib.rs::tests::one passed", "src/lib.rs#doc::first passed", "src/lib.rs#doc::first#2 failed src/lib.rs:14")
	b.run(Request{Files: []string{"src/tax.rs"}}).expect(result.Completed, "src/lib.rs::tax::refuses passed")
}

func TestCargoKeepsTheChecksOwnCommand(t *testing.T) {
	b := cargoBench(t, cargoCart)
	b.Run = "cargo test -q --features extra --lib tests:: -- --skip one --nocapture"
	same(t, "located", result.IDs(b.locate("src/lib.rs")), []string{"src/lib.rs::tests::later", "src/lib.rs::tests::extra"})
	extra := b.run(Request{}).expect(result.Completed, "src/lib.rs::tests::extra passed", "src/lib.rs::tests::later skipped").get("src/lib.rs::tests::extra")
	b.run(Request{Cases: []result.Case{extra}}).expect(result.Completed, "src/lib.rs::tests::extra passed")
	b.Run = "true && cargo test --features extra --lib extra"
	b.run(Request{}).expect(result.Completed, "src/lib.rs::tests::extra passed")
	b.Run = "cargo test --features extra --lib less || true"
	same(t, "state", b.run(Request{}).State, result.Incomplete)
}

const cargoBreakdowns = `
-- rs/Cargo.toml --
[workspace]
members = ["a", "b"]
exclude = ["apart"]
resolver = "2"
-- rs/apart/Cargo.toml --
[package]
name = "apart"
-- rs/a/Cargo.toml --
[package]
name = "a"
edition = "2021"

[[test]]
name = "own"
harness = false
-- rs/a/tests/own.rs --
fn main() {
    assert_eq!(1, 2);
}
-- rs/a/tests/exits.rs --
#[test] fn a() {}
#[test] fn b() { std::process::exit(0) }
#[test] fn c() {}
-- rs/a/tests/typo.rs --
#[test]
fn a() { let _: u8 = ""; }
-- rs/b/Cargo.toml --
[package]
name = "b"
edition = "2021"
-- rs/b/src/main.rs --
fn main() {}
#[test] fn fine() {}
`

func TestCargoReadsAHarnessOfTheProjectsOwn(t *testing.T) {
	harness := func(results string) string {
		return `fn main() { println!("running 3 tests\n` + results + `\n\ntest result: ok. 3 passed; 0 failed; 0 ignored; 0 measured"); }` + "\n"
	}
	b := cargoBench(t, `
-- Cargo.toml --
test = [{ name = "free", harness = false }, { name = "lines", harness = false }, { name = "red", harness = false }]

[package]
name = "own"
edition = "2021"
-- tests/free.rs --
`+harness(`test [kind] a b   ... ok\ntest twin ... ok\ntest twin ... ok`)+`-- tests/lines.rs --
`+harness(`test a ... ok\ntest two\nlines ... ok\ntest c ... ok`)+`-- tests/red.rs --
fn main() {
    println!("running 2 tests\ntest a b ... FAILED\ntest a b ... ok\n\ntest result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured");
    std::process::exit(101)
}
`)
	run := b.run(Request{}).expect(result.Completed,
		"tests/free.rs::[kind] a b passed", "tests/free.rs::twin passed", "tests/lines.rs::main passed", "tests/red.rs::a b failed :0")
	same(t, "the name of a whole program", run.get("tests/lines.rs::main").Name, "lines")
}

func TestCargoPinsEachBreakdownOnItsTarget(t *testing.T) {
	b := cargoBench(t, cargoBreakdowns)
	var dirs []string
	for _, found := range Detect(b.Site) {
		dirs = append(dirs, found.Dir)
	}
	same(t, "suites", dirs, []string{"rs", "rs/apart"})
	b.Dir, b.Env["RUST_TEST_THREADS"] = "rs", "1"
	b.run(Request{}).expect(result.Completed,
		"rs/a/tests/own.rs::main failed rs/a/tests/own.rs:2", "rs/b/src/main.rs::fine passed",
		"rs/a/tests/exits.rs::a passed", "rs/a/tests/exits.rs::b failed rs/a/tests/exits.rs:2", "rs/a/tests/exits.rs::c not-run",
		"rs/a/tests/typo.rs::[build] failed rs/a/tests/typo.rs:2", "rs/a/tests/typo.rs::a not-run")

	b.Env["RUST_TEST_THREADS"] = "2"
	b.write("rs/a/tests/exits.rs", "#[test] fn a() { std::process::exit(0) }\n#[test] fn b() { std::process::exit(0) }\n")
	b.run(Request{Files: []string{"rs/a/tests/exits.rs"}}).expect(result.Completed,
		"rs/a/tests/exits.rs::[exit] failed rs/a/tests/exits.rs:0", "rs/a/tests/exits.rs::a not-run", "rs/a/tests/exits.rs::b not-run")
	same(t, "related", fmt.Sprint(b.runner.Related(b.Site, "rs/b/src/main.rs")), "[rs/b/src/main.rs] true")
	same(t, "related", fmt.Sprint(b.runner.Related(b.Site, "rs/apart/src/lib.rs")), "[] false")
}

func TestCargoTellsAMissingToolFromBrokenCode(t *testing.T) {
	b := cargoBench(t, cargoCart)
	b.edit("Cargo.toml", "[features]", "[dependencies]\nnever-fetched-crate = \"1\"\n[features]")
	says(t, b.run(Request{}).expect(result.CouldNotRun).Reason, "cargo fetch")
	b.edit("Cargo.toml", `"1"`, "")
	b.run(Request{Files: []string{"src/tax.rs"}}).expect(result.Completed, "Cargo.toml::[build] failed Cargo.toml:7", "src/lib.rs::tax::refuses not-run")
	b.Env["PATH"] = t.TempDir()
	says(t, b.run(Request{}).expect(result.CouldNotRun).Reason, "Install Rust")
}

func TestCargoGivesEachWorkspaceItsOwnBinaries(t *testing.T) {
	const crate = "-- Cargo.toml --\n[package]\nname = \"c\"\n-- src/main.rs --\nfn main() {}\n#[test] fn t() { assert!(%t) }\n"
	good, bad := cargoBench(t, fmt.Sprintf(crate, true)), newBench(t, Named("cargo"), fmt.Sprintf(crate, false))
	bad.Env, bad.Origin = good.Env, good.Root
	good.run(Request{}).expect(result.Completed, "src/main.rs::t passed")
	bad.run(Request{}).expect(result.Completed, "src/main.rs::t failed src/main.rs:2")
}

func TestCargoCanaryShowsAShadowedMacro(t *testing.T) {
	b := cargoBench(t, cargoCart)
	neighbours := result.Filter(b.locate("src/lib.rs"), func(c result.Case) bool { return c.Name == "tests::one" || c.Name == "first" })
	run, statuses := b.canary(neighbours...)
	same(t, "canaries", statuses, allFailed(5))
	for _, c := range run.Cases {
		says(t, c.Excerpt, "assertion")
	}
	b.edit("src/lib.rs", "mod tax;", "#[allow(unused_macros)] macro_rules! assert_eq { ($($t:tt)*) => {}; }")
	if _, statuses = b.canary(neighbours[0]); !slices.Contains(statuses, result.Passed) {
		t.Errorf("no canary passed: %v", statuses)
	}
}

func TestCargoCanaryMakesEachKindOfTestFail(t *testing.T) {
	b := cargoBench(t, `
-- Cargo.toml --
[package]
name = "c"
edition = "2021"
-- src/lib.rs --
#![deny(warnings)]
//! 1. In a list:
//!    ~~~
//!    assert_eq!("1".parse::<u8>()?, 1);
//!    # Ok::<(), std::num::ParseIntError>(())
//!    ~~~

/// ~~~
/// fn main() -> Result<(), ()> { return Ok(()) }
/// ~~~
/// ~~~no_run
/// loop {}
/// ~~~
pub struct A;

#[test] fn gives_a_result() -> Result<(), ()> { Ok(()) }
#[test] fn returns_early() { if true { return } }
#[test] fn ends_in_an_expression() { drop(A) }
#[test] #[should_panic] fn panics() { panic!() }
`)
	run, statuses := b.canary(b.locate("src/lib.rs")...)
	same(t, "faults", result.Filter(run.Cases, func(c result.Case) bool { return c.Fault }), nil)
	same(t, "four added, and five neighbours", statuses, allFailed(9))
	for _, name := range []string{"#doc::(crate)", "#doc::A", "::gives_a_result", "::returns_early", "::ends_in_an_expression"} {
		says(t, run.get("src/lib.rs"+name).Excerpt, "assertion failed: 1 == 2")
	}
}
