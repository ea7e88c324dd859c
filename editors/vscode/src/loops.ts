import * as vscode from "vscode";
import { rowIcon } from "./icons";
import { toLocation } from "./locations";
import { runsRequest, type Row } from "./protocol";
import { Refresher } from "./refresher";
import type { Server } from "./server";
import { setting } from "./settings";
import { messageOf, plain } from "./text";

const startsLoop = ["truegreen.fix", "truegreen.grow", "truegreen.gaps", "truegreen.resume", "truegreen.runLoop"];

/** A click only ever shows something. What changes things has a button. */
const onlyShows = ["diff", "proposal", "report"];

/** Milliseconds after which hiding this view is taken for the user's own doing. */
const commentsOpenWithin = 10_000;

/** The Loops view: runs, their rounds, and what each round claimed and measured. */
export class LoopsView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("truegreen.loops", { treeDataProvider: this, showCollapseAll: true });
  private readonly refresher: Refresher;
  private rows: Row[] = [];

  constructor(server: Server) {
    this.refresher = new Refresher(
      async () => {
        const { header, rows } = await server.request(runsRequest, {});
        this.draw(header, rows);
      },
      (error) => {
        this.draw(`Truegreen cannot list the runs: ${messageOf(error)}`, []);
      },
    );
    server.onChanged(({ views }) => views.includes("runs") && this.refresher.request());
    server.onStopped(() => {
      this.draw("Truegreen's language server is not running.", []);
    });
    server.onExecuted(({ command, run }) => startsLoop.includes(command) && setting("revealLoops") && this.reveal(run));
    const firstReview = server.onReview(() => {
      firstReview.dispose();
      this.keepInFront();
    });
  }

  /** The runs, newest first. */
  get runs(): readonly Row[] {
    return this.rows;
  }

  getChildren(row?: Row): Row[] {
    return row ? row.children : this.rows;
  }

  /** Only runs are revealed, and they are at the top. */
  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(plain(row.label), row.children.length === 0 ? None : row.expanded ? Expanded : Collapsed);
    const words = [row.label, row.description].filter(Boolean).join(": ");
    item.id = row.expanded ? `${row.id} expanded` : row.id; // VS Code asks how to fold an id only when it is new.
    item.description = row.description && plain(row.description);
    item.tooltip = plain(row.tooltip ?? words); // A string is not read as Markdown.
    item.accessibilityInformation = { label: words };
    item.iconPath = rowIcon(row);
    item.contextValue = [...row.actions.map((action) => action.name), row.kind === "run" ? "output" : ""].join(" ");
    item.command = clickOn(row);
    return item;
  }

  dispose(): void {
    this.view.dispose();
  }

  /** VS Code opens its Comments view for a window's first review. If that covers this view, it is brought back. */
  private keepInFront(): void {
    const listener = this.view.onDidChangeVisibility(({ visible }) => {
      listener.dispose();
      if (!visible) {
        void vscode.commands.executeCommand("truegreen.loops.open", { preserveFocus: true });
      }
    });
    setTimeout(() => void listener.dispose(), commentsOpenWithin);
  }

  private draw(header: string, rows: Row[]): void {
    this.rows = rows;
    this.view.message = plain(header); // Unlike a description, a message wraps, so a narrow side bar shows both counters.
    this.changed.fire();
    // The walkthrough ticks its steps by these.
    void vscode.commands.executeCommand("setContext", "truegreen.hasRun", rows.length > 0);
    void vscode.commands.executeCommand("setContext", "truegreen.hasLoop", rows.some((row) => row.counters));
  }

  private async reveal(run: string): Promise<void> {
    await this.refresher.request();
    const row = this.rows.find((candidate) => candidate.run === run);
    if (row) {
      await this.view.reveal(row, { select: false, expand: true });
    }
  }
}

function clickOn(row: Row): vscode.Command | undefined {
  if (row.location) {
    const { uri, range } = toLocation(row.location);
    return { title: "Open", command: "vscode.open", arguments: [uri, { selection: range }] };
  }
  if (row.kind === "run" && row.state === "running") {
    return { title: "Show the output", command: "truegreen.showOutput", arguments: [row] };
  }
  return row.actions.find((action) => onlyShows.includes(action.name));
}
