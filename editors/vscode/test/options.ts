import { parseArgs } from "node:util";

const text = { type: "string", default: "" } as const;

/** The flags that test/drive passes on. An empty "screenshots" means none, and an empty "flows" all. */
export const options = parseArgs({
  options: { home: text, folder: text, vsix: text, "code-server": text, chromium: text, screenshots: text, flows: text },
}).values;

/** Ends the process, and with it the server, when the work is done. */
export function main(work: () => Promise<void>): void {
  work().then(
    () => process.exit(0),
    (error: unknown) => {
      console.error(error);
      process.exit(1);
    },
  );
}
