import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { setting } from "./settings";

/** Returns the path of the truegreen command, or throws an error that says how to provide it. */
export function findExecutable(context: vscode.ExtensionContext): string {
  const named = setting("path")?.trim();
  const candidates = named ? candidatesFor(named) : [context.asAbsolutePath("bin/truegreen")];
  const found = candidates.find(isExecutable);
  if (found) {
    return found;
  }
  throw new Error(
    named
      ? `the setting truegreen.path names "${named}", which is not a program. Correct it, or clear it to use the packaged one.`
      : "the packaged truegreen command cannot be run. Install the extension again, or name a command in the setting truegreen.path.",
  );
}

function candidatesFor(named: string): string[] {
  if (!named.includes("/")) {
    return onPath(named);
  }
  const workspace = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return [named.startsWith("~/") ? path.join(homedir(), named.slice(2)) : path.resolve(workspace, named)];
}

/** Relative entries are left out, since they would find a program in whatever project is open. */
function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, name));
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
