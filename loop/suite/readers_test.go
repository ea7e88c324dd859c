package suite

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
)

// readerSite is a project that each of the compiled languages' runners accepts. Its tools are never started.
func readerSite(t testing.TB) Site {
	root := testenv.Folder(t, "-- go.mod --\nmodule m\n-- Cargo.toml --\n[package]\nname = \"c\"\n-- src/lib.rs --\n-- pom.xml --\n<project/>\n-- a_test.go --\npackage m\n")
	for _, tool := range []string{"go", "cargo", "mvn", "gradle"} {
		testenv.Write(t, root, "bin/"+tool, "#!/bin/sh\n")
	}
	return Site{Root: root, Dir: ".", Files: []string{"Cargo.toml", "a_test.go", "go.mod", "pom.xml", "src/lib.rs"}, Env: map[string]string{"PATH": root + "/bin"}}
}

func readerOf(t testing.TB, site Site, runner string) Reader {
	jobs, err := Named(runner).Jobs(site, Request{Scratch: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return jobs[0].Reader
}

// markerOf returns the random word that starts each of Gradle's events.
func markerOf(reader Reader) string {
	if gradle, ok := reader.(*gradleReader); ok {
		return string(gradle.marker)
	}
	return "MARKER "
}

func allFailed(n int) []result.Status { return slices.Repeat([]result.Status{result.Failed}, n) }

func feed(reader Reader, site Site, output string) {
	output = strings.ReplaceAll(output, "MARKER ", markerOf(reader))
	for line := range strings.SplitSeq(strings.ReplaceAll(output, "ROOT", site.Root), "\n") {
		reader.Line([]byte(line))
	}
}

const (
	goStart    = `{"Action":"run","Package":"m","Test":"TestA"}`
	cargoBuilt = `{"reason":"compiler-artifact","target":{"name":"c","doctest":true,"src_path":"ROOT/src/lib.rs"},"executable":"ROOT/target/c-1"}
     Running unittests src/lib.rs (target/c-1)
`
)

func TestReadersBoundTheirExcerpts(t *testing.T) {
	site, noise := readerSite(t), strings.Repeat("x", 5<<10)
	reader := readerOf(t, site, "go")
	const failures = 2100
	for i := range failures {
		event := fmt.Sprintf(`{"Package":"m","Test":"TestA/%d","Action":`, i)
		feed(reader, site, fmt.Sprintf(`%[1]s"run"}`+"\n"+`%[1]s"output","Output":%[2]q}`+"\n"+`%[1]s"output","Output":"--- FAIL: TestA/%[3]d (0s)\n"}`+"\n"+`%[1]s"fail"}`, event, noise, i))
	}
	cases := reader.Finish(Exit{Code: 1}).Cases
	if first, last := len(cases[0].Excerpt), len(cases[failures-1].Excerpt); first < 4<<10 || first > 5<<10 || last > 200 {
		t.Errorf("the first excerpt has %d bytes, and the last %d", first, last)
	}
}

func TestCargoReadsResultsThatNoiseHasSplit(t *testing.T) {
	site := readerSite(t)
	reader := readerOf(t, site, "cargo")
	feed(reader, site, cargoBuilt+`running 3 tests
test a ... from a child
ok
running 1 test
test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
test b ... moreok
test c ... moreFAILED

failures:

failures:
    c

test result: FAILED. 2 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
error: test failed, to rerun pass --lib`)
	ran{t: t, Check: reader.Finish(Exit{Code: 101})}.expect(result.Completed, "src/lib.rs::a passed", "src/lib.rs::b passed", "src/lib.rs::c failed :0")
}

func TestCargoSeesAFailureThatFollowsForgedTotals(t *testing.T) {
	site := readerSite(t)
	reader := readerOf(t, site, "cargo")
	feed(reader, site, cargoBuilt+`running 2 tests
test a ... FAILED
test b ... ok
test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
test b ... FAILED
error: test failed, to rerun pass --lib`)
	ran{t: t, Check: reader.Finish(Exit{Code: 101})}.expect(result.Completed, "src/lib.rs::a failed :0", "src/lib.rs::b failed :0")
}

func FuzzReaders(f *testing.F) {
	f.Add(goStart + "\n" + `{"Action":"output","Package":"m","Test":"TestA","Output":"panic: x [recovered]\n"}`)
	f.Add(cargoBuilt + "running 1 test\ntest a ... FAILED\nfailures:\n---- a stdout ----\n at ./src/lib.rs:1:1\n   Doc-tests c\nrunning 1 test\ntest src/lib.rs - f (line 1) ... ok")
	f.Add("[INFO] --- surefire:3:test (t) @ m ---\n[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal g on project m: pom.xml:[1,2] @ line 1, column 2")
	f.Add("FAILURE: Build failed\nBuild file 'ROOT/pom.xml' line: 3")
	f.Add(`MARKER {"event":"test","dir":"ROOT","task":":test","class":"A","name":"a()","status":"SKIPPED"}` + "\n" + `MARKER {"event":"run","dir":"ROOT","task":":test"}`)
	site := readerSite(f)
	f.Fuzz(func(t *testing.T, output string) {
		for _, runner := range []string{"go", "cargo", "maven", "gradle"} {
			reader := readerOf(t, site, runner)
			feed(reader, site, output)
			if (result.Gate{Checks: []result.Check{reader.Finish(Exit{Code: 1})}}).Green() {
				t.Errorf("%s is green after exit code 1", runner)
			}
		}
	})
}

func FuzzLocate(f *testing.F) {
	f.Add("package m\nfunc TestA(t *testing.T) {}")
	f.Add("/// ```\n/// ```\n#[cfg(any(test, not(unix)))] mod a { #[test] fn b() { assert!(true) } }")
	f.Add("package p; import a.*; class ATest { @Test void a() { assertEquals(1, 2, 3); } @Nested class B {} }")
	f.Add(`A=1 go test -run 'x|[' -args y`)
	site := readerSite(f)
	f.Fuzz(func(t *testing.T, source string) {
		own := site
		own.Run = source
		for runner, file := range map[string]string{"go": "a_test.go", "cargo": "src/lib.rs", "maven": "src/test/java/ATest.java", "gradle": "src/test/java/ATest.java"} {
			located := Named(runner).Locate(own, file, []byte(source))
			for _, c := range located {
				if c.File != file || c.Status != result.NotRun {
					t.Errorf("%s located %+v", runner, c)
				}
			}
			testenv.Write(t, site.Root, file, source)
			for edited := range Named(runner).Canary(own, "k7", located).Files {
				same(t, "the file with canaries", edited, file)
			}
		}
	})
}

// BenchmarkGoReader reports what is held after 100,000 cases that print 1 GB between them.
func BenchmarkGoReader(b *testing.B) {
	site, noise := readerSite(b), strings.Repeat("x", 10<<10)
	for b.Loop() {
		reader := readerOf(b, site, "go")
		for i := range 100_000 {
			event := fmt.Sprintf(`{"Package":"m","Test":"TestA/%d","Action":`, i)
			feed(reader, site, event+`"run"}`+"\n"+event+`"output","Output":"`+noise+`"}`)
			feed(reader, site, fmt.Sprintf(`%s"output","Output":"--- FAIL: TestA/%d (0s)\n"}`+"\n"+`%[1]s"fail"}`, event, i))
		}
		check := reader.Finish(Exit{Code: 1})
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc>>20), "MB-held")
		runtime.KeepAlive([]any{reader, check})
	}
}

func TestAnExcerptKeepsNoPartOfAWordThatItCuts(t *testing.T) {
	const word = "postgres://app:hunter22@db"
	for shift := range len(word) + 1 {
		text := strings.Repeat(" ", shift) + strings.Repeat(word+" ", 400) + strings.Repeat(" ", shift)
		if rest := strings.ReplaceAll(clip(text), word, ""); len(strings.Fields(rest)) != len(strings.Fields("… N bytes left out …")) {
			t.Fatalf("it keeps %q", strings.Fields(rest))
		}
	}
}
