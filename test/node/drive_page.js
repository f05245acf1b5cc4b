// Usage: node drive_page.js SCENARIO PAGE [ARGUMENT...]
// Uses an exported page in headless Chromium, as page/SCENARIO.js says. Any error, dialog or request
// of the page fails it.
"use strict";
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

async function main(scenario, file, ...rest) {
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  try {
    const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 } });
    const address = pathToFileURL(file).href;
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("request", (request) => request.url().split("#")[0] === address || faults.push(request.url()));
    await page.goto(address);
    await require(`./page/${scenario}.js`)(page, ...rest).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}

main(...process.argv.slice(2));
