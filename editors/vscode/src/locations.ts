import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(start.line, start.character, end.line, end.character));
}

/** The folder of the active file, which picks its project. Without it, the server picks the project or asks. */
export function activeFolder(): string | undefined {
  const file = vscode.window.activeTextEditor?.document.uri;
  const inWorkspace = file?.scheme === "file" && vscode.workspace.getWorkspaceFolder(file) !== undefined;
  return inWorkspace ? vscode.Uri.joinPath(file, "..").toString() : undefined;
}
