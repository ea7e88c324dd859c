import { execFile, spawn } from "node:child_process";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

/** These keep VS Code from the network, and from what only gets in the way. */
const baseSettings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "window.autoDetectColorScheme": true,
  "workbench.editor.useModal": "off",
  "workbench.preferredDarkColorTheme": "Dark Modern",
  "workbench.preferredLightColorTheme": "Light Modern",
  "workbench.quickOpen.closeOnFocusLost": false, // On a slow machine, a view may take the focus late.
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** A code-server with the packaged extension, which keeps all that it writes in one folder. */
export class Installation {
  private constructor(
    private readonly program: string,
    private readonly home: string,
  ) {}

  static async create(codeServer: string, home: string, vsix: string, settings: object = {}): Promise<Installation> {
    const installation = new Installation(await fs.realpath(codeServer), home); // It finds its Node.js beside itself.
    await write(path.join(home, "config/code-server/config.yaml"), "auth: none\n");
    await write(path.join(home, "user/User/settings.json"), JSON.stringify({ ...baseSettings, ...settings }));
    await promisify(execFile)(installation.program, installation.args("--install-extension", vsix), { env: installation.env() });
    return installation;
  }

  /** Starts the server for as long as this process lives, and returns its address. */
  async serve(...flags: string[]): Promise<string> {
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--disable-getting-started-override"];
    const args = this.args("--bind-addr", "127.0.0.1:0", ...quiet, ...flags);
    const server = spawn(this.program, args, { env: this.env(), stdio: ["ignore", "pipe", "ignore"], detached: true });
    process.on("exit", () => {
      if (server.pid && server.exitCode === null) {
        process.kill(-server.pid, "SIGKILL"); // The program is a script, so its whole group has to go.
      }
    });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.on(signal, () => process.exit(1));
    }
    const said: string[] = [];
    return new Promise((resolve, reject) => {
      createInterface(server.stdout).on("line", (line) => {
        said.push(line);
        const address = /HTTP server listening on (\S+)/.exec(line)?.[1];
        if (address) {
          resolve(address);
        }
      });
      server.on("error", reject).on("exit", () => {
        reject(new Error(`code-server ended:\n${said.join("\n")}`));
      });
    });
  }

  private args(...args: string[]): string[] {
    return [...args, "--user-data-dir", path.join(this.home, "user"), "--extensions-dir", path.join(this.home, "extensions")];
  }

  private env(): NodeJS.ProcessEnv {
    return {
      ...process.env,
      XDG_CONFIG_HOME: path.join(this.home, "config"),
      XDG_DATA_HOME: path.join(this.home, "data"),
      XDG_STATE_HOME: path.join(this.home, "state"),
      EXTENSIONS_GALLERY: "{}",
      VSCODE_CLI: "1", // Keeps this environment from being replaced by a login shell's.
      PATH: [path.dirname(this.program), process.env.PATH].join(path.delimiter),
    };
  }
}

async function write(file: string, content: string): Promise<void> {
  await fs.mkdir(path.dirname(file), { recursive: true });
  await fs.writeFile(file, content);
}
