// A log without samples.
"use strict";
const assert = require("node:assert/strict");
const { texts } = require("./tools");

module.exports = async (page) => {
  await page.getByLabel("Inverted").check();
  await page.getByLabel("Search").fill("a");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await texts(page, ".frame"), ["all"]);
  assert.equal(await page.locator("#timeline").isVisible(), false);
};
