// Two runs of a second. In one, main is busy all the time; in the other, for the first half.
"use strict";
const assert = require("node:assert/strict");
const { isPainted } = require("./tools");

module.exports = async (page) => {
  assert.deepEqual([await isPainted(page, 0, "code", 0.25, 0.8), await isPainted(page, 0, "code", 0.75, 0.8),
    await isPainted(page, 0, "code", 0.75, 0.3)], [true, false, true]);
};
