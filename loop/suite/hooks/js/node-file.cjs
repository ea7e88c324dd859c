// @ts-check
// Watches the process of one test file, since `node --test` counts an early exit as a pass.
"use strict";

const fs = require("node:fs");
const { TICK, emit, describe, takes } = require("./events.cjs");

function watch() {
  const file = fs.realpathSync(process.argv[1]);
  if (!takes(file)) process.exit(0);
  process.execArgv.splice(process.execArgv.indexOf(__filename) - 1, 2);
  emit({ kind: "unit", file });
  // This tells the reporter whose events follow. They name only the file that called test().
  fs.writeSync(1, TICK);

  let drained = false;
  process.on("beforeExit", () => (drained = true));
  const { exit } = process;
  /** @type {any} */ (process).exit = (/** @type {number | undefined} */ code) => {
    const error = new Error(`process.exit(${code ?? ""}) ended the file before its tests were reported`);
    const caller = error.stack?.split("\n")[2] ?? "";
    const ownScript = caller.includes(file) && !fs.readFileSync(file, "utf8").includes("node:test");
    if (!drained && !ownScript && !caller.includes("node:internal")) emit({ kind: "fault", file, name: "exit", text: describe(error) });
    return code === undefined ? exit() : exit(code);
  };
  process.on("exit", () => emit({ kind: "done", file }));
}

if (process.env.NODE_TEST_CONTEXT && require("node:worker_threads").isMainThread && process.execArgv.includes(__filename)) watch();
