// A comparison that has no row but that of the whole run.
"use strict";
const assert = require("node:assert/strict");
const { flatRows, frame, text } = require("./tools");

module.exports = async (page) => {
  assert.deepEqual(await flatRows(page),
    [["100", "300", "+200", "+200.0%", "0", "slower", "<whole run>", ""]]);
  assert.equal(await text(page, "#legend"), "only the whole run is compared");
  await frame(page, "grown/0").click();
  assert.match(await text(page, "h2"), /^grown\/0 20.0% self/);
};
