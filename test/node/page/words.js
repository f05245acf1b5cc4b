// A run of docs/examples/words.pl.
"use strict";
const assert = require("node:assert/strict");
const { flatNames, inView } = require("./tools");

module.exports = async (page) => {
  assert.equal((await flatNames(page))[0], "frequencies/3");
  const lines = await inView(page, "#source .line");
  assert.ok(lines.includes("26") && lines.includes("31"), `${lines}`);
  await page.getByLabel("Show libraries").check();
  assert.match((await flatNames(page))[0], /^lists:/);
};
