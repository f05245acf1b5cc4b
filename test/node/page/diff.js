// The logs of diff_stacks/2 in test/prolog/test_html.pl, two runs a side.
"use strict";
const assert = require("node:assert/strict");
const { flatRows, frame, row, text, texts, width } = require("./tools");

module.exports = async (page) => {
  assert.deepEqual(await texts(page, ".frame.slower"), ["grown/0"]);
  assert.deepEqual(await texts(page, ".frame.faster"), ["shrunk/0"]);
  assert.deepEqual((await flatRows(page))[0].filter((_, index) => index !== 3 && index !== 6),
    ["1.000", "3.000", "+200.0%", "slower", "grown/0"]);
  assert.equal(await width(page, "grown/0"), 30);
  await frame(page, "grown/0").hover();
  assert.match(await text(page, "#detail"), /30.0%, 3.000 s\. .* 1.000 to 3.000 s, \+200.0%, slower/);
  await row(page, "gone/0").click();
  assert.equal(await text(page, "h2"), "gone/0 has no samples here.");
  await page.getByLabel("Version").selectOption("old");
  assert.equal(await width(page, "grown/0"), 10);
  assert.deepEqual((await texts(page, ".frame.faster")).sort(), ["gone/0", "shrunk/0"]);
};
