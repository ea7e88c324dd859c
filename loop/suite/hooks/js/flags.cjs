// @ts-check
// Edits to a runner's command line.
"use strict";

/**
 * Removes flags, each with its value.
 * @param {string[]} args
 * @param {string[]} switches take no value, or true or false
 * @param {string[]} valued take one
 * @param {Record<string, RegExp>} optional may take one that matches
 */
function without(args, switches, valued = [], optional = {}) {
  const kept = [];
  for (let i = 0; i < args.length; i++) {
    const flag = args[i].split("=")[0];
    const next = args[i].includes("=") ? undefined : args[i + 1];
    if (![...switches, ...valued, ...Object.keys(optional)].includes(flag)) kept.push(args[i]);
    else if (next === undefined) continue;
    else if (valued.includes(flag) || /^(true|false)$/.test(next) || optional[flag]?.test(next)) i++;
  }
  return kept;
}

/** Adds flags at the end, but before any `--`. @param {string[]} args @param {string[]} added */
function append(args, ...added) {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return [...args.slice(0, end), ...added, ...args.slice(end)];
}

/** @type {string[] | undefined} */
let written;

/** Changes this process's arguments. @param {(args: string[]) => string[]} change */
function rewrite(change) {
  written = process.argv;
  process.argv = [...written.slice(0, 2), ...change(written.slice(2))];
}

/** Puts them back once the runner has read them, since tests in its process may read them too. */
function restore() {
  if (written) process.argv = written;
}

module.exports = { without, append, rewrite, restore };
