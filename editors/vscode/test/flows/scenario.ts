import type { Shop } from "../shop";
import type { Workbench } from "../workbench";

export async function scenarios(code: Workbench, shop: Shop): Promise<void> {
  shop.write("truegreen.json", shop.read("clerk.json"));
  await code.command("Problems: Focus on Problems View");
  await code.open("scenarios/chat/greeting.json");
  await code.goTo(4);
  await code.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "t");
  await code.problem('unknown action "sendt"').waitFor();
  await code.quickFix('Change to "send"');
  await code.line('"action": "send"},').waitFor();
  await code.problem("unknown action").waitFor({ state: "hidden" });

  await code.press("Control+s");
  await code.lens("Run scenario").click();
  await code.problem("We are closed.").waitFor();
  await code.test("chat", "failed").waitFor();
  await code.picture("scenario");
  await code.lens("Transcript").click();
  await code.tab("greeting.md").waitFor();

  await code.open("scenarios/chat/greeting.json");
  await code.goTo(5);
  await code.press("ArrowLeft", "ArrowLeft");
  await code.page.keyboard.type(', "timeo', { delay: 50 });
  await code.find(".suggest-widget .monaco-list-row.focused", "timeout").waitFor();
  await code.press("Enter");
  await code.line('"wait_reply", "timeout": 90},').waitFor();
  await code.command("File: Revert File");
  await code.line('"wait_reply"},').waitFor();
}
