// @ts-check
// The Vitest reporter. It reads the task tree, which versions 1 to 4 share.
"use strict";

const { request, emit, tick, namer, describe, takes } = require("./events.cjs");

/** @param {any} error */
function explain(error) {
  const place = error.loc?.line ? `\n    at ${error.loc.file ?? error.id}:${error.loc.line}:1` : "";
  const diff = error.diff ? `\n${error.diff}` : "";
  if (!error.stacks?.length) return describe(error) + place + diff;
  const frames = error.stacks.map((/** @type {any} */ at) => `\n    at ${at.file}:${at.line}:${at.column}`);
  return `${error.name}: ${error.message}${diff}${place}${frames.join("")}`;
}

/** @param {any} task @param {boolean} blocked by a hook that failed */
function status(task, blocked) {
  const { state, retryCount } = task.result ?? {};
  if (state === "fail") return "failed";
  if (state === "pass") return task.fails ? "skipped" : retryCount > 0 ? "flaky" : "passed";
  const skipped = state === "skip" || ["skip", "todo"].includes(task.mode);
  return skipped && !blocked ? "skipped" : "not-run";
}

/** @param {any} module the task of one test file */
function report(module) {
  const file = module.filepath;
  const name = namer();
  /** @param {any} task @param {string[]} titles @param {boolean} blocked */
  const visit = (task, titles, blocked) => {
    const text = (task.result?.errors ?? []).map(explain).join("\n");
    if (!task.tasks) {
      const seconds = (task.result?.duration ?? 0) / 1000;
      emit({ kind: "test", file, name: name(titles), title: task.name, line: task.location?.line, status: status(task, blocked), seconds, text });
      return;
    }
    if (text) emit({ kind: "fault", file, name: module.tasks.length > 0 ? "hook" : "load", text });
    const setUpFailed = text !== "" && task.result.hooks?.beforeAll !== "pass";
    for (const child of task.tasks) visit(child, [...titles, child.name], blocked || setUpFailed);
  };
  visit(module, [], false);
  emit({ kind: "done", file });
  tick();
}

module.exports = class {
  reported = new Set();
  ended = false;
  /** @type {any} */
  vitest;

  /** @param {any} vitest */
  onInit(vitest) {
    this.vitest = vitest;
    for (const { config } of [vitest, ...vitest.projects]) {
      config.bail = 0;
      config.changed = false;
      config.includeTaskLocation = true;
      config.snapshotOptions.updateSnapshot = "none";
    }
    // Vitest shards the files that a filter leaves, which would drop wanted ones.
    if (request.files) vitest.config.shard = undefined;
    if (!request.share) return;
    // Vitest's own --shard also drops files in the sequencer. A filter would match parts of paths.
    const { sequence } = vitest.config;
    sequence.sequencer = class extends sequence.sequencer {
      /** @param {any[]} specs */
      sort(specs) {
        return super.sort(specs.filter((spec) => takes(spec.moduleId ?? spec[1])));
      }
    };
  }

  /** @param {any} module */
  onTestModuleQueued(module) {
    emit({ kind: "unit", file: module.moduleId });
  }

  /** @param {any} module */
  onTestModuleEnd(module) {
    this.reported.add(module.task.id);
    report(module.task);
  }

  /** @param {unknown} _modules @param {any[]} errors */
  onTestRunEnd(_modules, errors) {
    this.onFinished(_modules, errors);
  }

  /** @param {unknown} _files @param {any[]} errors */
  onFinished(_files, errors = []) {
    if (this.ended) return;
    this.ended = true;
    for (const module of this.vitest.state.getFiles()) {
      if (!this.reported.has(module.id)) report(module);
    }
    for (const error of this.vitest.config.dangerouslyIgnoreUnhandledErrors ? [] : errors) {
      const file = error.VITEST_TEST_PATH;
      emit({ kind: file ? "fault" : "error", file, name: "unhandled", text: explain(error) });
    }
    emit({ kind: "end" });
  }
};
