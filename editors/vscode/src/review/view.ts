import * as path from "node:path";
import * as vscode from "vscode";
import { actionNamed, type Finding, type Review, type ReviewFile, type Row } from "../protocol";
import type { Server } from "../server";
import { plain } from "../text";
import { documentUri, parseUri, reviewIn, scheme } from "./documents";
import { Notes } from "./notes";

/** After these, a review shows a change that is no longer the one on offer. */
const settles = ["truegreen.apply", "truegreen.accept", "truegreen.dismiss", "truegreen.discard", "truegreen.resume"];

/** Opens the server's reviews in the diff editor, and closes them when they have been decided. */
export class Reviews implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly open = new Map<string, Review>();
  private readonly notes = new Notes();
  private readonly subscriptions: vscode.Disposable;

  constructor(server: Server) {
    const updateButtons = this.updateButtons.bind(this);
    this.subscriptions = vscode.Disposable.from(
      this.notes,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.window.tabGroups.onDidChangeTabGroups(updateButtons),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        this.forget(closed);
        updateButtons();
      }),
      server.onReview((review) => this.show(review)),
      server.onExecuted(({ command, argument, run }) => settles.includes(command) && this.close((review) => review?.run === (argument?.run ?? run))),
    );
    void this.close((review) => !review); // A reloaded window restores tabs whose text is gone.
  }

  /** The review in the active tab. */
  get active(): Review | undefined {
    return this.reviewOf(vscode.window.tabGroups.activeTabGroup.activeTab);
  }

  findingOf(thread: object): Finding | undefined {
    return this.notes.findingOf(thread);
  }

  /** Closes what was applied or discarded elsewhere, such as in a terminal. */
  async closeSettled(runs: readonly Row[]): Promise<void> {
    const decidable = (holder: Review | Row) => ["apply", "accept"].some((name) => actionNamed(holder, name));
    const settled = runs.filter((row) => row.state !== "running" && !decidable(row)).map((row) => row.run);
    await this.close((review) => review !== undefined && decidable(review) && settled.includes(review.run));
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const { id, side, path: file } = parseUri(uri);
    return this.open.get(id)?.files.find((candidate) => candidate.path === file)?.[side] ?? "";
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async show(review: Review): Promise<void> {
    review.files.sort((a, b) => urgency(review, b) - urgency(review, a));
    this.open.set(review.id, review);
    const pairs = review.files.map((file) => [documentUri(review, file, "old"), documentUri(review, file, "new")] as const);
    const [only] = pairs;
    if (!only) {
      void vscode.window.showInformationMessage(plain(`Truegreen: ${review.title} changes no file. ${review.description}`));
    } else if (pairs.length === 1) {
      await vscode.commands.executeCommand("vscode.diff", ...only, plain(`${review.title}: ${path.basename(only[1].path)}`), { preview: false });
    } else {
      await vscode.commands.executeCommand("vscode.changes", plain(review.title), pairs.map(([old, now]) => [now, old, now]));
    }
    this.notes.show(review);
    this.updateButtons();
  }

  private async close(picks: (review: Review | undefined) => boolean): Promise<void> {
    const tabs = allTabs().filter((tab) => reviewIn(tab) !== undefined && picks(this.reviewOf(tab)));
    if (tabs.length > 0) {
      await vscode.window.tabGroups.close(tabs).then(undefined, () => undefined); // Two reasons to close a tab can race.
    }
  }

  private forget(closed: readonly vscode.Tab[]): void {
    for (const id of closed.map(reviewIn)) {
      if (id !== undefined && !allTabs().some((tab) => reviewIn(tab) === id)) {
        this.open.delete(id);
        this.notes.remove(id);
      }
    }
  }

  private reviewOf(tab: vscode.Tab | undefined): Review | undefined {
    return this.open.get(reviewIn(tab) ?? "");
  }

  private updateButtons(): void {
    void vscode.commands.executeCommand("setContext", "truegreen.review", this.active?.actions.map(({ name }) => name).join(" "));
  }
}

/** Files with a conflict or a finding go first, where they cannot be missed. */
function urgency(review: Review, file: ReviewFile): number {
  return file.conflict ? 2 : Number(review.findings.some((finding) => finding.path === file.path));
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}
