import * as vscode from "vscode";
import { activeFolder } from "./locations";
import { actionNamed, type Action, type Row } from "./protocol";
import type { Reviews } from "./review/view";
import type { Server } from "./server";
import type { TestingView } from "./testing/view";

/** One of the server's commands, as the palette gives it: on the active file, or on its project. */
interface Entry {
  command: string;
  on: "file" | "project";
  with?: object;
  /** The action that is meant on a row or in a review, if it is not named as the command is. */
  action?: string;
}

/** The commands that go to the server, by the names that package.json gives them. */
export const entries: Record<string, Entry> = {
  "truegreen.gateFile": { command: "gate", on: "file" },
  "truegreen.gateLayer": { command: "gate", on: "project" },
  "truegreen.gateFailed": { command: "gate", on: "project", with: { failed: true } },
  "truegreen.fixFile": { command: "fix", on: "file" },
  "truegreen.fixLayer": { command: "fix", on: "project" },
  "truegreen.fixTest": { command: "fix", on: "file" },
  "truegreen.growFile": { command: "grow", on: "file" },
  "truegreen.growGap": { command: "grow", on: "file" },
  "truegreen.findGaps": { command: "gaps", on: "file" },
  "truegreen.showBrief": { command: "brief", on: "file" },
  "truegreen.verifyChanges": { command: "verify", on: "project" },
  "truegreen.cancelRun": { command: "cancel", on: "project" },
  "truegreen.resumeLoop": { command: "resume", on: "project" },
  "truegreen.rearmLoop": { command: "rearm", on: "project" },
  "truegreen.showDiff": { command: "diff", on: "project" },
  "truegreen.showProposal": { command: "diff", on: "project", with: { proposal: true }, action: "proposal" },
  "truegreen.applyFix": { command: "apply", on: "project" },
  "truegreen.discardFix": { command: "discard", on: "project" },
  "truegreen.acceptProposal": { command: "accept", on: "project" },
  "truegreen.dismissFinding": { command: "dismiss", on: "project" },
  "truegreen.openReport": { command: "report", on: "project" },
  "truegreen.openTranscript": { command: "transcript", on: "file" },
  // A review's buttons have no icons, so that VS Code shows their words.
  "truegreen.review.apply": { command: "apply", on: "project" },
  "truegreen.review.accept": { command: "accept", on: "project" },
  "truegreen.review.dismiss": { command: "dismiss", on: "project" },
  "truegreen.review.discard": { command: "discard", on: "project" },
};

const takesRun = ["diff", "apply", "discard", "accept", "dismiss", "resume", "report"];

/** What a menu passes: a file, a row of the Loops view, a test, a test's message, or a comment in a review. */
export type Target = vscode.Uri | Row | vscode.TestItem | { test: vscode.TestItem } | vscode.CommentThread;

/** Sends a command to the server, for whatever it was given on. */
export class Dispatcher {
  constructor(
    private readonly server: Server,
    private readonly testing: TestingView,
    private readonly reviews: Reviews,
  ) {}

  async run(entry: Entry, target?: Target): Promise<void> {
    const name = entry.action ?? entry.command;
    if (target === undefined || target instanceof vscode.Uri) {
      await this.server.execute(this.inEditor(entry, name, target));
      return;
    }
    const action = actionNamed(this.rowOf(target), name);
    if (action) {
      await this.server.execute(action);
    } else {
      void vscode.window.showInformationMessage("Truegreen: that is no longer on offer here. The status bar has the next steps.");
    }
  }

  private rowOf(target: Exclude<Target, vscode.Uri>): Row | undefined {
    if ("actions" in target) {
      return target;
    }
    return "comments" in target ? this.reviews.findingOf(target) : this.testing.rowOf("test" in target ? target.test : target);
  }

  /** In a review, a command means that review's run and never another, even if the server then has to refuse it. */
  private inEditor(entry: Entry, name: string, file = vscode.window.activeTextEditor?.document.uri): Pick<Action, "command" | "arguments"> {
    const review = this.reviews.active;
    const scope = entry.on === "file" ? { uri: file?.toString() } : review && takesRun.includes(entry.command) ? { run: review.run } : { uri: activeFolder() };
    return actionNamed(review, name) ?? { command: `truegreen.${entry.command}`, arguments: [{ ...scope, ...entry.with }] };
  }
}
