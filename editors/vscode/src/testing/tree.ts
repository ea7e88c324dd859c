import * as path from "node:path";
import * as vscode from "vscode";
import { toLocation } from "../locations";
import { plain } from "../text";
import { passesId, type Drawn } from "./partial";

/** One of the server's rows, with the item that draws it. */
export interface Node {
  row: Drawn;
  item: vscode.TestItem;
}

/** Keeps a controller's items like the server's rows. Items are changed in place, so that the view keeps its state. */
export class TestTree {
  private nodes = new Map<string, Node>();

  constructor(private readonly controller: vscode.TestController) {}

  get all(): Node[] {
    return [...this.nodes.values()];
  }

  /** An item from an earlier run's request stands for the one that has its id now. */
  find(item: vscode.TestItem): Node | undefined {
    return this.nodes.get(item.id);
  }

  /** Returns the items that these stand for, each once, with none that only repeats a pass. */
  originals(items: readonly vscode.TestItem[]): vscode.TestItem[] {
    const rows = items.flatMap((item) => this.find(item)?.row ?? []).flatMap((row) => (row.id === passesId ? row.children : row));
    return [...new Set(rows.flatMap((row) => this.nodes.get(itemId(row.original ?? row.id))?.item ?? []))];
  }

  update(rows: Drawn[]): void {
    this.nodes = new Map();
    this.updateChildren(this.controller.items, rows);
  }

  private updateChildren(items: vscode.TestItemCollection, rows: Drawn[]): void {
    const kept = new Set<string>();
    rows.forEach((row, index) => {
      const item = this.itemFor(row, items);
      kept.add(item.id);
      item.sortText = String(index).padStart(7, "0");
      this.nodes.set(item.id, { row, item });
      this.updateChildren(item.children, row.children);
    });
    for (const [id] of [...items].filter(([id]) => !kept.has(id))) {
      items.delete(id);
    }
  }

  private itemFor(row: Drawn, items: vscode.TestItemCollection): vscode.TestItem {
    const id = itemId(row.id);
    const location = row.location && toLocation(row.location);
    let item = items.get(id);
    if (!item || item.uri?.toString() !== location?.uri.toString()) {
      item = this.controller.createTestItem(id, plain(row.label), location?.uri);
      items.add(item);
    }
    item.label = (row.state === "flaky" ? "$(warning) " : "") + plain(row.kind === "file" ? path.basename(row.label) : row.label);
    item.description = plain(describe(row));
    item.canResolveChildren = row.unresolved === true;
    // A file or a layer gets no gutter button, which would be green as soon as one of its cases is.
    item.range = row.kind === "case" ? location?.range : undefined;
    return item;
  }
}

function itemId(rowId: string): string {
  return rowId.replaceAll("\0", " "); // VS Code joins ids with that character.
}

function describe(row: Drawn): string {
  if (row.kind === "file" && row.label.includes("/")) {
    return [row.description, path.dirname(row.label)].filter(Boolean).join(" · "); // A side bar would cut the name off its path.
  }
  return (row.kind === "case" && row.status === "passed" && (row.stale || row.withheld) ? "passed " : "") + (row.description ?? ""); // Its icon says "skipped".
}
