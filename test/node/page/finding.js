// The first finding links to the line that is marked "% cause:" in a program of test/causes/.
"use strict";
const assert = require("node:assert/strict");
const { inView, text } = require("./tools");

module.exports = async (page, line) => {
  const link = page.locator("#findings button").first();
  assert.match((await inView(page, "#findings button"))[0], new RegExp(`\\.pl:${line}$`));
  await link.click();
  assert.deepEqual(await inView(page, ".sought .line"), [line]);
  assert.match(await text(page, ".sought .text"), /% cause:/);
};
