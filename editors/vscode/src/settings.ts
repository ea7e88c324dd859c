import * as vscode from "vscode";

/** The types of the settings that package.json declares. */
interface Settings {
  path: string;
  agent: string;
  codeLens: "all" | "actions" | "off";
  revealLoops: boolean;
}

export function setting<Key extends keyof Settings>(key: Key): Settings[Key] | undefined {
  return vscode.workspace.getConfiguration("truegreen").get(key);
}
