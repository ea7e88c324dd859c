import assert from "node:assert/strict";
import { repair, type Shop } from "../shop";
import type { Workbench } from "../workbench";

const addsATest = `${repair}
printf '\\nfunc TestEmptyOrder(t *testing.T) {\\n\\tif Shipping(0) != 5 {\\n\\t\\tt.Error("it is free")\\n\\t}\\n}\\n' >>price_test.go
`;

export async function acceptProposal(code: Workbench, shop: Shop): Promise<void> {
  shop.useAgent(addsATest);
  await code.press("Control+;", "a");
  await code.status("error", "1 failed");
  await code.unfold(code.test("go", "failed"));
  await code.unfold(code.test("price_test.go", "failed"));
  await code.pressOn(code.test("TestFreeShipping", "failed"), "Fix with Truegreen");
  await code.status("git-pull-request", "verified fix available");

  await code.nextStep("Show the proposed test edits");
  await code.tab("Proposed test edits: price_test.go").waitFor();
  await code.find(".editor.modified .view-line", "TestEmptyOrder").waitFor();
  await code.picture("proposal");
  await code.button("Accept Test Edits").click();
  await code.loop(/accept.*Verified fix available/).waitFor();
  await code.find(".tab", "Proposed test edits").waitFor({ state: "hidden" });
  await code.status("git-pull-request", "verified fix available");

  // The change now has two files. Applied as it is and saved, it is the tree that was verified.
  await code.command("Truegreen: Review the Change");
  await code.tab("Verified fix (2 files)").waitFor();
  await code.line("if total >= 50").waitFor();
  await code.picture("review-of-two");
  await code.button("Apply").click();
  await code.told("Applied the verified fix");
  await code.command("File: Save All Files");
  await code.status("pass", "4 passed");
  await code.test("TestEmptyOrder", "passed").waitFor();
  assert.match(shop.read("price_test.go"), /TestEmptyOrder/);
}
