import * as vscode from "vscode";
import { actionNamed, testsRequest, type Test } from "../protocol";
import { Refresher } from "../refresher";
import type { Server } from "../server";
import { messageOf } from "../text";
import { fold } from "./fold";
import { setPassesApart } from "./partial";
import { hasResult, recap, Results } from "./results";
import { itemsOf, leavesOf, selection } from "./selection";
import { TestTree } from "./tree";

/** The actions for which package.json puts a button on a test. */
const buttons = ["fix", "diff", "apply", "transcript"];

/** Fills VS Code's Testing view, and gates what is run from there. */
export class TestingView implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("truegreen", "Truegreen");
  private readonly tree = new TestTree(this.controller);
  private readonly results = new Results();
  private readonly profile: vscode.TestRunProfile;
  private readonly refresher: Refresher;
  private rows: Test[] = [];
  /** The rows whose children the user has asked for. A restarted server needs them again. */
  private readonly expanded = new Set<string>();
  /** The test runs that wait for a gate, by the gate's id. */
  private readonly waiting = new Map<string, vscode.TestRun>();
  /** What the user ran last, which "Rerun Last Run" is to mean even after results from elsewhere. */
  private lastInclude?: readonly vscode.TestItem[];

  constructor(private readonly server: Server) {
    this.refresher = new Refresher(
      async () => {
        const { rows } = await server.request(testsRequest, { expand: [...this.expanded] });
        this.draw(fold(rows, this.expanded));
      },
      (error) => {
        server.log.error(`cannot list the tests: ${messageOf(error)}`);
        this.draw(this.rows.map(outdated));
      },
    );
    const run = (request: vscode.TestRunRequest, token: vscode.CancellationToken) => (request.continuous ? this.watch(request, token) : this.run(request, token));
    this.profile = this.controller.createRunProfile("Gate with Truegreen", vscode.TestRunProfileKind.Run, run, true, undefined, true);
    this.controller.refreshHandler = () => this.refresher.request();
    this.controller.resolveHandler = async (item) => {
      const row = item && this.tree.find(item)?.row;
      if (row) {
        this.expanded.add(row.original ?? row.id);
        await this.refresher.request();
      }
    };
    server.onChanged(({ views }) => views.includes("tests") && this.refresher.request());
    server.onStopped(() => {
      this.draw(this.rows.map(outdated));
    });
  }

  rowOf(item: vscode.TestItem): Test | undefined {
    return this.tree.find(item)?.row;
  }

  dispose(): void {
    this.controller.dispose();
  }

  private draw(rows: Test[]): void {
    this.rows = rows;
    this.tree.update(setPassesApart(rows));
    const nodes = this.tree.all;
    for (const name of buttons) {
      const ids = nodes.filter(({ row }) => actionNamed(row, name)).map(({ item }) => [item.id, true]);
      void vscode.commands.executeCommand("setContext", `truegreen.tests.${name}`, Object.fromEntries(ids));
    }
    const news = this.results.news(nodes);
    if (news.length === 0) {
      return;
    }
    // What no test run waits for comes from a lens, a terminal, a loop or an edit. Every result is said again with it,
    // since VS Code's summary and "Rerun Failed Tests" look only at the latest run.
    const own = [...this.waiting.values()].at(-1);
    const name = news.every(({ row }) => row.stale) ? "Files changed since the last gate" : "Truegreen's results";
    const include = this.lastInclude && this.tree.originals(this.lastInclude);
    const run = own ?? this.controller.createTestRun(new vscode.TestRunRequest(include?.length ? include : undefined, undefined, this.profile), name, false);
    const told = own ? news : [...new Set([...news, ...nodes.filter(hasResult)])];
    for (const node of told) {
      this.results.tell(this.waiting.get(node.row.run ?? "") ?? run, node);
    }
    if (!own) {
      run.appendOutput(recap(told));
      run.end();
    }
    this.invalidate();
  }

  /** Only leaves are named, since VS Code would outdate all that is below an item. */
  private invalidate(): void {
    const stale = this.tree.all.filter(({ row }) => row.stale && row.children.length === 0);
    if (stale.length > 0) {
      this.controller.invalidateTestResults(stale.map(({ item }) => item));
    }
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const included = this.tree.originals(request.include ?? itemsOf(this.controller.items));
    this.lastInclude = request.include && included;
    let run: vscode.TestRun | undefined;
    try {
      for (const item of selection(included, request.exclude ?? [])) {
        const gate = actionNamed(this.rowOf(item), "gate");
        const id = gate && !token.isCancellationRequested && !run?.token.isCancellationRequested && (await this.server.execute(gate));
        if (!id) {
          break;
        }
        // Results are not persisted, since only the server can tell whether they still hold.
        run ??= this.controller.createTestRun(request, gate.title, false);
        await this.follow(id, run, item, token);
      }
    } catch (error) {
      void vscode.window.showErrorMessage(`Truegreen cannot run the tests: ${messageOf(error)}`);
    } finally {
      run?.end();
      this.invalidate();
    }
  }

  private async follow(id: string, run: vscode.TestRun, item: vscode.TestItem, token: vscode.CancellationToken): Promise<void> {
    const cancel = () => this.server.execute({ command: "truegreen.cancel", arguments: [{ run: id }] });
    const listener = (token.isCancellationRequested ? token : run.token).onCancellationRequested(cancel);
    this.waiting.set(id, run);
    for (const leaf of leavesOf(item)) {
      run.started(leaf);
    }
    try {
      await this.server.follow(id, (text) => {
        run.appendOutput(text.replaceAll("\n", "\r\n"));
      });
      await this.refresher.request();
      // What the gate measured belongs in its test run, even if it is what was measured before.
      for (const node of this.tree.all.filter(({ row }) => row.run === id)) {
        this.results.owe(run, node.item);
      }
      this.draw(this.rows);
    } finally {
      this.waiting.delete(id);
      listener.dispose();
    }
  }

  /** A continuous run gates its tests after every save. */
  private watch(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const again = new vscode.TestRunRequest(request.include && this.tree.originals(request.include), request.exclude, request.profile, true);
    const gates = new Refresher(() => this.run(again, token), this.server.log.error.bind(this.server.log, "continuous run:"));
    const saves = vscode.workspace.onDidSaveTextDocument(({ uri }) => vscode.workspace.getWorkspaceFolder(uri) && gates.request());
    return new Promise((resolve) => {
      token.onCancellationRequested(() => {
        saves.dispose();
        resolve();
      });
    });
  }
}

/** What is left of a row when the server cannot say whether it still holds. */
function outdated(row: Test): Test {
  return { ...row, stale: true, description: undefined, children: row.children.map(outdated) };
}
