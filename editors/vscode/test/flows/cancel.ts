import assert from "node:assert/strict";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

const hangs = `package shop

import (
	"testing"
	"time"
)

func TestHangs(t *testing.T) { time.Sleep(time.Hour) }
`;

export async function cancelAndFollow(code: Workbench, shop: Shop): Promise<void> {
  shop.useAgent("echo 'Reading price.go'; sleep 3600");
  await code.command("Truegreen: Fix a Layer");
  await code.status("loading", "fix go: round 1 of 4");
  await code.nextStep("Show the output");
  await code.find(".part.panel .view-line", "Reading price.go").waitFor();
  await code.picture("output");
  await code.showLoops();
  await code.pressOn(code.loop("fix go"), "Cancel the Run");
  await code.loop(/fix go.*Cancelled/).waitFor();
  assert.equal(shop.git("status", "--porcelain", "--untracked-files=no"), "");

  // The Testing view's own way to cancel stops a gate.
  shop.write("hangs_test.go", hangs);
  await code.press("Control+;", "a");
  await code.find(".test-output-peek-tree", "Gate layer go").locator(".codicon-loading").first().waitFor();
  await code.command("Test: Cancel Test Run");
  await code.showLoops();
  await code.loop(/gate go.*Cancelled/).waitFor();
}
