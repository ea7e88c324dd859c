import * as path from "node:path";
import type { Test } from "../protocol";

/** A row as it is drawn. */
export interface Drawn extends Test {
  /** It passed, and is grey all the same. Its copy is green. */
  withheld?: true;
  /** The id of the row that this one repeats. */
  original?: string;
  children: Drawn[];
}

export const passesId = "passes";

/**
 * VS Code turns every row above a pass green, unless something below it is red, and has no way to say otherwise. So a
 * pass in a file or a layer that has not passed as a whole is grey there, and green in a last row that lists such passes.
 */
export function setPassesApart(layers: Test[]): Drawn[] {
  const copies: Drawn[] = [];
  const visit = (row: Test, above: Test[], misleads: boolean): Drawn => {
    if (misleads && row.state === "passed" && !row.stale) {
      copies.push({ ...copyOf(row), description: [row.description, ...above.map(nameOf).reverse()].filter(Boolean).join(" · ") });
      return withhold(row);
    }
    const below = misleads || (row.partial === true && !isRed(row));
    const children = row.children.map((child) => visit(child, [...above, row], below));
    return { ...row, children, withheld: below && row.status === "passed" ? true : undefined };
  };
  const drawn = layers.map((layer) => visit(layer, [], false));
  if (copies.length === 0) {
    return drawn;
  }
  const description = "the rest of their file or layer has not";
  return [...drawn, { id: passesId, kind: "group", label: "Passed so far", description, state: "passed", actions: [], children: copies }];
}

function isRed(row: Test): boolean {
  return row.status === "failed" || (row.status === undefined && row.failure !== undefined) || row.children.some(isRed);
}

function nameOf(row: Test): string {
  return row.kind === "file" ? path.basename(row.label) : row.label;
}

function copyOf(row: Test): Drawn {
  return { ...row, id: `${passesId}:${row.id}`, original: row.id, children: row.children.map(copyOf) };
}

function withhold(row: Test): Drawn {
  return { ...row, withheld: true, children: row.children.map(withhold) };
}
