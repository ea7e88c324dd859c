import assert from "node:assert/strict";
import * as path from "node:path";
import { chromium, type BrowserContextOptions, type Locator, type Page } from "playwright-core";

/** This only turns a hang into a failure that says what was awaited. */
const patience = 180_000;

export interface Options {
  server: string;
  folder: string;
  chromium: string;
  /** A folder for pictures, or "" for none. */
  screenshots: string;
}

/** Does what a person does in VS Code, and waits for what they would see. */
export class Workbench {
  private constructor(
    readonly page: Page,
    private readonly options: Options,
  ) {}

  /** Opens a browser for the length of act. */
  static async use(options: Options, view: BrowserContextOptions, act: (workbench: Workbench) => Promise<void>): Promise<void> {
    const browser = await chromium.launch({
      executablePath: options.chromium,
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      timeout: patience,
    });
    const page = await browser.newPage({ colorScheme: "dark", ...view });
    page.setDefaultTimeout(patience);
    const workbench = new Workbench(page, options);
    try {
      await act(workbench);
    } catch (error) {
      console.error(`VS Code shows: ${(await page.locator("body").innerText()).replace(/\s*\n\s*/g, " | ")}`);
      await workbench.snap("failure");
      throw error;
    } finally {
      await browser.close();
    }
  }

  /** Opens the folder with one of its files. */
  async visit(file: string): Promise<void> {
    const { folder } = this.options;
    const url = new URL(this.options.server);
    url.searchParams.set("folder", folder);
    url.searchParams.set("payload", JSON.stringify([["openFile", `vscode-remote://${url.host}${folder}/${file}`]]));
    await this.page.goto(url.toString());
    await this.page.locator(".view-line").first().waitFor();
    // Without a GPU, a spinner takes a core.
    await this.page.addStyleTag({ content: "* { animation: none !important; transition: none !important }" });
  }

  /** Takes a picture in each theme, if pictures are wanted. */
  async picture(name: string): Promise<void> {
    for (const theme of this.options.screenshots ? (["light", "dark"] as const) : []) {
      await this.page.emulateMedia({ colorScheme: theme });
      await this.page.locator(theme === "dark" ? ".monaco-workbench.vs-dark" : ".monaco-workbench.vs").waitFor();
      await this.snap(`${name}-${theme}`);
    }
  }

