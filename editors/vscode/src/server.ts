import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { State, type LanguageClient, type RequestType } from "vscode-languageclient/node";
import { createClient } from "./client";
import { findExecutable } from "./executable";
import { changedNotification, followRequest, outputNotification, showReviewNotification } from "./protocol";
import type { Change, Output, Review, Row } from "./protocol";
import { setting } from "./settings";
import { messageOf } from "./text";

/** One of the server's commands that worked, and the run that it started or worked on. */
export interface Executed {
  command: string;
  argument?: { run?: string };
  run: string;
}

/** The commands that take an agent and, unlike a new loop, do not ask for one each time. */
const takesAgent = ["truegreen.fix", "truegreen.grow", "truegreen.resume"];

/** The language server, across its restarts. The views hear of it only through this. */
export class Server {
  private readonly changed = new vscode.EventEmitter<Change>();
  private readonly stopped = new vscode.EventEmitter<void>();
  private readonly review = new vscode.EventEmitter<Review>();
  private readonly executed = new vscode.EventEmitter<Executed>();
  private readonly output = new vscode.EventEmitter<Output>();
  readonly onChanged = this.changed.event;
  /** Nothing marks results stale from then on, so no view may go on showing green. */
  readonly onStopped = this.stopped.event;
  readonly onReview = this.review.event;
  readonly onExecuted = this.executed.event;

  /** The client, or undefined if it could not start. Each restart waits for the one before. */
  private current = Promise.resolve<LanguageClient | undefined>(undefined);

  constructor(
    private readonly context: vscode.ExtensionContext,
    readonly log: vscode.LogOutputChannel,
  ) {}

  async restart(): Promise<void> {
    await (this.current = this.stop().then(() => this.start()));
  }

  async stop(): Promise<void> {
    const client = await this.current;
    await client?.dispose().catch(() => undefined); // A server that has died cannot be asked to stop.
  }

  async request<Params, Answer>(type: RequestType<Params, Answer, void>, params: Params, token?: vscode.CancellationToken): Promise<Answer> {
    const client = await this.current;
    if (!client?.isRunning()) {
      throw new Error("its language server is not running. Try the command Truegreen: Restart the Language Server.");
    }
    return token ? client.sendRequest(type.method, params, token) : client.sendRequest(type.method, params);
  }

  /** Returns the id of the command's run. Without one, the user declined, or has been told what went wrong. */
  async execute(action: { command: string; arguments: object[] }): Promise<string | undefined> {
    if (!(await this.current)?.isRunning()) {
      await this.restart();
    }
    // The client registers the server's commands, and lenses take this way too.
    return (await this.current) && runOf(await vscode.commands.executeCommand(action.command, ...action.arguments));
  }

  /** Passes on a run's output from its beginning, and returns when the run has ended. */
  async follow(run: string, write: (text: string) => void, cancellation?: vscode.CancellationToken): Promise<Row> {
    const token = randomUUID();
    const listener = this.output.event((output) => {
      if (output.token === token && !cancellation?.isCancellationRequested) {
        write(output.text);
      }
    });
    try {
      return await this.request(followRequest, { run, token }, cancellation);
    } finally {
      listener.dispose();
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const client = createClient(findExecutable(this.context), this.log, {
        executeCommand: async (command, args, next) => {
          const answer: unknown = await next(command, withAgent(command, args));
          const run = runOf(answer);
          if (run) {
            this.executed.fire({ command, argument: args[0] as { run?: string } | undefined, run });
          }
          return answer;
        },
      });
      client.onNotification(changedNotification, this.changed.fire.bind(this.changed));
      client.onNotification(outputNotification, this.output.fire.bind(this.output));
      client.onNotification(showReviewNotification, this.review.fire.bind(this.review));
      client.onDidChangeState(({ newState }) => {
        if (newState === State.Stopped) {
          this.stopped.fire();
        }
      });
      await client.start();
      return client;
    } catch (error) {
      this.stopped.fire();
      void explain(messageOf(error));
      return undefined;
    }
  }
}

function runOf(answer: unknown): string | undefined {
  return (answer as { id?: string } | null | undefined)?.id;
}

function withAgent(command: string, args: unknown[]): unknown[] {
  const agent = setting("agent")?.trim();
  if (!agent || !takesAgent.includes(command)) {
    return args;
  }
  const [given] = args as (string | object | undefined)[];
  return [{ agent, ...(typeof given === "string" ? { uri: given } : given) }];
}

async function explain(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(`Truegreen cannot start: ${problem}`, "Open the setting")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "truegreen.path");
  }
}
