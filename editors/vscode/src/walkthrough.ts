import * as vscode from "vscode";

export async function openWalkthrough(context: vscode.ExtensionContext): Promise<void> {
  const id = `${context.extension.id}#start`;
  // VS Code reads walkthroughs on first use, and opens its own if that use is this one. Naming no step changes nothing.
  await vscode.commands.executeCommand("welcome.markStepIncomplete", `${id}#`).then(undefined, () => undefined);
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
}
