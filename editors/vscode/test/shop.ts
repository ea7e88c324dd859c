import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

export const repair = "sed 's/total > 50/total >= 50/' price.go >price.new && mv price.new price.go";

/** The sample project, as other programs than the editor see and change it. */
export class Shop {
  constructor(
    readonly folder: string,
    readonly home: string,
  ) {}

  /** Goes back to the commit. The new file keeps earlier results and fixes from holding for this tree too. */
  reset(name: string): void {
    this.git("checkout", "--", ".");
    this.git("clean", "-fdq");
    this.write("flow.txt", name);
  }

  /** Configures an agent that is a shell script. */
  useAgent(script: string): void {
    const file = path.join(this.home, "agent.sh");
    fs.writeFileSync(file, script);
    this.write("truegreen.json", JSON.stringify({ agent: { run: `sh '${file}'` } }));
  }

  read(file: string): string {
    return fs.readFileSync(path.resolve(this.folder, file), "utf8");
  }

  write(file: string, content: string): void {
    fs.writeFileSync(path.resolve(this.folder, file), content);
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.folder, encoding: "utf8" }).trim();
  }
}
