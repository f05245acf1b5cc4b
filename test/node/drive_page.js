// Usage: node drive_page.js awkward|large|empty PAGE
// Uses an exported page in headless Chromium. test/prolog/test_html.pl says what each holds.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const frame = (page, name) => page.locator("#flame").getByText(name, { exact: true }).first();
const cells = (page, rows) => page.locator(rows).evaluateAll((found) =>
  found.map((row) => [...row.cells].map((cell) => cell.textContent)));
const flatRows = (page) => cells(page, "#flat tbody tr");
const focused = (page) => page.locator(":focus").textContent();
const background = (locator) => locator.evaluate((node) => getComputedStyle(node).background);

async function width(page, name) {
  const [box, whole] = [await frame(page, name).boundingBox(), await frame(page, "all").boundingBox()];
  return Math.round((100 * box.width) / whole.width);
}

async function checkTable(page) {
  assert.deepEqual((await flatRows(page)).slice(0, 3), [
    ["50.0", "0.050", "50", "60.0", "walk/1", "café.pl:5"],
    ["25.0", "0.025", "25", "25.0", "system:sleep/1", ""],
    ["10.0", "0.010", "10", "10.0", "<garbage collection>", ""],
  ]);
  await page.getByRole("button", { name: "total %" }).click();
  assert.deepEqual((await flatRows(page))[0].slice(3, 5), ["80.0", "main/0"]);
  await page.getByRole("button", { name: "total %" }).click();
  assert.equal((await flatRows(page))[0][3], "1.0");
}

async function checkZoomAndSource(page) {
  assert.equal(await width(page, "system:sleep/1"), 25);
  await frame(page, "main/0").click();
  assert.equal(await width(page, "system:sleep/1"), 31);
  assert.deepEqual((await cells(page, "#source tr")).slice(2, 4), [
    ["", "40.0", "2", "    walk(1), % </script><img src=x onerror=alert(1)> \u001b[31m"],
    ["", "25.0", "3", "    sleep(1),"],
  ]);
  await frame(page, "system:sleep/1").click();
  assert.deepEqual((await cells(page, "#source tr"))[3], ["25.0", "25.0", "3", "    sleep(1),"]);
  await page.getByRole("button", { name: "Reset zoom" }).click();
  assert.equal(await width(page, "main/0"), 80);
}

async function checkSearch(page) {
  for (const [text, names, share] of [
    ["a(b", ["'a(b'/0"], "1.0"],
    ["</SCRIPT", ["'</script>'/0"], "1.0"],
    ["walk", ["walk/1"], "60.0"],
    [".*", [], "0.0"],
  ]) {
    await page.getByLabel("Search").fill(text);
    assert.deepEqual([...new Set(await page.locator(".match").allTextContents())], names);
    assert.deepEqual((await flatRows(page)).map((row) => row[4]), names);
    assert.equal(await page.locator("#matches").textContent(), `${share}% matched`);
  }
  await page.getByLabel("Search").fill("");
}

async function checkInvertedAndThreads(page) {
  await page.getByLabel("Inverted").check();
  assert.equal(await width(page, "walk/1"), 50);
  await page.getByLabel("Inverted").uncheck();
  await page.getByLabel("Thread").selectOption({ index: 1 });
  assert.deepEqual(await page.locator(".frame").allTextContents(), ["all", "walk/1"]);
  await page.getByLabel("Thread").selectOption("main");
  assert.equal(await width(page, "main/0"), 100);
  await page.getByLabel("Thread").selectOption("all");
}

async function checkKeyboard(page) {
  await page.getByRole("button", { name: "Reset zoom" }).focus();
  for (const [key, name] of [
    ["Tab", "all"], ["ArrowDown", "main/0"], ["ArrowDown", "walk/1"],
    ["ArrowRight", "system:sleep/1"], ["Enter", "system:sleep/1"],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await focused(page), name);
  }
  assert.equal(await width(page, "system:sleep/1"), 100);
  await page.keyboard.press("Escape");
  assert.equal(await width(page, "system:sleep/1"), 25);
  await page.keyboard.press("/");
  assert.equal(await page.locator(":focus").getAttribute("id"), "search");
}

async function checkColours(page) {
  const colourOf = async (kind) => (await background(page.locator(`#legend .${kind}`))).match(/rgb.*?\)/)[0];
  const [collection, waiting] = [await colourOf("collection"), await colourOf("waiting")];
  for (const [name, colour] of [
    ["<garbage collection>", collection], ["system:sleep/1", `${waiting} 100%`], ["main/0", `${waiting} 0%`],
  ]) assert.ok((await background(frame(page, name))).includes(colour), name);
  const light = await background(page.locator("body"));
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(page.locator("body")), light);
}

const scenarios = {
  async awkward(page) {
    for (const check of [
      checkTable, checkZoomAndSource, checkSearch, checkInvertedAndThreads, checkKeyboard, checkColours,
    ]) await check(page);
    assert.equal(await page.locator("img, b").count(), 0);
  },

  // Prints the milliseconds until the first picture, for the benchmark.
  async large(page) {
    console.log(await page.evaluate(() => new Promise((resolve) =>
      requestAnimationFrame(() => setTimeout(() => resolve(Math.round(performance.now())))))));
    await page.getByLabel("Inverted").check();
    assert.ok((await page.locator(".frame").count()) > 1);
  },

  async empty(page) {
    assert.deepEqual(await page.locator(".frame").allTextContents(), ["all"]);
  },
};

async function main(scenario, file) {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  try {
    const page = await browser.newPage({ offline: true });
    const address = pathToFileURL(file).href;
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => request.url() === address || faults.push(request.url()));
    await page.goto(address);
    await scenarios[scenario](page).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}

main(process.argv[2], process.argv[3]);
