// The log of timed_events/1 in test/prolog/test_html.pl.
"use strict";
const assert = require("node:assert/strict");
const { flatNames, flatRows, text, texts, width } = require("./tools");

/** Whether a lane is painted in that colour at a share of its width, halfway up. */
async function isPainted(page, lane, className, share) {
  const box = await page.locator(".track").nth(lane).boundingBox();
  return page.locator("body").evaluate(
    (body, [x, y, wanted]) => body.ownerDocument.elementFromPoint(x, y).matches(wanted),
    [box.x + share * box.width, box.y + box.height / 2, `.track .${className}`]);
}

async function drag(page, from, to) {
  const box = await page.locator("#tracks").boundingBox();
  await page.mouse.move(box.x + from * box.width, box.y + 5);
  await page.mouse.down();
  await page.mouse.move(box.x + to * box.width, box.y + 5);
  await page.mouse.up();
}

module.exports = async (page) => {
  assert.deepEqual(await texts(page, "#names div"), ["main", "worker", "collections", "stacks, to 5.0 MB"]);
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
};
