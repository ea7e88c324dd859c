// @ts-check
// Loaded into every Node process that a test script starts. It waits for one that is a
// test runner, and adds a reporter to it, so that the script itself runs as it was written.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { request, start, withdraw } = require("./events.cjs");
const { without, append, rewrite } = require("./flags.cjs");

const NUMBER = /^\d+$/;
const NO_FLAG = /^[^-]/;

/** @param {string[]} args */
function jest(args) {
  const switches = ["--watch", "--watchAll", "-u", "--updateSnapshot", "--update-snapshot", "--ci", "--no-ci"];
  args = without(args, [...switches, "--all", "-f", "--onlyFailures"], [], { "--bail": NUMBER, "-b": NUMBER });
  // These come last, so they win over the configuration and over other spellings, such as -iu.
  const added = ["--ci", "--all", "--no-bail", "--watchAll=false", "--updateSnapshot=false", "--testLocationInResults", "--passWithNoTests"];
  if (request.files) {
    args = without(args, ["--coverage", "--collectCoverage", "--no-coverage"], ["--shard"]);
    added.push("--coverage=false");
  }
  if ((request.files || request.share) && !has(args, "--filter") && jestCanFilter()) added.push(`--filter=${path.join(__dirname, "jest-filter.cjs")}`);
  if (request.pattern && !has(args, "-t", "--testNamePattern")) added.push(`--testNamePattern=${request.pattern}`);
  if (!has(args, "--reporters")) added.push("--reporters=default");
  return append(without(args, ["--passWithNoTests"]), ...added, `--reporters=${path.join(__dirname, "jest.cjs")}`);
}

/** Before version 23, Jest refuses --filter. It then loads every file, and selects by name alone. */
function jestCanFilter() {
  try {
    return parseInt(require(require.resolve("jest-cli/package.json", { paths: [path.dirname(mainFile())] })).version, 10) >= 23;
  } catch {
    return true;
  }
}

/** @param {string[]} args */
function vitest(args) {
  // A value that stayed behind would be taken for a filter on file names.
  const mode = /^(new|all|none)$/;
  const optional = { "--bail": NUMBER, "-u": mode, "--update": mode, "--changed": NO_FLAG, "--merge-reports": NO_FLAG, "--mergeReports": NO_FLAG };
  args = without(args, ["--watch", "-w", "--no-watch", "--run", "--ui", "--open", "--passWithNoTests"], [], optional);
  if (["watch", "dev"].includes(args[0])) args[0] = "run";
  const added = ["--run", "--passWithNoTests"];
  if (request.files) {
    args = without(args, ["--coverage", "--coverage.enabled", "--no-coverage"]);
    added.unshift(...Object.keys(request.files));
    added.push("--coverage.enabled=false");
  }
  if (request.pattern && !has(args, "-t", "--testNamePattern")) added.push(`--testNamePattern=${request.pattern}`);
  if (!has(args, "--reporter")) added.push("--reporter=default");
  return append(args, ...added, `--reporter=${path.join(__dirname, "vitest.cjs")}`);
}

/** @param {string[]} args */
function mocha(args) {
  args = without(args, ["--watch", "-w", "--no-watch", "--parallel", "-p", "--no-parallel"]);
  // Mocha takes --no-watch for a flag of Node, and would start a second process with it.
  return append(args, "--watch=false", "--no-parallel");
}

/** A part of the suite cannot reach a coverage threshold. @param {string[]} args */
function coverageTool(args) {
  if (args[0] === "check-coverage") process.exit(0);
  return ["--check-coverage=false", ...without(args, ["--check-coverage", "--100"])];
}

const CHECKERS = new RegExp(
  "/node_modules/(eslint|eslint_d|(ts-|semi)?standard|xo|tslint|jshint|jscs|@biomejs/biome|oxlint|stylelint|" +
    "markdownlint-cli2?|cspell|knip|tsd|tstyche|flow-bin|svelte-check)/",
);

/** Whether a program only checks the source. A run of some tests leaves it out, as it would refuse a canary. @param {string} file */
function onlyChecks(file) {
  const args = process.argv.slice(2);
  if (/\/node_modules\/(prettier|dprint|oxfmt)\//.test(file)) return has(args, "check", "--check", "-c", "--list-different", "-l");
  if (/\/node_modules\/(typescript|vue-tsc)\//.test(file)) return has(args, "--noEmit");
  return CHECKERS.test(file);
}

/** @param {string[]} args @param {string[]} flags */
function has(args, ...flags) {
  return args.some((arg) => flags.includes(arg.split("=")[0]));
}

function mainFile() {
  try {
    return fs.realpathSync(require.resolve(process.argv[1]));
  } catch {
    return "";
  }
}

/** Whether a script of the project's, run as `node test.js`, declares tests. @param {string} source */
function declaresTests(source) {
  const line = /^.*(from|require\(|import\()\s*["']node:test["'].*/m.exec(source)?.[0];
  return line !== undefined && !/\brun\b/.test(line);
}

/** Returns whether this process is a program that it knows. */
function main() {
  const file = mainFile();
  const source = file === "" || file.includes("/node_modules/") ? "" : fs.readFileSync(file, "utf8");
  const jestProgram = /\/(jest(-cli)?\/bin\/jest|(react-scripts|craco(\/dist)?|react-app-rewired)\/scripts\/test)\.js$/;
  const mochaFolder = /^(.*\/mocha)\/(bin\/_?mocha(\.c?js)?|lib\/cli\/cli\.c?js)$/.exec(file)?.[1];
  if (process.execArgv.includes("--test") || declaresTests(source)) {
    require("./node-launch.cjs").launch([...process.execArgv, "--test", ...process.argv.slice(1)]);
  } else if (jestProgram.test(file) || (source.includes("jest.run(") && source.includes("process.argv"))) {
    withdraw();
    start();
    rewrite(jest);
  } else if (/\/vitest\/vitest\.mjs$/.test(file) && !["bench", "list", "init"].includes(process.argv[2])) {
    withdraw();
    start();
    rewrite(vitest);
  } else if (mochaFolder) {
    rewrite(mocha);
    require("./mocha.cjs").attach(require(mochaFolder));
  } else if (request.files && /\/(c8\/bin\/c8|nyc\/bin\/nyc)\.js$/.test(file)) {
    rewrite(coverageTool);
  } else if (request.files && onlyChecks(file)) {
    process.exit(0);
  } else {
    return false;
  }
  return true;
}

/** A wrapper, such as nyc's up to version 14, can start as the main module and then hand its process to another. */
function followWrappers() {
  const Module = require("node:module");
  const { runMain } = Module;
  let seen = process.argv[1];
  Module.runMain = function (...args) {
    if (process.argv[1] !== seen && process.env.TRUEGREEN_PRELOAD) {
      seen = process.argv[1];
      main();
    }
    return runMain.apply(this, args);
  };
}

if (require("node:worker_threads").isMainThread && process.env.TRUEGREEN_PRELOAD && !main()) followWrappers();
