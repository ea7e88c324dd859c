// @ts-check
// Listens to Mocha beside the project's own reporter.
"use strict";

const { spawnSync } = require("node:child_process");
const path = require("node:path");
const { request, emit, tick, start, namer, describe, wanted, takes, withdraw } = require("./events.cjs");
const { restore } = require("./flags.cjs");

let started = false;
let loadFaults = 0;
/** @type {WeakMap<object, number>} */
const lines = new WeakMap();

function begin() {
  if (started) return;
  started = true;
  withdraw();
  restore();
  start();
  if (request.compiled) process.setSourceMapsEnabled(true);
}

/** Node leaves the place out of a module's syntax error, but prints it when it dies of one. */
function placeOf(/** @type {any} */ error, /** @type {string} */ file) {
  if (!(error instanceof SyntaxError) || !String(error.stack).startsWith("SyntaxError")) return "";
  return spawnSync(process.execPath, [...process.execArgv, file], { encoding: "utf8", timeout: 10000 }).stderr?.match(/^file:.*:\d+$/m)?.[0] ?? "";
}

/** Loads each file on its own, as Mocha gives up on all when one throws. @param {any} Mocha */
function loadSeparately(Mocha) {
  const { loadFilesAsync } = Mocha.prototype;
  Mocha.prototype.loadFilesAsync = async function (/** @type {unknown[]} */ ...args) {
    Mocha.prototype.loadFilesAsync = loadFilesAsync;
    begin();
    const { files, suite } = this;
    for (const given of files) {
      const file = path.resolve(given);
      const [suites, tests] = [suite.suites.length, suite.tests.length];
      emit({ kind: "unit", file });
      try {
        this.files = [given];
        await loadFilesAsync.apply(this, args);
      } catch (error) {
        loadFaults++;
        [suite.suites.length, suite.tests.length] = [suites, tests];
        console.error(error);
        emit({ kind: "fault", file, name: "load", text: `${placeOf(error, file)}\n${describe(error)}` });
        // A describe that threw is still open in the interface, so start that afresh.
        suite.removeAllListeners("pre-require");
        this.ui(this.options.ui);
      }
      emit({ kind: "done", file });
    }
    this.files = files;
  };
}

/** Notes where each test is declared, which Mocha does not. @param {any} Mocha */
function noteLines(Mocha) {
  const { addTest } = Mocha.Suite.prototype;
  Mocha.Suite.prototype.addTest = function (/** @type {any} */ test) {
    const line = String(new Error().stack).split(`${test.file}:`)[1];
    if (line) lines.set(test, parseInt(line, 10));
    return addTest.call(this, test);
  };
}

/** Applies the project's own --grep. @param {any} runner @param {any} test */
function matches(runner, test) {
  return runner._grep.test(test.fullTitle()) !== Boolean(runner._invert);
}

/** Names the tests, drops those that are not wanted, and turns bail off. @param {any} runner */
function select(runner) {
  const root = runner.suite;
  const focused = request.share && root.hasOnly();
  /** @type {Map<any, {file: string, name: string, title: string, line?: number}>} */
  const known = new Map();
  /** @type {Record<string, ReturnType<typeof namer>>} */
  const namers = {};
  const visit = (/** @type {any} */ suite) => {
    suite.bail(false);
    suite.tests = suite.tests.filter((/** @type {any} */ test) => {
      const file = test.file ?? suite.file ?? "";
      const name = (namers[file] ??= namer())(test.titlePath());
      const names = request.files ? request.files[file] : null;
      known.set(test, { file, name, title: test.title, line: lines.get(test) });
      if (request.share) return focused || !matches(runner, test) ? wanted(file) : takes(file);
      return names === null || names?.includes(name);
    });
    suite.suites.forEach(visit);
  };
  visit(root);
  return known;
}

/** @param {any} runner */
function listen(runner) {
  const known = select(runner);
  /** @param {any} test @param {string} status */
  const report = (test, status, text = "") => {
    const identity = known.get(test.retriedTest?.() ?? test) ?? { file: test.file, name: test.titlePath().join(" > "), title: test.title };
    emit({ kind: "test", ...identity, status, text, seconds: (test.duration ?? 0) / 1000 });
    tick();
  };
  runner.on("start", () => {
    runner.suite.eachTest((/** @type {any} */ test) => {
      if (matches(runner, test)) report(test, test.isPending() ? "skipped" : "not-run");
    });
  });
  // A dry run passes every test without running it.
  if (!runner._opts?.dryRun) runner.on("pass", (/** @type {any} */ test) => report(test, test.currentRetry() > 0 ? "flaky" : "passed"));
  runner.on("pending", (/** @type {any} */ test) => report(test, "skipped"));
  runner.on("fail", (/** @type {any} */ failed, /** @type {any} */ error) => {
    const file = failed.file ?? failed.ctx?.currentTest?.file;
    if (failed.type === "test") report(failed, "failed", describe(error));
    else emit({ kind: file ? "fault" : "error", file, name: "hook", text: `${failed.title}\n${describe(error)}` });
  });
  runner.prependOnceListener("end", () => {
    runner.failures += loadFaults;
    emit({ kind: "end" });
  });
}

/** @param {any} exported Mocha's main module */
function attach(exported) {
  const Mocha = exported.prototype ? exported : exported.default;
  loadSeparately(Mocha);
  noteLines(Mocha);
  const { run } = Mocha.Runner.prototype;
  Mocha.Runner.prototype.run = function (/** @type {unknown[]} */ ...args) {
    Mocha.Runner.prototype.run = run;
    begin();
    listen(this);
    return run.apply(this, args);
  };
}

module.exports = { attach };
