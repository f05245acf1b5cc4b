// A run with counted allocation, in which line 2 takes 2,400,000 bytes.
"use strict";
const assert = require("node:assert/strict");
const { flatRows, text } = require("./tools");

module.exports = async (page, first) => {
  const measure = page.getByLabel("Measure");
  assert.equal(await measure.inputValue(), first);
  await measure.selectOption("allocation");
  assert.match(await text(page, "#summary"), /bytes were allocated/);
  assert.equal(Math.round((await flatRows(page))[0][1] / 1e5), 24);
  assert.equal(await text(page, ".hottest .line"), "2");
  assert.equal(await page.locator("#timeline").isVisible(), false);
  await measure.selectOption("time");
  assert.match(await text(page, "#summary"), /accounted for/);
};
