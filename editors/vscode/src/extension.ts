import * as vscode from "vscode";
import { Dispatcher, entries, type Target } from "./commands";
import { LoopsView } from "./loops";
import { newLoop } from "./newLoop";
import { LiveOutput } from "./output";
import type { Row } from "./protocol";
import { Reviews } from "./review/view";
import { Server } from "./server";
import { StatusBar } from "./status";
import { TestingView } from "./testing/view";
import { messageOf } from "./text";
import { openWalkthrough } from "./walkthrough";

let started: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Truegreen Language Server", { log: true });
  const server = (started = new Server(context, log));
  const testing = new TestingView(server);
  const loops = new LoopsView(server);
  const reviews = new Reviews(server);
  const status = new StatusBar(server);
  const output = new LiveOutput(server);
  const dispatcher = new Dispatcher(server, testing, reviews);

  context.subscriptions.push(
    log, testing, loops, reviews, status, output,
    ...Object.entries(entries).map(([name, entry]) => command(name, (target?: Target) => dispatcher.run(entry, target))),
    command("truegreen.createLoop", () => newLoop(server)),
    command("truegreen.nextStep", () => status.offerSteps()),
    command("truegreen.showOutput", (row?: Row) => {
      output.show(row?.run ?? loops.runs[0]?.run);
    }),
    command("truegreen.getStarted", () => openWalkthrough(context)),
    command("truegreen.restart", () => server.restart()),
    loops.onDidChangeTreeData(() => reviews.closeSettled(loops.runs)),
    vscode.workspace.onDidChangeConfiguration(
      (change) => ["truegreen.path", "truegreen.codeLens"].some((key) => change.affectsConfiguration(key)) && server.restart(),
    ),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await started?.stop();
}

/** VS Code would show a thrown error too, but with its links alive. */
function command(name: string, act: (argument?: never) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (argument?: never) => {
    try {
      await act(argument);
    } catch (error) {
      void vscode.window.showErrorMessage(`Truegreen: ${messageOf(error)}`);
    }
  });
}
