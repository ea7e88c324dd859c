import * as vscode from "vscode";
import { LanguageClient, type Middleware, type StaticFeature } from "vscode-languageclient/node";
import { toLocation } from "./locations";
import { chooseRequest, saveFilesRequest } from "./protocol";
import { setting } from "./settings";
import { plain } from "./text";

/** Tells the server which of its protocol extensions this client has. */
const extensions: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { truegreen: { views: true, review: true, saveFiles: true, choose: true, quietButtons: true, quietGates: true } };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** Returns a client for every file on disk, which has yet to be started. */
export function createClient(command: string, outputChannel: vscode.LogOutputChannel, own: Middleware): LanguageClient {
  const middleware: Middleware = {
    ...own,
    handleWorkDoneProgress: () => undefined, // The status bar item shows it.
    window: {
      // The library's way keeps the document open for minutes after its tab closes, even if the file is deleted.
      showDocument: async ({ uri, selection, takeFocus }) => {
        const range = selection && toLocation({ uri, range: selection }).range;
        await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri), { selection: range, preserveFocus: !takeFocus });
        return { success: true };
      },
    },
    provideCodeLenses: async (document, token, next) => (await next(document, token))?.filter((lens) => isWanted(lens, document)).map(asText),
  };
  const client = new LanguageClient("truegreen", "Truegreen", { command, args: ["lsp"] }, { documentSelector: [{ scheme: "file" }], outputChannel, middleware });
  client.registerFeature(extensions);
  client.onRequest(saveFilesRequest, async ({ uris }) => {
    for (const uri of uris) {
      await vscode.workspace.save(client.protocol2CodeConverter.asUri(uri));
    }
    return null;
  });
  client.onRequest(chooseRequest, async ({ question, choices }) => {
    const items = choices.map((choice, index) => ({ label: plain(choice), index }));
    const picked = await vscode.window.showQuickPick(items, { title: "Truegreen", placeHolder: question, ignoreFocusOut: true });
    return picked?.index ?? null;
  });
  return client;
}

/** The gutter has a button for each test. A scenario keeps its lens, which the others on its line refer to. */
function isWanted({ command }: vscode.CodeLens, document: vscode.TextDocument): boolean {
  const argument = command?.arguments?.[0] as { case?: string } | undefined;
  const inGutter = command?.command === "truegreen.gate" && argument?.case !== undefined && !document.languageId.startsWith("json");
  return setting("codeLens") === "all" || (setting("codeLens") !== "off" && !inGutter);
}

function asText(lens: vscode.CodeLens): vscode.CodeLens {
  lens.command &&= { ...lens.command, title: plain(lens.command.title) };
  return lens;
}
