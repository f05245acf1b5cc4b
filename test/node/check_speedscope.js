// Usage: node check_speedscope.js FILE
// Prints what speedscope's published schema finds wrong with the file.
"use strict";
const fs = require("node:fs");
const Ajv = require("ajv");
const schema = require("speedscope/dist/release/file-format-schema.json");

const validate = new Ajv({ strict: false }).compile(schema);
if (!validate(JSON.parse(fs.readFileSync(process.argv[2], "utf8")))) {
  console.error(validate.errors);
  process.exitCode = 1;
}
