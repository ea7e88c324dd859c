package lsp_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"truegreen/internal/testenv"
	"truegreen/loop/result"
	"truegreen/lsp/lsptest"
)

func TestTreeFromNoResultsToGreen(t *testing.T) {
	t.Parallel()
	editor := openWith(t, lsptest.WithViews, shop(t, "-- helper_test.go --\npackage shop\n"))
	editor.ExpectStatus("none: not run yet")
	editor.ExpectRows(editor.Rows("tests"), `
[none] go (gate)
  [none] price_test.go (gate)
    [none] TestFreeShipping (gate)
    [none] TestSmallOrder (gate)
    [none] TestLargeOrder (gate)`)

	run := editor.Do(editor.Find("tests", "go", "price_test.go", "TestSmallOrder").Actions, "gate")
	if ended := editor.Follow(run); ended.State != "passed" || editor.Find("tests", "go", "price_test.go", "TestSmallOrder").Run != run {
		t.Errorf("the run ended as %+v", ended)
	}
	editor.ExpectStatus("partial: 1 passed (gated in part)")
	if file := editor.Find("tests", "go", "price_test.go"); file.State != "partial" || !file.Partial || !editor.Find("tests", "go").Partial {
		t.Errorf("one test of three has run, and its file is %s", file.State)
	}

	run = editor.Do(editor.Find("tests", "go", "price_test.go").Actions, "gate")
	editor.Follow(run)
	editor.ExpectStatus("failed: 1 failed")
	editor.ExpectRows(editor.Rows("tests"), `
[failed] go: 1 failed, 2 passed (gate fix)
  [failed] price_test.go: 1 failed, 2 passed (gate fix)
    [failed] TestFreeShipping (gate fix)
    [passed] TestSmallOrder (gate)
    [passed] TestLargeOrder (gate)`)
	if output := editor.Idle().Output[run]; !strings.Contains(output, "  | --- FAIL: TestFreeShipping") || !strings.Contains(output, "Failed: 1 failed") {
		t.Errorf("the output is\n%s", output)
	}

	editor.Open("price_test.go", "price.go")
	editor.Type("price_test.go", "func TestFree", "// Two more\n// lines.\nfunc TestFree")
	red := editor.Find("tests", "go", "price_test.go", "TestFreeShipping")
	if f := red.Failure; !red.Stale || red.Location.Range.Start.Line != 6 || f.Location.Range.Start.Line != 8 || *f.Expected != "0" || *f.Actual != "5" {
		t.Errorf("the case is %+v, with the failure %+v", red, f)
	}
	editor.Type("price.go", "> 50", ">= 50")
	editor.Save("price_test.go", "price.go")
	editor.Follow(editor.Do(editor.Find("tests", "go").Actions, "gate"))
	editor.ExpectStatus("passed: 3 passed")
	if layer := editor.Find("tests", "go"); layer.Partial || layer.Children[0].Partial {
		t.Errorf("after a whole gate, the layer is %+v", layer)
	}
}

func TestNoViewIsGreenForStaleResults(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	terminalIn(t, dir).gate(whole(freeShipping(result.Passed)))
	editor := openWith(t, lsptest.WithViews, dir, "price.go")
	expectGreen := func(green bool) {
		t.Helper()
		drawn := lsptest.Draw(slices.Concat(editor.Rows("tests"), editor.Rows("runs")))
		changes := editor.Idle().Changes
		if told := changes[len(changes)-1]; strings.Contains(drawn, "[passed]") != green || (told.Status.State == "passed") != green || len(told.Views) != 3 {
			t.Fatalf("green is %v, but the client was told %+v, and the views are\n%s", green, told, drawn)
		}
	}
	expectGreen(true)
	editor.Type("price.go", "50", "51")
	editor.ExpectStatus("stale: 1 passed (stale)")
	expectGreen(false)

	told := len(editor.Idle().Changes)
	editor.Type("price.go", "51", "52")
	if more := editor.Idle().Changes[told:]; len(more) > 0 {
		t.Errorf("a keystroke that changes no view brought %+v", more)
	}
	editor.Type("price.go", "52", "50")
	expectGreen(true)
	testenv.Write(t, dir, "new.go", "package shop\n")
	editor.FileChanged("new.go")
	editor.ExpectStatus("stale: 1 passed (stale)")
	expectGreen(false)
}

func TestStatusIsGreenOnlyIfEveryLayerIs(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop+lsptest.Clerk+"-- "+lsptest.GreetingFile+" --\n"+lsptest.Greeting)
	term := terminalIn(t, dir)
	term.gate(whole(freeShipping(result.Passed)))
	editor := open(t, dir)
	editor.ExpectStatus("partial: 1 passed (gated in part)")
	editor.Find("tests", "chat", lsptest.GreetingFile)

	term.gate(result.Gate{Whole: true, Checks: []result.Check{{Name: "chat", Layer: "chat", State: result.CouldNotRun, Reason: "no clerk"}}})
	editor.ExpectMessage("no clerk")
	editor.ExpectStatus("error: chat: could not run")
	if chat := editor.Find("tests", "chat"); chat.State != "error" || !strings.Contains(chat.Failure.Message, "no clerk") {
		t.Errorf("the layer is %+v", chat)
	}
}

