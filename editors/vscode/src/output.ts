import * as vscode from "vscode";
import type { Server } from "./server";
import { messageOf } from "./text";

/** An output channel with one run's steps and logs: the one that was asked for, until another starts. */
export class LiveOutput implements vscode.Disposable {
  private readonly channel = vscode.window.createOutputChannel("Truegreen");
  private shown?: { run: string; following: vscode.CancellationTokenSource };
  private lastStarted?: string;

  constructor(private readonly server: Server) {
    server.onChanged(({ status }) => {
      if (status.state === "running" && status.run && status.run !== this.lastStarted) {
        this.follow((this.lastStarted = status.run));
      }
    });
    server.onStopped(() => (this.lastStarted = undefined));
  }

  show(run: string | undefined): void {
    if (run) {
      this.follow(run);
    } else if (!this.shown) {
      this.channel.replace("Nothing has run yet.\n");
    }
    this.channel.show(true);
  }

  dispose(): void {
    this.shown?.following.cancel();
    this.channel.dispose();
  }

  private follow(run: string): void {
    if (this.shown?.run === run) {
      return;
    }
    this.shown?.following.cancel();
    const following = new vscode.CancellationTokenSource();
    this.shown = { run, following };
    this.channel.clear();
    this.server.follow(run, this.channel.append.bind(this.channel), following.token).catch((error: unknown) => {
      if (!following.token.isCancellationRequested) {
        this.channel.appendLine(`Truegreen cannot follow the run: ${messageOf(error)}`);
        this.shown = undefined;
      }
    });
  }
}
