// The awkward log, after its source was edited.
"use strict";
const assert = require("node:assert/strict");
const { sourceRows, text } = require("./tools");

module.exports = async (page) => {
  assert.match(await text(page, "#source p"), /^café.pl has changed since it was loaded/);
  assert.deepEqual(await sourceRows(page), [["50.0", "10.0", "60.0", "", "café.pl:5"]]);
};
