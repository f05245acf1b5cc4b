// Compares the page with the terminal's rows, in each view of the file that
// test/prolog/support/page_figures.pl wrote.
"use strict";
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { cells, flatRows, row, sourceRows, texts, visit } = require("./tools");

// The page and the rows round alike, but for the last bit of a float.
function mustBeNear(shown, exact, what, decimals = 1) {
  assert.ok(Math.abs(Number(shown) - exact) <= 0.5001 * 10 ** -decimals, `${what}: ${shown} for ${exact}`);
}

async function checkTable(page, { rows }) {
  const titles = (await cells(page, "#flat thead tr"))[0];
  const more = page.getByText("Show more");
  while (await more.isVisible()) await more.click();
  const shown = await flatRows(page);
  assert.deepEqual(shown.map((found) => found.at(-2)), rows.map(({ name }) => name));
  shown.forEach((found, index) => {
    const { name, self, total, ticks } = rows[index];
    mustBeNear(found[titles.indexOf("self %")], self, name);
    mustBeNear(found[titles.indexOf("total %")], total, name);
    assert.equal(Number(found[titles.indexOf("ticks")] ?? 0), ticks, name);
  });
}

async function checkArcs(page, list, arcs) {
  const more = page.locator(list).getByText(/^and \d+ more$/);
  if (await more.count()) await more.click();
  const items = await texts(page, `${list} li`);
  const shown = new Map(items.map((item) => item.match(/^(.*?) ([\d.]+)%/s).slice(1)));
  assert.deepEqual([...shown.keys()].sort(), arcs.map(({ name }) => name).sort());
  for (const { name, total } of arcs) mustBeNear(shown.get(name), total, `${list} ${name}`);
}

async function checkSource(page, { name, self, clauses, lines }) {
  const titles = (await cells(page, "#source thead tr"))[0];
  const figure = (found, key) => found[titles.indexOf(`${key} %`)] || 0;
  const parts = await cells(page, "#source .clause");
  if (parts.length < 50) {
    const sum = parts.reduce((before, found) => before + Number(figure(found, "self")), 0);
    assert.ok(Math.abs(sum - self) <= 0.0501 * parts.length, `${name}: its parts add up to ${sum}`);
  }
  const placed = parts.filter((found) => /:\d+$/.test(found.at(-1))).slice(0, 40);
  assert.equal(placed.length, Math.min(40, clauses.length), name);
  placed.forEach((found, index) => {
    for (const key of ["self", "total"]) mustBeNear(figure(found, key), clauses[index][key], found.at(-1));
  });
  const shown = new Map((await sourceRows(page)).map((found) => [Number(found.at(-2)), found]));
  for (const line of lines) {
    if (!shown.has(line.line) && parts.length >= 50) continue;
    assert.equal(shown.get(line.line).at(-1), line.text);
    for (const key of ["self", "gc", "total"]) {
      mustBeNear(figure(shown.get(line.line), key), line[key], `${name}, line ${line.line}, ${key}`);
    }
  }
}

module.exports = async (page, file) => {
  for (const { view, ...expected } of JSON.parse(readFileSync(file, "utf8"))) {
    assert.ok(expected.predicates.some(({ lines }) => lines.length > 0), "no source to compare");
    await visit(page, view);
    await checkTable(page, expected);
    for (const predicate of expected.predicates) {
      await row(page, predicate.name).click();
      await checkArcs(page, "#callers", predicate.callers);
      await checkArcs(page, "#callees", predicate.callees);
      // A built-in can be a root. The terminal does not read its source then, so it knows no goal's line.
      if (view.hide === "libraries" && predicate.name.startsWith("system:")) continue;
      await checkSource(page, predicate);
    }
  }
};
