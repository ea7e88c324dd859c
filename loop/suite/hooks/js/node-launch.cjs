// @ts-check
// Starts `node --test` with the reporter. Node reads those flags itself, so it takes a new process.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { request, emit, wanted, withdraw } = require("./events.cjs");
const { without } = require("./flags.cjs");

const MAX_FILE_ARGUMENTS = 300;

/** Splits Node's flags from the paths that follow them. @param {string[]} args */
function split(args) {
  let end = 0;
  while (args[end]?.startsWith("-") && args[end] !== "--") {
    const flag = args[end++];
    const alone = flag.includes("=") || new RegExp(`^(${request.nodeSwitches})$`).test(flag);
    if (!alone && !args[end]?.startsWith("-")) end++;
  }
  return [args.slice(0, end), args.slice(end).filter((arg) => arg !== "--")];
}

/** Folders and globs stay: node-file.cjs ends the files in them that are not wanted. @param {string[]} paths */
function narrow(paths) {
  if (!request.files) return paths;
  const files = Object.keys(request.files).filter((file) => file.startsWith(process.cwd() + path.sep) && fs.existsSync(file));
  // Newer versions of Node read each path as a glob.
  if (paths.length === 0) return files.length <= MAX_FILE_ARGUMENTS && !/[*?[\]{}()]/.test(files.join()) ? files : [];
  const kept = paths.filter((given) => !fs.statSync(given, { throwIfNoEntry: false })?.isFile() || wanted(fs.realpathSync(given)));
  return kept.length > 0 ? kept : paths.slice(0, 1);
}

/** Lists the flags that undo what NODE_OPTIONS or a configuration file may ask for. Older versions refuse them. @param {string[]} flags */
function overrides(flags) {
  const configured = flags.some((flag) => /^--experimental-(default-)?config-file/.test(flag));
  const added = configured ? ["--no-test-update-snapshots", "--no-watch"] : [];
  const rerun = "--test-rerun-failures";
  if (process.allowedNodeEnvironmentFlags.has(rerun) && (configured || process.env.NODE_OPTIONS?.includes(rerun))) {
    added.push(`${rerun}=${path.join(__dirname, `no-history-${process.pid}.json`)}`);
  }
  return added;
}

/** @param {string[]} args */
function launch(args) {
  let [flags, paths] = split(args);
  // With --test-rerun-failures, a test that once passed is reported as passed, and does not run.
  flags = without(flags, ["--test", "--watch", "--watch-preserve-output", "--test-update-snapshots"], ["--watch-path", "--test-rerun-failures"]);
  flags.push(...overrides(flags));
  if (request.files) flags = without(flags, [], ["--test-shard", "--test-coverage-lines", "--test-coverage-branches", "--test-coverage-functions"]);
  if (request.compiled) flags.push("--enable-source-maps");
  const count = (/** @type {string} */ name) => flags.filter((flag) => flag.split("=")[0] === name).length;
  if (count("--test-reporter") === 0) flags.push("--test-reporter=spec");
  if (count("--test-reporter-destination") === 0) flags.push("--test-reporter-destination=stdout");
  flags.push(`--test-reporter=${pathToFileURL(path.join(__dirname, "node.cjs"))}`, "--test-reporter-destination=stdout");

  withdraw();
  emit({ kind: "start" });
  const watcher = ["--require", path.join(__dirname, "node-file.cjs")];
  const { status, signal } = spawnSync(process.execPath, [...watcher, ...flags, "--test", ...narrow(paths)], { stdio: "inherit" });
  const code = status ?? 128 + (signal ? os.constants.signals[signal] : 0);
  emit({ kind: "exit", code });
  process.exit(code);
}

module.exports = { launch };
if (require.main === module) launch(process.argv.slice(2).map((marked) => marked.slice(1)));
