import type * as vscode from "vscode";

/** Returns the fewest items whose gates run what a request includes, and nothing that it excludes. */
export function selection(included: readonly vscode.TestItem[], excluded: readonly vscode.TestItem[]): vscode.TestItem[] {
  const outermost = included.filter((item) => !included.some((other) => isBelow(item, other)));
  return outermost.flatMap((item) => {
    if (excluded.includes(item)) {
      return [];
    }
    return excluded.some((other) => isBelow(other, item)) ? selection(itemsOf(item.children), excluded) : [item];
  });
}

export function itemsOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}

export function leavesOf(item: vscode.TestItem): vscode.TestItem[] {
  return item.children.size === 0 ? [item] : itemsOf(item.children).flatMap(leavesOf);
}

function isBelow(item: vscode.TestItem, ancestor: vscode.TestItem): boolean {
  return item.parent !== undefined && (item.parent === ancestor || isBelow(item.parent, ancestor));
}
