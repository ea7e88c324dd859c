import * as vscode from "vscode";
import type { Review, ReviewFile } from "../protocol";

/** The scheme of the read-only documents that a review compares. */
export const scheme = "truegreen-review";

export type Side = "old" | "new";

/** The path is the file's own, which gives the document its language and its label. */
export function documentUri(review: Review, file: ReviewFile, side: Side): vscode.Uri {
  return vscode.Uri.from({ scheme, path: vscode.Uri.parse(file.uri).path, query: JSON.stringify([review.id, side, file.path]) });
}

export function parseUri(uri: vscode.Uri): { id: string; side: Side; path: string } {
  const [id, side, path] = JSON.parse(uri.query) as [string, Side, string];
  return { id, side, path };
}

/** Returns the id of the review that a tab shows. The tab of several files has no type in the stable API. */
export function reviewIn(tab: vscode.Tab | undefined): string | undefined {
  const input = tab?.input as { uri?: vscode.Uri; modified?: vscode.Uri; textDiffs?: { modified: vscode.Uri }[] } | undefined;
  const uri = input?.modified ?? input?.textDiffs?.[0]?.modified ?? input?.uri;
  return uri?.scheme === scheme ? parseUri(uri).id : undefined;
}
