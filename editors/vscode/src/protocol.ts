// The server's extensions to LSP, as docs/protocol.md describes them. Every string is plain text.
import { NotificationType, RequestType, type Location } from "vscode-languageclient/node";

export type State =
  | "passed" | "verified" | "stale" | "failed" | "error" | "flaky" | "review" | "partial" | "available"
  | "running" | "progress" | "met" | "unmet" | "skipped" | "not-run" | "cancelled" | "none";

export interface Action {
  name: string;
  title: string;
  command: string;
  arguments: object[];
}

export interface Row {
  id: string;
  kind: string;
  label: string;
  description?: string;
  tooltip?: string;
  state: State;
  stale?: true;
  expanded?: true;
  location?: Location;
  run?: string;
  counters?: object;
  actions: Action[];
  children: Row[];
}

export interface Status {
  state: State;
  text: string;
  tooltip: string;
  run?: string;
  actions: Action[];
}

export interface Failure {
  message: string;
  expected?: string;
  actual?: string;
  location?: Location;
  frames: { label: string; location: Location }[];
}

export interface Test extends Row {
  status?: "passed" | "failed" | "flaky" | "skipped" | "not-run";
  seconds?: number;
  unresolved?: true;
  partial?: true;
  failure?: Failure;
  children: Test[];
}

export interface ReviewFile {
  path: string;
  uri: string;
  old: string;
  new: string;
  conflict?: true;
}

export interface Finding extends Row {
  path?: string;
  line?: number;
}

export interface Review {
  id: string;
  run: string;
  title: string;
  description: string;
  problem?: string;
  files: ReviewFile[];
  findings: Finding[];
  actions: Action[];
}

export interface Card extends Row {
  name: string;
  facts: { label: string; value: string }[];
  problem?: string;
}

export interface Change {
  views: ("tests" | "runs" | "status")[];
  status: Status;
}

export interface Output {
  token: string;
  text: string;
}

export const testsRequest = new RequestType<{ expand?: string[] }, { rows: Test[] }, void>("truegreen/tests");
export const runsRequest = new RequestType<object, { header: string; rows: Row[] }, void>("truegreen/runs");
export const followRequest = new RequestType<{ run: string; token: string }, Row, void>("truegreen/follow");
export const loopsRequest = new RequestType<{ uri?: string }, { loops: Card[] }, void>("truegreen/loops");
export const saveFilesRequest = new RequestType<{ uris: string[] }, null, void>("truegreen/saveFiles");
export const chooseRequest = new RequestType<{ question: string; choices: string[] }, number | null, void>("truegreen/choose");

export const changedNotification = new NotificationType<Change>("truegreen/changed");
export const outputNotification = new NotificationType<Output>("truegreen/output");
export const showReviewNotification = new NotificationType<Review>("truegreen/showReview");

export function actionNamed(holder: { actions: Action[] } | undefined, name: string): Action | undefined {
  return holder?.actions.find((action) => action.name === name);
}
