import type { Test } from "../protocol";

/** VS Code is slow to take in results, and the first keystroke after a gate replaces them all. */
const mostRows = 1000;

/**
 * In a large suite, makes a single result of each file or case with no failure below it, until it is unfolded.
 * Those with a failure are added to the unfolded, so that a test does not vanish when it is fixed.
 */
export function fold(layers: Test[], unfolded: Set<string>): Test[] {
  const foldRow = (row: Test): Test => {
    if (row.children.some(hasFailure)) {
      unfolded.add(row.id);
    }
    if (row.kind === "layer" || row.children.length === 0 || unfolded.has(row.id)) {
      return { ...row, children: row.children.map(foldRow) };
    }
    const status = row.status ?? (row.state === "passed" || row.state === "stale" ? "passed" : undefined);
    return { ...row, status, run: row.run ?? row.children[0]?.run, unresolved: true, children: [] };
  };
  return count(layers) <= mostRows ? layers : layers.map(foldRow);
}

function hasFailure(row: Test): boolean {
  return row.failure !== undefined || row.children.some(hasFailure);
}

function count(rows: Test[]): number {
  return rows.reduce((sum, row) => sum + 1 + count(row.children), 0);
}
