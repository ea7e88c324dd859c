// @ts-check
// The event file that every reporter here appends to. events.go reads it.
"use strict";

const { createHash, randomBytes } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

// Taken now, before a test can mock them.
const { writeSync } = fs;
const { stringify } = JSON;
const { now } = Date;

/**
 * What to run. `files` maps an absolute path to the wanted names, or to null for all.
 * `share` says which files are this shard's, and whether those that it does not name are.
 * @type {{files: Record<string, string[] | null> | null, pattern: string, nodeSwitches: string, compiled: boolean,
 *   share: {files: Record<string, boolean>, rest: boolean} | null}}
 */
const request = JSON.parse(fs.readFileSync(path.join(__dirname, "request.json"), "utf8"));

/** A line that ends so makes the reader look at the file, and is left out of the log. */
const TICK = "\x1etruegreen\n";
const TEXT_LIMIT = 8000;

let descriptor = -1;
let lastTick = 0;

// events_seal.go says what these are for.
const key = randomBytes(16).toString("hex");
const results = createHash("sha256");

/** @param {{kind: string, text?: string, [field: string]: unknown}} event */
function emit(event) {
  // Runners pass on whatever a test gave them, such as an array for a title.
  for (const field of ["name", "title", "parent", "text", "trace"]) if (field in event) event[field] = String(event[field] ?? "");
  const { text = "" } = event;
  if (text.length > 2 * TEXT_LIMIT) event.text = `${text.slice(0, TEXT_LIMIT)}\n…\n${text.slice(-TEXT_LIMIT)}`;
  if (descriptor < 0) descriptor = fs.openSync(path.join(__dirname, "events.jsonl"), "a");
  if (event.kind === "end") event.seal = createHash("sha256").update(key + results.copy().digest("hex")).digest("hex");
  const line = `${stringify({ ...event, by: process.pid })}\n`;
  if (["test", "fault", "error"].includes(event.kind)) results.update(line);
  writeSync(descriptor, line);
}

/** @param {string} mark */
function print(mark) {
  try {
    writeSync(2, mark);
  } catch {
    // The pipe is full or closed, and the reader manages without the mark.
  }
}

/** Prints the key that will seal this process's results. */
function announce() {
  print(`\x1e${process.pid} ${key}${TICK}`);
}

/** Shows progress, at most five times a second. */
function tick() {
  if (now() - lastTick < 200) return;
  lastTick = now();
  print(TICK);
}

/** Marks the start of a runner, and records its own exit code, which a script may hide. */
function start() {
  announce();
  emit({ kind: "start" });
  // Runners set the code in exit listeners of their own, so look after those have run.
  const original = process.emit;
  /** @type {any} */ (process).emit = function (/** @type {any[]} */ ...args) {
    const result = Reflect.apply(original, this, args);
    if (args[0] === "exit") emit({ kind: "exit", code: Number(process.exitCode ?? args[1]) });
    return result;
  };
}

/** Returns a function that names one file's tests in order, numbering those that share a name. */
function namer() {
  /** @type {Map<string, number>} */
  const uses = new Map();
  return (/** @type {string[]} */ titles) => {
    const plain = titles.join(" > ");
    let name = plain;
    let count = uses.get(plain) ?? 0;
    while (uses.has(name)) name = `${plain} #${++count}`;
    uses.set(name, 1);
    uses.set(plain, count || 1);
    return name;
  };
}

/** @param {any} error @returns {string} */
function describe(error, depth = 0) {
  if (error === null || typeof error !== "object") return String(error);
  const stack = String(error.stack ?? "");
  const message = String(error.message ?? "");
  const text = stack.includes(message.trim()) ? stack : `${message}\n${stack}`;
  const cause = error.cause && depth < 3 ? `\nCaused by: ${describe(error.cause, depth + 1)}` : "";
  return (text || require("node:util").inspect(error)) + cause;
}

/** @param {string} file */
function wanted(file) {
  if (request.share) return request.share.files[file] ?? request.share.rest;
  return request.files === null || Object.hasOwn(request.files, file);
}

/** Is `wanted` for a file that a whole run would take, and tells of one that is left to another shard. @param {string} file */
function takes(file) {
  if (request.share && !wanted(file)) emit({ kind: "left", file });
  return wanted(file);
}

/** Hides the hook from the processes that tests start, which may be runners themselves. */
function withdraw() {
  const { env } = process;
  env.PATH = env.PATH?.split(path.delimiter).filter((dir) => dir !== path.join(__dirname, "bin")).join(path.delimiter);
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replaceAll(env.TRUEGREEN_PRELOAD ?? "", "").trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  for (const name of ["TRUEGREEN_PRELOAD", "TRUEGREEN_HOOKS", "TRUEGREEN_TRIED", "npm_config_script_shell", "YARN_SCRIPT_SHELL"]) delete env[name];
}

module.exports = { TICK, request, emit, tick, announce, start, namer, describe, wanted, takes, withdraw };
