// The log of scattered_stacks/1 in test/prolog/test_html.pl: a parser whose token/0 has 40% of the time,
// in 200 deep stacks, and a library's append/0 with 10%.
"use strict";
const assert = require("node:assert/strict");
const { frame, inTurn, inView, row, scrollTop, text, width } = require("./tools");

async function findsHiddenCode(page) {
  await page.getByLabel("Search").fill("append/0");
  assert.equal(await text(page, "#matched"), "10.0% matched in library code, which is hidden.");
  await page.getByRole("button", { name: "Show it" }).click();
  assert.equal(await text(page, "#matched"), "10.0% matched");
  assert.deepEqual(await inView(page, ".frame.match", 40), ["lib:append/0"]);
  await row(page, "lib:append/0").click();
  await page.getByLabel("Show libraries").uncheck();
  assert.equal(await text(page, "h2"), "lib:append/0 10.0% self, 10.0% total, hidden with the libraries");
  await page.getByLabel("Search").fill("en");
  assert.equal(await text(page, "#matched"), "40.0% matched; 10.0% in library code, which is hidden.");
}

async function showsCallers(page) {
  const shares = () => Promise.all(["token/0", "noun/0", "verb/0"].map((name) => width(page, name)));
  await row(page, "token/0").click();
  assert.match(await text(page, "#detail"), /: 40.0%/);
  await page.reload();
  assert.deepEqual(await shares(), [100, 75, 25]);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  assert.match(await text(page, "#detail"), /^all: 100.0%/);
  await page.getByLabel("Search").fill("token");
  assert.deepEqual(await shares(), [100, 75, 25]);
  await page.getByLabel("Search").fill("");
  assert.equal(await width(page, "main/0"), 100);
}

async function takesADoubleClickAsOne(page) {
  await frame(page, "step5/0").dblclick();
  assert.match(await text(page, "h2"), /^step5\/0/);
  await page.locator("#callees").getByText("step6/0").dblclick();
  assert.match(await text(page, "h2"), /^step6\/0/);
}

async function scrollsFreely(page) {
  await frame(page, "main/0").hover();
  await page.mouse.wheel(0, 500);
  await page.locator("#flame").getByLabel("step32/0").first().waitFor({ timeout: 10000 });
  await page.waitForFunction("document.getElementById('graph').scrollTop === 500");
}

async function staysWhenSorted(page) {
  await page.locator("#graph, #flat").evaluateAll((panes) => panes.forEach((pane) => pane.scrollTo(0, 40)));
  await page.getByRole("button", { name: "total %" }).click();
  await page.setViewportSize({ width: 1270, height: 800 });
  assert.deepEqual([await scrollTop(page, "#graph"), await scrollTop(page, "#flat")], [40, 40]);
}

async function bringsTheSourceIntoView(page) {
  await page.setViewportSize({ width: 390, height: 600 });
  await row(page, "token/0").click();
  assert.equal((await inView(page, "h2, #source .clause")).length, 2);
}

module.exports = inTurn(findsHiddenCode, showsCallers, takesADoubleClickAsOne, scrollsFreely, staysWhenSorted,
  bringsTheSourceIntoView);
