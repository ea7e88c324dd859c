import assert from "node:assert/strict";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

const oddName = `package shop

import "testing"

func TestWords(t *testing.T) { t.Run("$(rocket)", func(*testing.T) {}) }
`;

export async function testingView(code: Workbench, shop: Shop): Promise<void> {
  shop.write("words_test.go", oddName);
  await code.unfold(code.test("go", "unset"));
  await code.unfold(code.test("price_test.go", "unset"));
  await code.test("words_test.go", "unset").waitFor();

  // A gutter button runs one test, which leaves the layer short of green.
  await code.page.locator(".testing-run-glyph").nth(1).click();
  await code.status("color-mode", "1 passed (gated in part)");
  await expectOnlyTheCaseGreen(code);
  await code.test("TestFreeShipping", "unset").waitFor();

  await code.goTo(1);
  await code.press("Control+;", "a");
  await code.test("TestFreeShipping", "failed").waitFor();
  await code.test("TestLargeOrder", "passed").waitFor();
  await code.test("Passed so far", "passed").waitFor({ state: "detached" });
  await code.status("error", "1 failed");
  await code.lens("✗ go: 1 failed, 4 passed").waitFor();
  await code.unfold(code.test("words_test.go", "passed"));
  await code.unfold(code.test("TestWords", "passed"));
  await code.test(".*rocket", "passed").waitFor(); // It would have no text if it had become an icon.
  await code.find(".test-output-peek-tree", "Gate layer go").waitFor();

  await code.goTo(7);
  await code.command("Test: Peek Output");
  await code.find(".zone-widget .editor.original .view-line", /^0$/).waitFor();
  await code.find(".zone-widget .editor.modified .view-line", /^5$/).waitFor();
  await code.find(".zone-widget .floating-click-widget", "Fix with Truegreen").waitFor();
  await code.picture("failure-diff");
  await code.page.locator(".zone-widget").getByRole("button", { name: /^Close/ }).click();

  await code.goTo(2);
  await code.press("Enter");
  await code.status("error", "1 failed (stale)");
  await code.test("TestSmallOrder", "skipped").waitFor();
  await code.test("TestLargeOrder", "skipped").waitFor();
  await code.test("TestFreeShipping", "failed").locator(".retired").waitFor();
  await code.page.locator(".testing-run-glyph.codicon-testing-passed-icon").first().waitFor({ state: "detached" });
  assert.equal(await code.page.locator(".test-explorer .codicon-testing-passed-icon").count(), 0);
  await code.picture("stale");

  await code.press("Control+z");
  await code.status("error", "1 failed");
  await code.test("TestSmallOrder", "passed").locator(".computed-state:not(.retired)").waitFor();

  // One test passes again after an edit, among results that are stale.
  shop.write("price.go", shop.read("price.go").replace("> 50", ">= 50"));
  await code.status("error", "1 failed (stale)");
  await code.press("Control+;", "a");
  await code.test("go", "passed").waitFor();
  shop.write("price.go", shop.read("price.go") + "\n// More.\n");
  await code.test("go", "skipped").waitFor();
  await code.page.locator(".testing-run-glyph").nth(1).click();
  await expectOnlyTheCaseGreen(code);
}

async function expectOnlyTheCaseGreen(code: Workbench): Promise<void> {
  await code.unfold(code.test("Passed so far", "passed"));
  await code.test("TestSmallOrder", "passed").waitFor();
  await code.page.locator(".testing-run-glyph.codicon-testing-passed-icon").waitFor();
  await code.test("price_test.go", "skipped").waitFor();
  await code.test("go", "skipped").waitFor();
  await code.picture("gated-in-part");
}
