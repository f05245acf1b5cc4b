"use strict";
const { recommended } = require("@eslint/js").configs;

const known = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));

module.exports = [
  recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "max-len": ["error", 110] } },
  {
    files: ["prolog/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: known("document", "location", "history", "addEventListener", "URLSearchParams",
        "ResizeObserver"),
    },
    // Users' text must never become markup.
    rules: {
      "no-restricted-properties": ["error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
  {
    files: ["test/**/*.js"],
    languageOptions: {
      sourceType: "commonjs",
      globals: known("console", "process", "setTimeout", "performance", "getComputedStyle",
        "requestAnimationFrame", "URLSearchParams", "Event"),
    },
  },
];
