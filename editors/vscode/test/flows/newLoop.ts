import assert from "node:assert/strict";
import * as path from "node:path";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

export async function addAndSchedule(code: Workbench, shop: Shop): Promise<void> {
  await code.command("Truegreen: New Loop...");
  await code.find(".quick-input-list .monaco-list-row", "no rust suite was found").waitFor();
  await code.picture("starters");
  await code.answer("Search the starters", "Go suite");
  await code.answer("What should be done", "Add to truegreen.json");
  await code.answer("Which agent", "search");
  await code.told("go-suite-green");
  assert.match(shop.read("truegreen.json"), /"go-suite-green"[^]*"agent": "search"/);

  await code.command("Truegreen: New Loop...");
  await code.answer("Search the starters", "Go suite");
  await code.answer("What should be done", "Schedule");
  await code.answer("When", "night");
  await code.told("Scheduled");
  assert.match(shop.read(path.join(shop.home, "crontab")), /^0 2 \* \* \* .*truegreen.*run\.sh/m);
}
