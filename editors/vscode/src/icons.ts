import * as vscode from "vscode";
import type { State } from "./protocol";

/** Each state has a shape of its own, so that none depends on colour alone. The colours are the theme's. */
const looks: Record<State, [icon: string, colour?: string]> = {
  passed: ["pass", "testing.iconPassed"],
  verified: ["verified-filled", "testing.iconPassed"],
  stale: ["history", "testing.iconUnset"],
  failed: ["error", "testing.iconFailed"],
  error: ["debug-disconnect", "testing.iconErrored"],
  flaky: ["warning", "problemsWarningIcon.foreground"],
  review: ["eye", "problemsWarningIcon.foreground"],
  partial: ["color-mode", "problemsWarningIcon.foreground"],
  available: ["git-pull-request", "problemsInfoIcon.foreground"],
  running: ["loading~spin"],
  progress: ["add"],
  met: ["check"],
  unmet: ["close"],
  skipped: ["debug-step-over", "testing.iconSkipped"],
  "not-run": ["circle-large-outline", "testing.iconUnset"],
  cancelled: ["circle-slash", "testing.iconUnset"],
  none: ["beaker"],
};

/** Rows that are only text are told apart by their kind. */
const kinds: Partial<Record<string, string>> = { run: "archive", note: "info", claim: "comment", measured: "beaker", finding: "warning", gap: "search", candidate: "search", catch: "bug" };

const actions: Partial<Record<string, string>> = {
  gate: "play", fix: "tools", grow: "diff-added", gaps: "search", brief: "note", verify: "verified", cancel: "debug-stop",
  diff: "diff", apply: "check", proposal: "request-changes", accept: "check-all", discard: "trash", dismiss: "eye-closed",
  resume: "debug-continue", report: "file-text", rearm: "debug-restart",
  newLoop: "add", runLoop: "play", addLoop: "add", scheduleLoop: "calendar",
};

export function stateIcon(state: State): vscode.ThemeIcon {
  // A newer server, named by the setting truegreen.path, may know more states.
  const [icon, colour] = Object.hasOwn(looks, state) ? looks[state] : ["dash"];
  return new vscode.ThemeIcon(icon, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export function rowIcon({ state, kind }: { state: State; kind: string }): vscode.ThemeIcon {
  if (state === "none") {
    return new vscode.ThemeIcon(kinds[kind] ?? "dash");
  }
  const icon = stateIcon(state);
  return kind === "finding" ? new vscode.ThemeIcon("warning", icon.color) : icon;
}

export function actionIcon(name: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(actions[name] ?? "arrow-small-right");
}
