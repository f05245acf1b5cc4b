// The log of test/prolog/support/awkward_log.pl, whose figures are known.
"use strict";
const assert = require("node:assert/strict");
const { flatNames, flatRows, frame, names, row, sourceRows, text, texts, visit, width } = require("./tools");

const background = (locator) => locator.evaluate((node) => getComputedStyle(node).background);

async function opensWithOwnCode(page) {
  assert.deepEqual((await flatRows(page)).slice(0, 2), [
    ["50.0", "0.050", "50", "60.0", "0.0", "walk/1", "café.pl:5"],
    ["25.0", "0.025", "25", "80.0", "25.0", "main/0", "café.pl:1"],
  ]);
  assert.deepEqual((await sourceRows(page))[0], ["50.0", "10.0", "60.0", "", "café.pl:5"]);
  await page.getByLabel("Show libraries").check();
  assert.deepEqual((await flatRows(page)).slice(1, 3), [
    ["25.0", "0.025", "25", "25.0", "25.0", "system:sleep/1", ""],
    ["10.0", "0.010", "10", "10.0", "0.0", "<garbage collection>", ""],
  ]);
}

async function sorts(page) {
  await page.getByRole("button", { name: "total %" }).click();
  assert.equal((await flatNames(page))[0], "main/0");
  await page.getByRole("button", { name: "total %" }).click();
  assert.equal((await flatRows(page))[0][3], "1.0");
  await visit(page, { hide: "none" });
}

async function zoomsToSource(page) {
  assert.equal(await width(page, "system:sleep/1"), 25);
  await frame(page, "main/0").click();
  assert.equal(await width(page, "system:sleep/1"), 31);
  assert.deepEqual((await sourceRows(page)).slice(2, 4), [
    ["0.0", "40.0", "0.0", "2", "    walk(1), % </script><img src=x onerror=alert(1)> \u001b[31m"],
    ["0.0", "25.0", "25.0", "3", "    sleep(1),"],
  ]);
  await frame(page, "system:sleep/1").click();
  assert.deepEqual((await sourceRows(page))[3], ["25.0", "25.0", "25.0", "3", "    sleep(1),"]);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  assert.equal(await width(page, "main/0"), 80);
}

async function marksARow(page) {
  await row(page, "walk/1").click();
  assert.deepEqual(await texts(page, ".frame.chosen"), ["walk/1", "walk/1", "walk/1"]);
  assert.deepEqual(await texts(page, "#callers li"), ["main/0 40.0%", "walk/1 40.0%"]);
  assert.deepEqual(await texts(page, "#callees li"), ["walk/1 40.0%", "<garbage collection> 10.0%"]);
  await page.locator("#callers").getByText("main/0").click();
  assert.equal((await texts(page, "#callees li"))[1], "system:sleep/1 25.0% (25.0% waiting)");
  assert.equal(await text(page, "[aria-current] button"), "main/0");
}

async function searches(page) {
  for (const [wanted, expected, share] of [
    ["a(b", ["'a(b'/0"], "1.0"],
    ["</SCRIPT", ["'</script>'/0"], "1.0"],
    ["walk ", ["walk/1"], "60.0"],
    ["café.pl", ["main/0", "walk/1"], "100.0"],
    [".*", [], "0.0"],
  ]) {
    await page.getByLabel("Search").fill(wanted);
    assert.deepEqual([...new Set(await names(page, ".match"))].sort(), expected);
    assert.deepEqual((await flatNames(page)).sort(), expected);
    assert.equal(await text(page, "#matched"), `${share}% matched`);
  }
  await page.getByLabel("Search").fill("");
}

async function inverts(page) {
  await page.getByLabel("Inverted").check();
  assert.equal(await width(page, "walk/1"), 50);
  assert.match(await text(page, "#explanation"), /self time/);
  await page.getByLabel("Inverted").uncheck();
  assert.match(await text(page, "#explanation"), /total time/);
}

