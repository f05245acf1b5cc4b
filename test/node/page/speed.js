// Prints the milliseconds until the first picture, and then until the picture after each action.
"use strict";
const assert = require("node:assert/strict");

function afterPicture(body, [selector, value]) {
  const start = selector ? performance.now() : 0;
  const target = selector && [...body.querySelectorAll(selector)].slice(0, 3).at(-1);
  if (value) Object.assign(target, { value }).dispatchEvent(new Event("input"));
  else if (target) target.click();
  return new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(Math.round(performance.now() - start)))));
}

module.exports = async (page) => {
  for (const [name, ...action] of [
    ["open"], ["libraries", "[name=libraries]"], ["zoom", ".frame"], ["reset", "#reset"],
    ["search", "[name=search]", "e"], ["search", "[name=search]", "st"], ["invert", "[name=inverted]"],
    ["zoom", ".frame"], ["search", "[name=search]", "a"], ["invert", "[name=inverted]"],
  ]) {
    console.log(name, await page.locator("body").evaluate(afterPicture, action));
    assert.ok((await page.locator(".frame").count()) > 1);
  }
};
