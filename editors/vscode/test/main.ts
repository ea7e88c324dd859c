import { cancelAndFollow } from "./flows/cancel";
import { cheatingAgent } from "./flows/cheat";
import { fixByKeyboard } from "./flows/fix";
import { growTests } from "./flows/grow";
import { addAndSchedule } from "./flows/newLoop";
import { acceptProposal } from "./flows/proposal";
import { scenarios } from "./flows/scenario";
import { offUntilTrusted, settingsAndWalkthrough } from "./flows/setup";
import { testingView } from "./flows/testing";
import { Installation } from "./installation";
import { main, options } from "./options";
import { Shop } from "./shop";
import { Workbench } from "./workbench";

/** Each starts from the failing project, so that any can run alone. They share a window, which is slow to open. */
const flows = [testingView, fixByKeyboard, cheatingAgent, acceptProposal, growTests, cancelAndFollow, addAndSchedule, scenarios, settingsAndWalkthrough];

main(async () => {
  const installation = await Installation.create(options["code-server"], options.home, options.vsix);
  const server = await installation.serve();
  await Workbench.use({ ...options, server }, { viewport: { width: 1280, height: 900 } }, async (code) => {
    const shop = new Shop(options.folder, options.home);
    await code.visit("price_test.go");
    await offUntilTrusted(code);
    await code.command("Notifications: Toggle Do Not Disturb Mode"); // They would cover the panel, and hide on a timer.
    await code.command("Testing: Focus on Test Explorer View");
    await code.showLoops();
    await code.resizePanel(400);
    for (const flow of flows.filter(({ name }) => new RegExp(options.flows).test(name))) {
      const began = Date.now();
      console.log(flow.name);
      await code.command("View: Close All Editors");
      await code.command("Notifications: Clear All Notifications");
      shop.reset(flow.name);
      await code.open("price_test.go");
      await code.goTo(1);
      await flow(code, shop);
      console.log(`  passed in ${String(Math.round((Date.now() - began) / 1000))} s`);
    }
  });
});
