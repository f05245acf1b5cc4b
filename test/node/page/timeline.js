// The log of timed_events/1 in test/prolog/test_html.pl.
"use strict";
const assert = require("node:assert/strict");
const { flatNames, flatRows, inTurn, isPainted, text, texts, visit, width } = require("./tools");

async function drag(page, from, to) {
  const box = await page.locator("#tracks").boundingBox();
  await page.mouse.move(box.x + from * box.width, box.y + 5);
  await page.mouse.down();
  await page.mouse.move(box.x + to * box.width, box.y + 5);
  await page.mouse.up();
}

async function choosesParts(page) {
  assert.deepEqual(await texts(page, "#names div"), ["main", "worker", "collections", "stacks, to 6.0 MB"]);
  for (const [lane, className, inside, outside] of [
    [1, "code", 0.3, 0.8], [1, "waiting", 0.8, 0.3], [2, "collection", 0.95, 0.5], [3, "sizes", 0.7, 0.2],
  ]) {
    assert.equal(await isPainted(page, lane, className, inside), true, className);
    assert.equal(await isPainted(page, lane, className, outside), false, className);
  }

  await drag(page, 0.498, 0.251);
  assert.equal(await text(page, "#summary"),
    "Only from 0.25 s to 0.5 s: 500 ticks in 0.500 s. Shares are of that.");
  assert.match(await text(page, "#heading"), /A window leaves out the run's lost ticks: 7/);
  assert.deepEqual(await flatNames(page), ["early/0"]);
  await page.locator("[name=to]").fill("0.75");
  await page.keyboard.press("Enter");
  assert.equal(await width(page, "late/0"), 50);
  await page.reload();
  assert.equal(await width(page, "late/0"), 50);
  await drag(page, 0.9, 0.9);
  assert.match(await text(page, "#summary"), /^2,007 ticks/);

  await page.locator("#names").getByText("worker").click();
  assert.equal(await page.getByLabel("Thread").inputValue(), "worker");
  await page.getByLabel("Thread").selectOption("all");
  assert.deepEqual(await texts(page, "[name=label] option"), ["all", "route=/<b>", "route=<no label>"]);
  await page.getByLabel("Label").selectOption("route=/<b>");
  assert.deepEqual((await flatRows(page)).map((found) => [found[2], found.at(-2)]), [["500", "early/0"]]);
}

async function hasALabelsOwnStacks(page) {
  await page.getByLabel("Label").selectOption("route=/<b>");
  assert.deepEqual(await texts(page, "#names div"), ["main", "collections", "stacks, to 1 kB"]);
}

async function hasAWindowsOwnMargin(page) {
  assert.match(await text(page, "#heading"), /off by 2.2 points/);
  await visit(page, { from: "0.1", to: "0.11" });
  assert.match(await text(page, "#summary"), /: 20 ticks/);
  assert.deepEqual((await text(page, "#heading")).match(/off by [\d.]+/g), ["off by 21.9"]);
  assert.match(await text(page, "#heading"), /machine was busy.*too few ticks/);
}

async function explainsOddWindows(page) {
  for (const [from, to, expected] of [
    ["0.101", "0.102", /^Only from 0.1 s to 0.105 s: 10 ticks/], ["0.1", "0.1", /: 10 ticks/],
    ["0.6", "0.2", /^2,007 ticks.*from 0.6 s to 0.2 s ends before it starts/s],
    ["5", "6", /No tick was taken/],
  ]) {
    await visit(page, { from, to });
    assert.match((await texts(page, "#summary, #heading")).join(), expected);
  }
}

async function tellsTheTime(page) {
  assert.deepEqual(await texts(page, "#axis span"), ["0 s", "0.2 s", "0.4 s", "0.6 s", "0.8 s"]);
  const box = await page.locator("#tracks").boundingBox();
  const mark = await page.locator("#axis").getByText("0.4 s").boundingBox();
  await page.mouse.move(mark.x, box.y + 5);
  assert.match(await text(page, "#moment"), /^0\.(399|40[01]?) s$/);
}

module.exports = inTurn(choosesParts, hasALabelsOwnStacks, hasAWindowsOwnMargin, explainsOddWindows,
  tellsTheTime);
