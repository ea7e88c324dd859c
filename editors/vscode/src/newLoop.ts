import * as vscode from "vscode";
import { actionIcon } from "./icons";
import { activeFolder } from "./locations";
import { loopsRequest, type Action, type Card } from "./protocol";
import type { Server } from "./server";
import { plain, wrap } from "./text";

/** How many characters of a fact fit on a line of the list, which is of a fixed width. */
const factWidth = 84;

type Choice = vscode.QuickPickItem & { action?: Action };

/** Searches the loops, and shows the card of one. The server then asks for the folder, the agent and the time. */
export async function newLoop(server: Server): Promise<void> {
  const { loops } = await server.request(loopsRequest, { uri: activeFolder() });
  for (let card = await search(loops); card; card = await search(loops)) {
    const answer = await read(card);
    if (answer !== "back") {
      await (answer && server.execute(answer));
      return;
    }
  }
}

async function search(loops: Card[]): Promise<Card | undefined> {
  const items = loops.map((card) => ({
    label: plain(card.label),
    description: plain(card.description ?? card.name),
    detail: plain(card.problem ?? card.facts[0]?.value ?? ""),
    iconPath: new vscode.ThemeIcon(card.problem ? "circle-slash" : "sync"),
    card,
  }));
  const options = { title: "New loop", placeHolder: "Search the starters and your loops", matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.card;
}

function read(card: Card): Promise<Action | "back" | undefined> {
  const list = vscode.window.createQuickPick<Choice>();
  list.title = `New loop: ${card.label}`;
  list.placeholder = card.problem ?? "What should be done with it?";
  list.buttons = [vscode.QuickInputButtons.Back];
  list.ignoreFocusOut = true;
  list.items = [
    ...card.actions.map((action) => ({ label: plain(action.title), iconPath: actionIcon(action.name), action })),
    { label: "", kind: vscode.QuickPickItemKind.Separator },
    ...(card.problem ? [{ label: "Problem", value: card.problem }, ...card.facts] : card.facts).flatMap(factLines),
  ];
  return new Promise<Action | "back" | undefined>((resolve) => {
    list.onDidAccept(() => {
      const action = list.selectedItems[0]?.action;
      if (action) {
        resolve(action);
      }
    });
    list.onDidTriggerButton(() => {
      resolve("back");
    });
    list.onDidHide(() => {
      resolve(undefined);
    });
    list.show();
  }).finally(() => {
    list.dispose();
  });
}

function factLines({ label, value }: Card["facts"][number]): Choice[] {
  return wrap(value, factWidth - label.length).map((line, index) => ({ label: index === 0 ? plain(label) : "", description: plain(line) }));
}
