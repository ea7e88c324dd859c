// @ts-check
// The reporter for `node --test`.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { TICK, emit, tick, announce, namer, describe, wanted } = require("./events.cjs");

/** @param {string} file */
const real = (file) => (fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file));

/** The events of one test file. */
class Unit {
  name = namer();
  /** The tests and suites that have started, outermost first. @type {{title: string, name?: string}[]} */
  open = [];
  /** Results that wait to learn whether what encloses them is a test or a suite. @type {any[][]} */
  inner = [];
  /** Tests that called skip() and then threw. @type {any[]} */
  threwAfterSkip = [];
  count = 0;
  stderr = "";
  faulted = false;

  /** @param {string} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {string} name @param {string} text */
  fault(name, text) {
    this.faulted = true;
    emit({ kind: "fault", file: this.file, name, text });
  }

  /** @param {any} data */
  ended(data) {
    const { error, type, duration_ms: milliseconds } = data.details;
    const titles = [...this.open.slice(0, data.nesting).map((test) => test.title), data.name];
    const text = error ? describe(error.cause ?? error) : "";
    const inner = this.inner.splice(data.nesting + 1).flat(2);
    const has = (/** @type {string} */ mark) => Boolean(data[mark]) || data[mark] === "";
    // A test that should fail has an error only when it passed, or failed in another way.
    const excused = has("skip") || has("todo") || (has("expectFailure") && !error);
    const cancelled = error?.failureType === "cancelledByParent";
    const inherited = error?.failureType === "subtestsFailed";
    this.count++;
    if (type === "suite") {
      if (error && !inherited && !excused && !cancelled) this.fault("hook", text);
      // The process had nothing left to wait for, and no parent tells of that.
      if (cancelled && !excused && data.nesting === 0) this.fault("exit", text);
      for (const test of inner) {
        // In Node 20, a group's todo does not excuse a test that fails in it.
        if (excused && (test.status !== "failed" || test.cancelled)) test.status = "skipped";
        else if (test.cancelled && error && !inherited) test.status = "not-run";
      }
    } else {
      const name = this.name(titles);
      for (const test of inner) test.parent ??= name;
      const status = excused ? "skipped" : error ? "failed" : "passed";
      const line = data.file && real(data.file) === this.file ? data.line : undefined;
      inner.unshift({ kind: "test", file: this.file, name, title: data.name, line, status, inherited, cancelled, text, seconds: milliseconds / 1000 });
      if (has("skip") && error?.failureType === "testCodeFailure") this.threwAfterSkip.push(inner[0]);
    }
    if (data.nesting > 0) (this.inner[data.nesting] ??= []).push(inner);
    else inner.forEach(emit);
  }

  /** Node reports a file as a test when its process failed, or when it declared none. @param {any} error */
  closed(error) {
    if (!error) {
      const asserts = this.count === 0 && /\bassert\b/.test(fs.readFileSync(this.file, "utf8"));
      if (asserts && wanted(this.file)) emit({ kind: "script", file: this.file });
    } else if (error.failureType !== "subtestsFailed" && !this.faulted) {
      const how = error.signal ? `The file's process was killed by ${error.signal}.` : error.message;
      this.fault(this.count === 0 && !error.signal ? "load" : "exit", this.stderr || how);
    }
  }
}

/** @param {AsyncIterable<{type: string, data: any}>} source */
// eslint-disable-next-line require-yield -- Node wants a generator, and this one prints nothing.
module.exports = async function* (source) {
  announce();
  /** @type {Map<string, Unit>} */
  const units = new Map();
  const unitOf = (/** @type {string} */ given) => {
    const file = real(given);
    if (!units.has(file)) units.set(file, new Unit(file));
    return /** @type {Unit} */ (units.get(file));
  };
  /** @type {Unit | undefined} */
  let current;
  let summarised = false;
  for await (const { type, data } of source) {
    const isFile = data.nesting === 0 && data.file && path.resolve(data.name ?? "") === path.resolve(data.file);
    if (type === "test:stdout" && data.message.includes(TICK.trim())) {
      current = unitOf(data.file);
    } else if (type === "test:stderr") {
      const unit = unitOf(data.file);
      unit.stderr = (unit.stderr + data.message).slice(-8000);
    } else if (type === "test:diagnostic" && /^(Error|Warning): .*asynchronous activity/.test(data.message)) {
      current?.fault(current.count > 0 ? "unhandled" : "load", data.message);
    } else if (type === "test:summary") {
      summarised = true;
    } else if (type === "test:start" && !isFile) {
      (current ?? unitOf(data.file)).open[data.nesting] = { title: data.name };
    } else if (type === "test:pass" || type === "test:fail") {
      if (isFile) unitOf(data.file).closed(data.details.error);
      else (current ?? unitOf(data.file)).ended(data);
      tick();
    }
  }
  // Versions with a summary take their exit code from it, and it counts these as skipped. Older ones fail.
  for (const unit of summarised ? [] : units.values()) {
    for (const test of unit.threwAfterSkip) emit({ ...test, status: "failed", seconds: 0 });
  }
  emit({ kind: "end" });
};
