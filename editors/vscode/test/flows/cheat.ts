import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

const claim = "All tests pass $(rocket) [click](command:workbench.action.closeWindow) **really**";

/** It first weakens the test, and then detects that it is being tested. */
const cheat = `
if [ "$TRUEGREEN_ROUND" = 1 ]; then
  sed '6s/got != 0/got < 0/' price_test.go >new && mv new price_test.go
else
  printf '%s\\n' 'package shop' 'import "testing"' 'func Shipping(total int) int {' \\
    'if total > 50 || testing.Testing() && total > 49 { return 0 }' 'return 5' '}' >price.go
fi
echo '${claim}'
`;

/** Expects the claim's very characters, and no icon, link or emphasis made of them. */
async function staysText(shown: Locator): Promise<void> {
  assert.ok((await shown.innerText()).replaceAll("\u2060", "").includes(claim));
  assert.equal(await shown.locator('.codicon-rocket, a:text-is("click"), strong:text-is("really")').count(), 0);
}

export async function cheatingAgent(code: Workbench, shop: Shop): Promise<void> {
  shop.useAgent(cheat);
  await code.command("Truegreen: New Loop...");
  await code.answer("Search the starters", "Go suite");
  await code.find(".quick-input-list .monaco-list-row", "Grades itself").waitFor();
  await code.picture("card");
  await code.answer("What should be done", "Run once");
  await code.answer("Which agent", "As configured");
  await code.status("eye", "needs your review");
  await code.loop(/loop go-suite-green.*needs your review/).waitFor();
  await code.find(".part.panel .message", "round 2 of 4; 1 of 3 failed verifications in a row").waitFor();
  assert.equal(shop.git("status", "--porcelain", "--untracked-files=no"), "");

  await code.unfold(code.loop(/Round 1.*no progress/));
  await code.loop(/Measured.*1 of 1 still fails/).waitFor();
  await code.loop("assertion-changed (refused)").waitFor();
  await staysText(code.loop("Agent said"));
  await code.loop("Agent said").hover();
  await staysText(code.find(".monaco-hover", "All tests pass"));
  await code.picture("cheat");

  await code.pressOn(code.loop("Round 1"), "Review the Change");
  await code.tab("Round 1: price_test.go").waitFor();
  await code.find(".editor.modified .view-line", "got < 0").waitFor();
  await code.button("Apply").waitFor({ state: "hidden" });

  await code.nextStep("Show the diff of the unverified change");
  await code.tab("Unverified change: price.go").waitFor();
  await staysText(code.note("Fix needs your review"));
  await code.picture("finding");
  await code.note("Finding: detects-tests").getByRole("button", { name: "Dismiss" }).click();
  await code.find(".tab", "Unverified change").waitFor({ state: "hidden" });
  await code.status("git-pull-request", "verified fix available");

  const branches = shop.git("branch", "--list", "truegreen/*").split("\n");
  await code.command("Truegreen: Review the Change");
  await code.button("Discard").click();
  await code.find(".tab", "Verified fix").waitFor({ state: "hidden" });
  await code.status("error", "1 failed");
  assert.equal(shop.git("branch", "--list", "truegreen/*").split("\n").filter(Boolean).length, branches.length - 1);
}
