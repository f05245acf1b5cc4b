// step1/0 to step80/0 call each other in turn. The last calls leaf1/0 to leaf300/0, for a tick each,
// and hot/0 for 700.
"use strict";
const assert = require("node:assert/strict");
const { flatRows, frame, inView, row, text } = require("./tools");

module.exports = async (page) => {
  const mustShow = async (selector, name) =>
    assert.ok((await inView(page, selector, 40)).includes(name), `${name} in ${selector}`);
  const search = page.getByLabel("Search");

  for (let step = 0; step < 81; step++) await page.keyboard.press("ArrowDown");
  await mustShow(":focus", "hot/0");

  await search.fill("hot");
  await mustShow(".frame.match", "hot/0");
  await search.fill("");
  await mustShow(".frame", "step1/0");

  await row(page, "hot/0").click();
  await mustShow(".frame.chosen", "hot/0");
  await frame(page, "step78/0").click();
  assert.deepEqual(await inView(page, ".above"), ["all", "step76/0", "step77/0"]);
  await mustShow(".frame", "hot/0");
  await mustShow("[aria-current] button", "step78/0");

  // Too narrow to be drawn.
  await search.fill("leaf99/");
  await mustShow(".frame.match", "leaf99/0");
  await search.fill("");
  await mustShow(".frame:not(.above)", "step78/0");

  await page.getByRole("button", { name: "Reset zoom" }).click();
  await mustShow(".frame", "step1/0");
  await row(page, "hot/0").click();
  await page.getByLabel("Inverted").check();
  await mustShow(".frame", "all");
  await mustShow(".frame", "hot/0");
  await search.fill("step3/");
  await mustShow(".frame.match", "step3/0");
  await page.reload();
  await mustShow(".frame.match", "step3/0");
  await search.fill("");
  assert.match(await text(page, "#flat caption"), /^40 of 381 rows/);

  await page.getByRole("button", { name: "place" }).click();
  const lines = (await flatRows(page)).slice(0, 12).map((found) => found.at(-1));
  assert.deepEqual(lines, [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13].map((line) => `known.pl:${line}`));
};
