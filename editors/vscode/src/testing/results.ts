import * as vscode from "vscode";
import { toLocation } from "../locations";
import { actionNamed, type Failure, type Test } from "../protocol";
import { plain } from "../text";
import type { Drawn } from "./partial";
import type { Node } from "./tree";

type Mark = "passed" | "failed" | "errored" | "skipped";

/**
 * Tells VS Code the results that it does not have yet. It takes them only within a test run, and cannot forget one. It
 * also draws an outdated pass in green, so a pass that no longer holds is replaced with the grey of a skipped test.
 */
export class Results {
  private readonly told = new WeakMap<vscode.TestItem, { key: string; run: vscode.TestRun }>();

  /** Returns the nodes whose result is not the one that VS Code shows. */
  news(nodes: Node[]): Node[] {
    return nodes.filter(({ row, item }) => (this.told.get(item)?.key ?? "") !== keyOf(row));
  }

  /** Has the next news include an item, unless that run has its result already. */
  owe(run: vscode.TestRun, item: vscode.TestItem): void {
    if (this.told.get(item)?.run !== run) {
      this.told.delete(item);
    }
  }

  tell(run: vscode.TestRun, { row, item }: Node): void {
    this.told.set(item, { key: keyOf(row), run });
    const mark = markOf(row) ?? "skipped";
    const duration = row.seconds === undefined ? undefined : row.seconds * 1000;
    if (mark === "skipped") {
      run.skipped(item);
    } else if (mark === "passed") {
      run.passed(item, duration);
    } else {
      run[mark](item, row.failure ? messageFor(row, row.failure) : [], duration);
    }
  }
}

export function hasResult({ row }: Node): boolean {
  return markOf(row) !== undefined;
}

/** Stands in for a gate's output, which VS Code replaces with that of each later test run. */
export function recap(nodes: Node[]): string {
  const failures = nodes.flatMap(({ row }) => (row.failure ? [(row.stale ? "(stale) " : "") + row.failure.message] : []));
  const text = [...failures, "The command Truegreen: Show the Run's Output has the logs.\n"].join("\n\n");
  return text.replace(/[^\P{Cc}\n\t]/gu, "").replaceAll("\n", "\r\n"); // A terminal draws it.
}

/** A file or a layer has a result of its own only if a check did not complete. VS Code sums up the rest. */
function markOf(row: Drawn): Mark | undefined {
  switch (row.status) {
    case undefined:
      return row.failure && "errored";
    case "failed":
      return "failed";
    case "passed":
      return row.stale || row.withheld || row.state === "stale" ? "skipped" : "passed";
    default:
      return "skipped";
  }
}

/** A failure's place is left out, since it moves with every new line and VS Code follows that itself. */
function keyOf(row: Test): string {
  const mark = markOf(row);
  return mark ? [mark, row.stale, contextOf(row), row.failure?.message].join() : "";
}

/** package.json puts a button on the message for this. */
function contextOf(row: Test): string | undefined {
  const name = ["diff", "fix"].find((candidate) => actionNamed(row, candidate));
  return row.failure && name && `truegreen.${name}`;
}

function messageFor(row: Test, failure: Failure): vscode.TestMessage {
  const message = new vscode.TestMessage(plain(failure.message)); // A string is not read as Markdown.
  message.expectedOutput = failure.expected;
  message.actualOutput = failure.actual;
  message.location = failure.location && toLocation(failure.location);
  message.contextValue = contextOf(row);
  if (failure.frames.length > 0) {
    message.stackTrace = failure.frames.map(({ label, location }) => {
      const { uri, range } = toLocation(location);
      return new vscode.TestMessageStackFrame(plain(label), uri, range.start);
    });
  }
  return message;
}
