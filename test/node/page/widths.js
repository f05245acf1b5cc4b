// On a phone and on a laptop, no name, place or line of code is cut or needs scrolling sideways.
"use strict";
const assert = require("node:assert/strict");
const { visit } = require("./tools");

module.exports = async (page) => {
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    await visit(page, { hide: "none" });
    const spare = await page.locator("html, #flat, #source").evaluateAll((panes) =>
      panes.map((pane) => pane.scrollWidth - pane.clientWidth));
    assert.deepEqual(spare, [0, 0, 0]);
    for (const selector of ["#flat td.name", "#source .text"]) {
      assert.ok((await page.locator(selector).first().boundingBox()).width > 170, selector);
    }
  }
};
