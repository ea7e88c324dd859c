import * as vscode from "vscode";
import { actionIcon, stateIcon } from "./icons";
import type { Status } from "./protocol";
import type { Server } from "./server";
import { plain, shorten } from "./text";

/** A longer text pushes other items off the status bar. */
const textWidth = 48;

const stopped: Status = { state: "error", text: "stopped", tooltip: "The language server is not running.", actions: [] };

type Step = vscode.QuickPickItem & { run?: () => Thenable<unknown> };

/** The status bar item, and its menu of next steps. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left, 0);
  private status = stopped;

  constructor(private readonly server: Server) {
    this.item.name = "Truegreen";
    this.item.command = "truegreen.nextStep";
    server.onChanged(({ status }) => {
      this.draw(status);
    });
    server.onStopped(() => {
      this.draw(stopped);
    });
  }

  async offerSteps(): Promise<void> {
    const steps: Step[] = [
      ...this.status.actions.map((action) => ({ label: plain(action.title), iconPath: actionIcon(action.name), run: () => this.server.execute(action) })),
      { label: "", kind: vscode.QuickPickItemKind.Separator },
      ...(this.status === stopped
        ? [step("Restart the language server", "debug-restart", "truegreen.restart")]
        : [
            step("Show the tests", "beaker", "workbench.view.testing.focus"),
            step("Show the problems", "error", "workbench.panel.markers.view.focus"),
            step("Show the loops", "sync", "truegreen.loops.focus"),
            step("Show the output", "output", "truegreen.showOutput"),
          ]),
      step("Get started", "book", "truegreen.getStarted"),
    ];
    const picked = await vscode.window.showQuickPick(steps, { title: "Truegreen: next steps", placeHolder: plain(this.status.tooltip).replaceAll("\n", " · ") });
    await picked?.run?.();
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(status: Status): void {
    this.status = status;
    const label = plain(status.text ? `Truegreen: ${shorten(status.text, textWidth)}` : "Truegreen");
    this.item.text = `$(${stateIcon(status.state).id}) ${label}`;
    this.item.tooltip = plain(status.tooltip);
    this.item.accessibilityInformation = { label, role: "button" };
    this.item.backgroundColor = backgroundOf(status);
    this.item.show();
  }
}

/** Only what waits for the user stands out. A failing test is too common while one works. */
function backgroundOf({ state }: Status): vscode.ThemeColor | undefined {
  return state === "review" || state === "error" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
}

function step(label: string, icon: string, command: string): Step {
  return { label, iconPath: new vscode.ThemeIcon(icon), run: () => vscode.commands.executeCommand(command) };
}
