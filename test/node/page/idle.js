// A server's worker that is idle for 0.9 s, and works for 0.1 s.
"use strict";
const assert = require("node:assert/strict");
const { text } = require("./tools");

module.exports = async (page) => {
  assert.match(await text(page, "#summary"), /in 1.000 s of wall time.*Shares are of the 0.100 s not idle$/);
};