func TestTreeHasSubtestsFramesAndCasesWithNoFile(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	parent := result.Case{ID: "shop::TestFreeShipping", Name: "TestFreeShipping", Status: result.Failed, Inherited: true, Declared: freeShipping("").Declared}
	sub := freeShipping(result.Failed)
	sub.ID, sub.Name, sub.Parent = parent.ID+"/at\n50", "TestFreeShipping/at\n50", parent.ID
	sub.Frames = []result.Frame{{Location: result.Location{File: "price.go", Line: 5}, Label: "Shipping"}, {Location: result.Location{File: "../outside.go"}}}
	lint := result.Case{ID: "make lint", Name: "make lint", Status: result.Failed, Location: result.Location{File: "price.go", Line: 1}}
	terminalIn(t, dir).gate(whole(parent, sub, lint))
	editor := open(t, dir)
	editor.ExpectRows(editor.Rows("tests"), `
[failed] go: 2 failed (gate fix)
  [failed] make lint (gate fix)
  [failed] price_test.go: 1 failed (gate fix)
    [failed] TestFreeShipping (gate fix)
      [failed] at 50 (gate fix)
    [none] TestSmallOrder (gate)
    [none] TestLargeOrder (gate)`)
	frames := editor.Find("tests", "go", "price_test.go", "TestFreeShipping", "at 50").Failure.Frames
	if len(frames) != 1 || frames[0].Location.URI != editor.URI("price.go") || frames[0].Location.Range.Start.Line != 4 {
		t.Errorf("the frames are %+v", frames)
	}
}

func TestTreeFollowsBuffersAndFiles(t *testing.T) {
	t.Parallel()
	dir := testenv.Repository(t, lsptest.Shop)
	editor := openWith(t, lsptest.WithViews, dir, "price_test.go")
	editor.Type("price_test.go", "TestSmallOrder", "TestTiny")
	editor.Find("tests", "go", "price_test.go", "TestTiny")
	told := len(editor.Idle().Changes)
	editor.Type("price_test.go", "TestTiny", "TestTinier")
	if more := editor.Idle().Changes[told:]; len(more) != 1 || !slices.Contains(more[0].Views, "tests") {
		t.Errorf("renaming a test brought %+v", more)
	}
	editor.Close("price_test.go")
	editor.Find("tests", "go", "price_test.go", "TestSmallOrder")
	check(t, os.Remove(editor.Path("price_test.go")))
	editor.FileChanged("price_test.go")
	editor.ExpectRows(editor.Rows("tests"), "[none] go (gate)")
}

func TestFilesOfALargeSuiteAreReadOnRequest(t *testing.T) {
	t.Parallel()
	archive := lsptest.Shop
	for i := range 201 {
		archive += fmt.Sprintf("-- p%d/a_test.go --\npackage p\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {}\n", i)
	}
	editor := open(t, testenv.Repository(t, archive))
	first := editor.Find("tests", "go", "p0/a_test.go")
	if !first.Unresolved || len(first.Children) > 0 {
		t.Fatalf("the file is %+v", first)
	}
	editor.Rows("tests", first.ID)
	editor.Find("tests", "go", "p0/a_test.go", "TestA")
	if !editor.Find("tests", "go", "p1/a_test.go").Unresolved {
		t.Error("a file was read that nobody asked for")
	}
}

func TestLayerGoesWithTheConfigurationThatNamedIt(t *testing.T) {
	t.Parallel()
	quiet := strings.Replace(lsptest.WithViews, `"views": true`, `"views": true, "quietGates": true`, 1)
	editor := openWith(t, quiet, shop(t, "-- truegreen.json --\n"+`{"layers": [{"name": "lint", "checks": [{"run": "false"}]}]}`))
	editor.Follow(editor.Do(editor.Find("tests", "lint").Actions, "gate"))
	editor.ExpectStatus("failed: 1 failed")

	check(t, os.Remove(editor.Path("truegreen.json")))
	editor.FileChanged("truegreen.json")
	editor.ExpectStatus("none: not run yet")
	if messages := editor.Idle().Messages; len(messages) > 0 {
		t.Errorf("a client with quiet gates was told %q", messages)
	}
}

func TestJavaCaseDoesNotRepeatItsFile(t *testing.T) {
	t.Parallel()
	editor := openWith(t, lsptest.WithViews, testenv.Repository(t, `
-- pom.xml --
<project><modelVersion>4.0.0</modelVersion><groupId>g</groupId><artifactId>till</artifactId><version>1</version></project>
-- src/test/java/TillTest.java --
import org.junit.jupiter.api.Test;

class TillTest {
  @Test
  void adds() {}
}
`))
	editor.ExpectRows(editor.Rows("tests"), `
[none] java (gate)
  [none] src/test/java/TillTest.java (gate)
    [none] adds (gate)`)
}