  async snap(name: string): Promise<void> {
    if (this.options.screenshots) {
      await this.page.screenshot({ path: path.join(this.options.screenshots, `${name}.png`), animations: "disabled" });
    }
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.page.keyboard.press(key);
    }
  }

  /** Types into the command palette, and returns the row with some text. */
  async search(query: string, row: string | RegExp): Promise<Locator> {
    await this.press("Control+p"); // Unlike F1, it does not first list every command.
    await this.page.locator(".quick-input-box input").fill(query);
    const found = this.find(".quick-input-list .monaco-list-row", row);
    await found.waitFor();
    return found;
  }

  async command(title: string): Promise<void> {
    await (await this.search(`>${title}`, title)).click();
  }

  async open(file: string): Promise<void> {
    const name = new RegExp(`^${path.basename(file)}`); // A review's title ends with the name.
    await (await this.search(path.join(this.options.folder, file), name)).click();
    await this.find(".tab.active .label-name", name).waitFor();
  }

  /** Puts the cursor at the end of a line. */
  async goTo(line: number): Promise<void> {
    await this.search(`:${String(line)}`, `line ${String(line)}`);
    await this.accept(`line ${String(line)}`);
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    await this.page.locator(".editor-instance .monaco-editor.focused").waitFor();
    await this.find(".statusbar-item", `Ln ${String(line)},`).waitFor();
    await this.press("End");
  }

  /** Answers a question by keyboard. */
  async answer(question: string, choice: string): Promise<void> {
    await this.page.locator(".quick-input-box").locator(`input[placeholder*="${question}"]`).fill(choice);
    await this.accept(choice);
  }

  private async accept(choice: string): Promise<void> {
    await this.find(".quick-input-list .monaco-list-row.focused", choice).waitFor();
    await this.page.locator(".quick-input-box input").press("Enter");
  }

  /** Picks from the status bar item's menu, by keyboard. */
  async nextStep(title: string): Promise<void> {
    await this.press("Control+;", "Control+g");
    await this.find(".quick-input-title", "Truegreen: next steps").waitFor();
    await this.page.locator(".quick-input-box input").fill(title);
    await this.accept(title);
  }

  /** Picks from the light bulb of the cursor's line. */
  async quickFix(title: string): Promise<void> {
    await this.page.locator(".lightBulbWidget, .codicon-gutter-lightbulb, .codicon-gutter-lightbulb-auto-fix").first().waitFor();
    await this.press("Control+.");
    const row = this.find(".action-widget .monaco-list-row", `Truegreen: ${title}`);
    await row.waitFor();
    await this.page.mouse.move(1, 1); // The menu ignores the mouse until it has moved.
    await row.click();
  }

  /** Presses a button that a row shows under the mouse. */
  async pressOn(row: Locator, button: string): Promise<void> {
    await row.hover();
    await row.getByRole("button", { name: button }).click();
  }

  async unfold(row: Locator): Promise<void> {
    await row.and(this.page.locator("[aria-expanded]")).waitFor();
    if ((await row.getAttribute("aria-expanded")) === "false") {
      await row.locator(".monaco-tl-twistie").click();
    }
  }

  async showLoops(): Promise<void> {
    await this.command("Focus on Loops View");
  }

  async resizePanel(height: number): Promise<void> {
    await this.page.locator(".part.panel").waitFor();
    const panel = await this.page.locator(".part.panel").boundingBox();
    assert(panel);
    await this.page.mouse.move(panel.x + panel.width / 2, panel.y);
    await this.page.mouse.down();
    await this.page.mouse.move(panel.x + panel.width / 2, panel.y + panel.height - height);
    await this.page.mouse.up();
  }

  /** Waits for a notification in their list, where it does not hide on a timer, and then clears them all. */
  async told(text: string, inspect?: (notification: Locator) => Promise<void>): Promise<void> {
    await this.page.locator('[id="status.notifications"]').click();
    const notification = this.find(".notifications-center .monaco-list-row", text);
    await notification.waitFor();
    await inspect?.(notification);
    await this.command("Notifications: Clear All Notifications");
  }

  /** Waits until the status bar item has exactly this icon and text. */
  async status(icon: string, text: string): Promise<void> {
    await this.page.locator(`.statusbar-item[aria-label="Truegreen: ${text}"] .codicon-${icon}`).waitFor();
  }

  /** A row of the Testing view with one of VS Code's states, such as "passed" or "unset". */
  test(label: string, state: string): Locator {
    const rows = this.page.locator(".test-explorer .monaco-list-row", { hasText: new RegExp(`^${label}`) });
    return rows.filter({ has: this.page.locator(`.computed-state.codicon-testing-${state}-icon`) }).first();
  }

  /** The first row of the Loops view with some text. The newest run is at the top. */
  loop(text: string | RegExp): Locator {
    return this.find(".part.panel .customview-tree .monaco-list-row", text);
  }

  /** A comment in a review. */
  note(text: string): Locator {
    return this.find(".review-widget", text);
  }

  /** A button above the active review. Its key works only once it is there. */
  button(title: string): Locator {
    return this.find(".editor-actions .action-label", title);
  }

  tab(title: string): Locator {
    return this.find(".tab.active", title);
  }

  line(text: string): Locator {
    return this.find(".editor-instance .view-line", text);
  }

  lens(title: string): Locator {
    return this.find(".codelens-decoration a", title);
  }

  /** A row of the Problems view, which must be open. */
  problem(text: string): Locator {
    return this.find(".markers-panel .monaco-list-row", text);
  }

  find(selector: string, text: string | RegExp): Locator {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }
}
