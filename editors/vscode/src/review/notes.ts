import * as vscode from "vscode";
import type { Finding, Review, ReviewFile } from "../protocol";
import { plain } from "../text";
import { documentUri } from "./documents";

/** Shows a review's outcome, conflicts and findings as comments in its diff. A comment that is a string stays text. */
export class Notes implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController("truegreen", "Truegreen");
  private readonly threads = new Map<string, vscode.CommentThread[]>();
  private readonly findings = new WeakMap<object, Finding>();

  show(review: Review): void {
    this.remove(review.id);
    const [first] = review.files;
    if (!first) {
      return;
    }
    const fileOf = (finding: Finding) => review.files.find(({ path }) => path === finding.path);
    // A finding has a comment of its own if it has a line here, or a button.
    const own = review.findings.filter((finding) => fileOf(finding) ?? finding.actions.length > 0);
    const others = review.findings.filter((finding) => !own.includes(finding)).map(({ label, description }) => `${label}: ${description ?? ""}`);
    const title = review.problem ? `${review.title}, which cannot be applied now` : review.title;
    const threads = [this.add(review, first, aboveChange(first), title, [review.problem, review.description, ...others].filter(Boolean).join("\n\n"))];
    for (const file of review.files.slice(1).filter(({ conflict }) => conflict)) {
      threads.push(this.add(review, file, aboveChange(file), "Conflict", `Your own edits to ${file.path} conflict with this change.`));
    }
    for (const finding of own) {
      const file = fileOf(finding);
      const line = file && finding.line ? finding.line - 1 : aboveChange(file ?? first);
      const thread = this.add(review, file ?? first, line, `Finding: ${finding.label}`, (file && finding.tooltip) ?? finding.description ?? "");
      thread.contextValue = finding.actions.map(({ name }) => name).join(" ");
      this.findings.set(thread, finding);
      threads.push(thread);
    }
    this.threads.set(review.id, threads);
  }

  findingOf(thread: object): Finding | undefined {
    return this.findings.get(thread);
  }

  remove(id: string): void {
    vscode.Disposable.from(...(this.threads.get(id) ?? [])).dispose();
    this.threads.delete(id);
  }

  dispose(): void {
    this.controller.dispose();
  }

  private add(review: Review, file: ReviewFile, line: number, label: string, body: string): vscode.CommentThread {
    const comment = { author: { name: "Truegreen" }, body, mode: vscode.CommentMode.Preview };
    const thread = this.controller.createCommentThread(documentUri(review, file, "new"), new vscode.Range(line, 0, line, 0), [comment]);
    thread.label = plain(label);
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return thread;
  }
}

/** The diff editor opens at the first change, and a comment is drawn below its line. */
function aboveChange(file: ReviewFile): number {
  const old = file.old.split("\n");
  return Math.max(file.new.split("\n").findIndex((line, index) => line !== old[index]) - 1, 0);
}
