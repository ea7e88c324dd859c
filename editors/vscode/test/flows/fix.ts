import assert from "node:assert/strict";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

/** A new user's first fix: there is no configuration, and no agent has been chosen. */
export async function fixByKeyboard(code: Workbench, shop: Shop): Promise<void> {
  const original = shop.read("price.go");
  await code.press("Control+;", "a");
  await code.status("error", "1 failed");
  await code.unfold(code.test("go", "failed"));
  await code.unfold(code.test("price_test.go", "failed"));
  await code.goTo(7);
  await code.quickFix("Fix TestFreeShipping");
  await code.answer("Which agent", "search");
  await code.status("git-pull-request", "verified fix available");
  await code.loop(/Round 1.*3 of 3 criteria met · \+1 · 1 turned green/).waitFor();
  await code.loop(/TestFreeShipping.*turned green/).waitFor();
  await code.test("TestFreeShipping", "failed").waitFor(); // The user's own files are still red.
  await code.picture("offer");

  // An edit to the same line conflicts, and applying then changes nothing.
  await code.open("price.go");
  await code.goTo(5);
  await code.press("ArrowLeft", "ArrowLeft", "1");
  await code.line("if total > 501").waitFor();
  await code.nextStep("Apply the verified fix");
  await code.note("cannot be applied now").waitFor();
  await code.picture("conflict");
  await code.open("price.go");
  await code.line("if total > 501").waitFor();
  assert.equal(shop.read("price.go"), original);

  // An edit elsewhere is merged.
  await code.goTo(5);
  await code.press("ArrowLeft", "ArrowLeft", "Backspace");
  await code.goTo(1);
  await code.page.keyboard.insertText(" // typed meanwhile");
  await code.nextStep("Show the diff of the verified fix");
  await code.tab("Verified fix: price.go").waitFor();
  await code.note("Measured: 1 fixed").waitFor();
  await code.note("cannot be applied now").waitFor({ state: "hidden" });
  await code.find(".editor.modified .view-line", "if total >= 50").waitFor();
  await code.button("Apply").waitFor();
  await code.picture("review");
  await code.press("Control+;", "Control+y");
  await code.find(".tab", "Verified fix").waitFor({ state: "hidden" });
  await code.line("if total >= 50").waitFor();
  await code.line("typed meanwhile").waitFor();
  await code.page.locator('.statusbar-item[aria-label^="Truegreen"][aria-label$="(stale)"]').waitFor();

  // It is one edit, which one undo takes back.
  await code.goTo(1);
  await code.press("Control+z");
  await code.line("if total > 50").waitFor();
  await code.line("typed meanwhile").waitFor();
  await code.press("Control+y");
  await code.line("if total >= 50").waitFor();

  await code.command("Truegreen: Gate a Layer");
  await code.answer("unsaved changes in price.go", "Save and run");
  await code.status("pass", "3 passed");
  await code.test("TestFreeShipping", "passed").waitFor();
  assert.equal(shop.read("price.go"), original.replace("> 50", ">= 50").replace("package shop", "package shop // typed meanwhile"));
  await code.picture("green");
}
