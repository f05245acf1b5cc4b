// Ways to look at the page, as a reader sees it.
"use strict";

const frame = (page, name) => page.locator("#flame").getByLabel(name, { exact: true }).first();
const text = (page, selector) => page.locator(selector).textContent();
const texts = (page, selector) => page.locator(selector).allTextContents();
const names = (page, frames) =>
  page.locator(frames).evaluateAll((found) => found.map((node) => node.ariaLabel));
const row = (page, name) => page.locator("#flat tbody").getByRole("button", { name, exact: true });

/** The cells of rows. A name and its place count as two. */
const cells = (page, rows) => page.locator(rows).evaluateAll((found) => found.map(({ cells }) =>
  [...cells].flatMap((cell) => (cell.matches(".name") ? [...cell.children] : cell))
    .map((part) => part.textContent)));
const flatRows = (page) => cells(page, "#flat tbody tr");
const flatNames = async (page) => (await flatRows(page)).map((found) => found.at(-2));
const sourceRows = (page) => cells(page, "#source tbody tr");

/** In percent of the graph's, with the gap to the next frame. */
async function width(page, name) {
  const [box, whole] = [await frame(page, name).boundingBox(), await page.locator("#flame").boundingBox()];
  return Math.round((100 * (box.width + 1)) / whole.width);
}

/** The texts of those elements that the window shows whole, and at least so wide. */
const inView = (page, selector, least = 1) => page.locator(selector).evaluateAll((found, pixels) =>
  found.filter((node) => {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    return right - left >= pixels && [[left + 2, top + 2], [right - 2, bottom - 2]].every(([x, y]) =>
      node.contains(node.ownerDocument.elementFromPoint(x, y)));
  }).map((node) => node.textContent), least);

const scrollTop = (page, pane) => page.locator(pane).evaluate((node) => node.scrollTop);

/** Whether a lane is painted in that colour at a share of its width and of its height. */
async function isPainted(page, lane, className, share, height = 0.5) {
  const box = await page.locator(".track").nth(lane).boundingBox();
  return page.locator("body").evaluate(
    (body, [x, y, wanted]) => body.ownerDocument.elementFromPoint(x, y).matches(wanted),
    [box.x + share * box.width, box.y + (1 - height) * box.height, `.track .${className}`]);
}

/** Loads the page afresh at a view, as from a copied address. */
async function visit(page, view) {
  const address = `${page.url().split("#")[0]}#${new URLSearchParams(view)}`;
  await page.goto("about:blank");
  await page.goto(address);
}

/** A scenario of checks that each start from the page as it opens. */
const inTurn = (...checks) => async (page, ...rest) => {
  for (const check of checks) {
    await check(page, ...rest);
    await visit(page, {});
  }
};

module.exports = {
  cells, flatNames, flatRows, frame, inTurn, inView, isPainted, names, row, scrollTop, sourceRows, text,
  texts, visit, width,
};
