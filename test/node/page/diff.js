// The logs of diff_stacks/2 in test/prolog/test_html.pl, two runs a side.
"use strict";
const assert = require("node:assert/strict");
const { cells, flatNames, flatRows, frame, inTurn, row, sourceRows, text, texts, width } = require("./tools");

const lambda = (line) => `lambda at line ${line}`;

async function coloursByChange(page) {
  assert.deepEqual((await texts(page, ".frame.slower")).sort(), ["grown/0", lambda(42)]);
  assert.deepEqual(await texts(page, ".frame.faster"), ["shrunk/0"]);
  assert.equal(await width(page, "grown/0"), 20);
  await frame(page, "grown/0").hover();
  assert.match(await text(page, "#detail"), /20.0%, 3.000 s\. .* 1.000 to 3.000 s, \+200.0%, slower/);
}

async function hasTheTerminalsTable(page) {
  assert.deepEqual(await cells(page, "#flat thead tr"),
    [["old s", "new s", "change s", "change", "noise s", "verdict", "self time of", "place"]]);
  const [whole, first] = await flatRows(page);
  assert.deepEqual([whole[0], whole[1], whole.at(-2)], ["13.500", "15.000", "<whole run>"]);
  assert.deepEqual(first.filter((_, index) => index !== 4 && index !== 7),
    ["1.000", "3.000", "+2.000", "+200.0%", "slower", "grown/0"]);
  await page.getByRole("button", { name: "change", exact: true }).dblclick();
  assert.deepEqual((await flatNames(page)).slice(1, 3), ["gone/0", "shrunk/0"]);
}

async function findsTheSlowerLambda(page) {
  await page.locator("#flat tbody tr", { hasText: "lambda" }).click();
  assert.equal((await sourceRows(page))[0].at(-1), "known.pl:42");
  await page.getByLabel("Version").selectOption("old");
  assert.equal((await sourceRows(page))[0].at(-1), "known.pl:41");
}

async function findsRemovedCode(page) {
  await row(page, "gone/0").click();
  assert.equal(await text(page, "h2"), "gone/0 7.4% self, 7.4% total");
  assert.equal(await page.getByLabel("Version").inputValue(), "old");
  assert.equal(await width(page, "grown/0"), 7);
  assert.deepEqual((await texts(page, ".frame.faster")).sort(), ["gone/0", "shrunk/0"]);
  await page.goBack();
  await page.getByLabel("Search").fill("gone");
  assert.match(await text(page, "h2"), /^gone\/0 .* in the old version only$/);
}

module.exports = inTurn(coloursByChange, hasTheTerminalsTable, findsTheSlowerLambda, findsRemovedCode);
