// The program of waits_loading_and_sizes in test/prolog/test_html_runs.pl.
"use strict";
const assert = require("node:assert/strict");
const { cells, inTurn, row, text } = require("./tools");

async function follows(page, tab, name, line) {
  await page.getByRole("button", { name: tab, exact: true }).click();
  await page.locator("#listing tr", { hasText: name }).getByText(`slow.pl:${line}`).click();
  assert.equal(await text(page, ".sought .line"), `${line}`);
}

async function listsWaits(page) {
  await follows(page, "Waits", "sleep/1 in nap/0", 3);
  const found = (await cells(page, "#listing tbody tr")).find((each) => each[2].endsWith("nap/0"));
  assert.ok(found[1] > 0.1, `${found}`);
}

async function listsLoading(page) {
  await follows(page, "Loading", "line 1", 1);
  assert.match(await text(page, ".sought .text"), /^:- /);
}

async function hasSizes(page, size) {
  await row(page, "order/1").click();
  assert.equal(await text(page, ".hottest .size"), Number(size).toLocaleString("en"));
}

module.exports = inTurn(listsWaits, listsLoading, hasSizes);
