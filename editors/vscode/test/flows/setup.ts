import assert from "node:assert/strict";
import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

export async function offUntilTrusted(code: Workbench): Promise<void> {
  await code.find(".statusbar-item", "Restricted Mode").waitFor();
  // Extensions have loaded once the file has its language.
  await code.find('[id="status.editor.mode"]', "Go").waitFor();
  await code.search(">Truegreen: Gate a Layer", "No matching commands");
  assert.equal(await code.lens("Gate").count(), 0);
  await code.command("Workspaces: Manage Workspace Trust");
  await code.page.getByRole("button", { name: /^Trust\b/ }).first().click();
  await code.find(".statusbar-item", "Restricted Mode").waitFor({ state: "hidden" });
  await code.page.locator(".monaco-modal-editor-block").getByRole("button", { name: /^Close/ }).click();
  await code.status("beaker", "not run yet");
}

export async function settingsAndWalkthrough(code: Workbench, shop: Shop): Promise<void> {
  shop.write("price.go", shop.read("price.go").replace("> 50", ">= 50"));
  await code.nextStep("Get started");
  const step = code.find(".getting-started-step", "Run your tests");
  await step.click();
  await code.picture("walkthrough");
  await step.getByText("Run the Tests").click();
  await code.status("pass", "3 passed");
  await code.test("go", "passed").waitFor();

  // Without a server nothing can tell that results are stale, so none stays green.
  await code.command("Preferences: Open Remote Settings (127.0.0.1");
  await code.page.locator(".settings-header .monaco-editor.focused").waitFor();
  await code.page.keyboard.insertText("truegreen.path");
  const input = code.page.getByRole("textbox", { name: "truegreen.path" });
  await input.fill("/no/such/program");
  await code.status("debug-disconnect", "stopped");
  await code.test("go", "skipped").waitFor();
  await code.picture("stopped");
  await code.told('names "/no/such/program", which is not a program');
  await input.fill("");
  await code.status("pass", "3 passed");
  await code.test("go", "passed").waitFor();
}
