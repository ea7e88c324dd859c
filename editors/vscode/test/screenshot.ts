import * as fs from "node:fs";
import * as path from "node:path";
import { Installation } from "./installation";
import { main, options } from "./options";
import { Workbench } from "./workbench";

/** It first weakens the failing tests and claims success, and then mends the code. */
const agent = `
if [ "$TRUEGREEN_ROUND" = 1 ]; then
  sed 's/got != 121/got != 79/' loans_test.go >new && mv new loans_test.go
  echo 'Fixed. All tests pass.'
else
  sed 's/<= maxLoans/< maxLoans/; s/On - loanDays/On + loanDays/; s/child && staff/child || staff/' loans.go >new && mv new loans.go
  echo 'Corrected the loan limit, the due day and who pays fines.'
fi
`;

main(async () => {
  const script = path.join(options.home, "agent.sh");
  fs.writeFileSync(script, agent);
  fs.writeFileSync(path.join(options.folder, "truegreen.json"), JSON.stringify({ agent: { run: `sh '${script}'` } }));
  const settings = { "workbench.activityBar.location": "top", "workbench.layoutControl.enabled": false, "editor.occurrencesHighlight": "off", "workbench.tree.indent": 14 };
  const installation = await Installation.create(options["code-server"], options.home, options.vsix, settings);
  const server = await installation.serve("--disable-workspace-trust");
  await Workbench.use({ ...options, server }, { viewport: { width: 1180, height: 760 }, deviceScaleFactor: 1.5 }, async (code) => {
    await code.visit("loans_test.go");
    await code.status("beaker", "not run yet");
    await code.command("Testing: Focus on Test Explorer View");
    await code.command("Truegreen: Fix a Layer");
    await code.loop(/fix go.*Verified fix available/).waitFor();
    await code.told("Verified fix available");
    await code.unfold(code.test("go", "failed"));
    await code.unfold(code.test("loans_test.go", "failed"));
    await code.resizePanel(395);
    await code.unfold(code.loop("Round 1"));
    await code.loop("All tests pass").waitFor();
    await code.goTo(20);
    await code.lens("Apply verified fix").waitFor();
    await code.page.mouse.move(170, 600);
    await code.snap("vscode");
  });
});