async function picksAThread(page) {
  await frame(page, "main/0").hover();
  assert.match(await text(page, "#detail"), /^main\/0 at café.pl:1: 80.0%, 0.080 s, of which 0.025 s wait/);
  await page.mouse.move(0, 0);
  await page.getByLabel("Thread").selectOption({ index: 1 });
  assert.deepEqual(await texts(page, ".frame"), ["all", "walk/1"]);
  assert.match(await text(page, "#detail"), /^all: 100.0%, 0.020 s\./);
  await page.getByLabel("Thread").selectOption("main");
  assert.equal(await width(page, "main/0"), 100);
  assert.equal(await text(page, "#summary"),
    "Only thread main: 80 ticks in 0.080 s, of which 0.025 s waiting. Shares are of that.");
  await page.getByLabel("Thread").selectOption("all");
  assert.match(await text(page, "#summary"), /^100 ticks, 100 accounted for/);
}

async function obeysKeys(page) {
  await visit(page, { hide: "none" });
  for (const [key, name] of [
    ["ArrowDown", "main/0"], ["ArrowDown", "walk/1"], ["ArrowRight", "system:sleep/1"],
    ["Enter", "system:sleep/1"], ["ArrowUp", "main/0"], ["ArrowDown", "system:sleep/1"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await text(page, ":focus"), name);
  }
  assert.equal(await width(page, "system:sleep/1"), 100);
  await page.keyboard.press("Escape");
  assert.equal(await width(page, "system:sleep/1"), 25);
  await page.keyboard.press("/");
  assert.equal(await page.locator(":focus").getAttribute("name"), "search");
}

async function goesBack(page) {
  const thread = page.getByLabel("Thread");
  await visit(page, { hide: "none" });
  await frame(page, "main/0").click();
  await frame(page, "system:sleep/1").click();
  await page.reload();
  assert.equal(await width(page, "system:sleep/1"), 100);
  await page.goBack();
  assert.equal(await width(page, "system:sleep/1"), 31);
  await thread.selectOption("main");
  await page.getByLabel("Inverted").check();
  await page.goBack();
  await page.goBack();
  assert.deepEqual([await thread.inputValue(), await page.getByLabel("Inverted").isChecked()], ["", false]);
  await page.goForward();
  await page.goForward();
  assert.deepEqual([await thread.inputValue(), await width(page, "system:sleep/1")], ["main", 31]);
  assert.ok(await page.getByLabel("Inverted").isChecked());

  await visit(page, { thread: "gone", zoom: "gone/0", label: "a=b", from: "x", sort: "y", place: "9" });
  assert.deepEqual([await thread.inputValue(), await width(page, "main/0")], ["", 80]);
}

async function hasColours(page) {
  await visit(page, { hide: "none" });
  const colourOf = async (kind) => (await background(page.locator(`#legend .${kind}`))).match(/rgb.*?\)/)[0];
  const [collection, waiting] = [await colourOf("collection"), await colourOf("waiting")];
  for (const [name, colour] of [
    ["<garbage collection>", collection], ["system:sleep/1", `${waiting} 100%`],
    ["main/0", `${waiting} 31.25%`],
  ]) assert.ok((await background(frame(page, name))).includes(colour), name);
  assert.ok(!(await background(frame(page, "walk/1"))).includes(waiting));
  const light = await background(page.locator("body"));
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(page.locator("body")), light);
}

// Each edge is a whole pixel, so no rounding can close a gap.
async function keepsFramesApart(page) {
  await visit(page, {});
  assert.ok((await names(page, ".frame")).length > 15);
  const edges = await page.locator(".frame").evaluateAll((frames) =>
    frames.map((each) => each.getBoundingClientRect().toJSON()));
  for (const { top, left, right } of edges) {
    assert.ok(Number.isInteger(left) && Number.isInteger(right), `${left} to ${right}`);
    assert.ok(!edges.some((other) => other.top === top && other.left > left && other.left < right + 1));
  }
}

module.exports = async (page) => {
  for (const check of [
    opensWithOwnCode, sorts, zoomsToSource, marksARow, searches, inverts, picksAThread, obeysKeys, goesBack,
    hasColours, keepsFramesApart,
  ]) {
    await check(page);
    assert.equal(await page.locator("img, b").count(), 0);
  }
};
