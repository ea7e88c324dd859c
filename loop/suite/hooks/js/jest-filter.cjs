// @ts-check
// Narrows the files that the project's own arguments and configuration select.
"use strict";

const { takes } = require("./events.cjs");

module.exports = async (/** @type {string[]} */ paths) => {
  const kept = paths.filter(takes);
  // Jest 30 reads the strings, and earlier versions the objects.
  return { filtered: [...kept, ...kept.map((test) => ({ test }))] };
};
