/* global NO_SUMS, cell, element, rankedBySelf */
/* exported showExcerpt, showSource */
"use strict";

const MOST_CLAUSES = 50;
const NO_CLAUSE = {
  selection: "choosing a clause",
  predicate: "in no known clause",
  wrapper: "in its wrapper",
};

/**
 * Shows a function's sampled clauses, and what it has in no clause, ranked as by(clause) ranks them.
 * Their self weights add up to its row. For one with no source, shows the lines that lead to it;
 * likewise for a wrapper's own work, such as tabling's.
 * @param {HTMLElement} area
 * @param {Weights} weights
 * @param {number} owner the function
 * @param {?{file: string, line: number}} sought a line to mark
 * @returns {?HTMLElement} the row of that line, or else of the first clause's hottest
 */
function showSource(area, weights, owner, sought) {
  const { tree } = weights;
  const { name, file } = tree.functions[owner];
  const locationOf = (node) => {
    const location = tree.locations[tree.location[node]];
    return (location.placed === "wrapper" && callingLocation(tree, node)) || location;
  };
  const own = tree.nodesOf([owner]);
  const notes = [];
  let parts = sourceParts(weights, own, locationOf);
  if (file < 0 && !parts.some((part) => part.clause)) {
    parts = sourceParts(weights, own, (node) => callingLocation(tree, node));
    notes.push(`${name} has no source text` +
      (parts.length > 0 ? `. Its ${tree.measure.name}, at the nearest lines that lead to it:` : "."));
  }
  for (const { name, fault } of new Set(parts.map(({ clause }) => tree.files[clause?.file ?? file] ?? {}))) {
    if (fault) notes.push(`${name} ${fault}, so only the first lines of its clauses are known.`);
  }

  const rows = new SourceRows(weights, parts, sought);
  const shown = parts.filter((part, index) => index < MOST_CLAUSES || rows.holdsSought(part));
  const unplaced = weights.sumOf(own.filter((node) => locationOf(node).placed === "clause"));
  const caption = [
    shown.length < parts.length ? `These are ${shown.length} of ${parts.length} clauses.` : "",
    unplaced.total > 0 ? "What has no known goal is on its clause's first line: " +
      `${weights.percent(unplaced.self)}% self, ${weights.percent(unplaced.total)}% total.` : "",
  ].join(" ").trim();
  area.replaceChildren(...notes.map((note) => element("p", { className: "caution" }, note)),
    element("table", { hidden: parts.length === 0 }, rows.titles(),
      ...shown.map((part) => rows.body(part)), element("caption", {}, caption)));
  return area.querySelector(".sought") ?? area.querySelector(".hottest");
}

/**
 * Shows the lines around a place that is in no sampled clause.
 * @param {HTMLElement} area
 * @param {{line: number, excerpt: [number, string][]}} place
 */
function showExcerpt(area, { line, excerpt }) {
  const rows = excerpt.map(([number, text]) => element("tr", { className: number === line ? "sought" : "" },
    cell("number line", `${number}`), cell("text", text)));
  area.replaceChildren(rows.length > 0 ? element("table", {}, ...rows) :
    element("p", { className: "caution" }, "The text that ran is not to be had."));
}

function callingLocation(tree, node) {
  for (let caller = tree.parent[node]; caller >= 0; caller = tree.parent[caller]) {
    const location = tree.locations[tree.location[caller]];
    if (location.clause >= 0) return location;
  }
  return undefined;
}

/** A part has sums, and a `title` or else a `clause`, with the sums of its `lines` and of `choosing` it. */
function sourceParts(weights, nodes, locationOf) {
  const { clauses } = weights.tree;
  const sumsBy = (keyOf) => weights.sumsBy(nodes, (node) => {
    const location = locationOf(node);
    return location && keyOf(location);
  });
  const byLine = sumsBy(({ clause, line }) => `${clause}:${line}`);
  return [...sumsBy(({ clause, placed }) => (clause < 0 ? placed : clause))].map(([key, sums]) => {
    const clause = clauses[key];
    if (!clause) return { ...sums, title: NO_CLAUSE[key] };
    const lines = clause.lines.map((_, index) => byLine.get(`${key}:${clause.first + index}`));
    return { ...sums, clause, lines, choosing: byLine.get(`${key}:0`) };
  }).sort(rankedBySelf);
}

/** The rows of parts, with the columns that have something to say. */
class SourceRows {
  constructor(weights, parts, sought) {
    this.weights = weights;
    this.sought = sought;
    this.keys = ["self", "gc", "total", "waiting"].filter((key) =>
      key === "self" || key === "total" || parts.some((part) => part[key] > 0));
    this.hasSizes = parts.some(({ clause, lines = [] }) =>
      lines.some((sums, index) => this.sizeText(clause, index, sums)));
  }

  // A size is that of the whole run, and may not hold for a part.
  sizeText({ file, first }, index, sums) {
    const { isPart, tree } = this.weights;
    return (!isPart && sums?.self > 0 && tree.sizeAt(file, first + index)?.toLocaleString("en")) || "";
  }

  titles() {
    const titles = [...this.keys.map((key) => `${key} %`), ...(this.hasSizes ? ["size"] : []), "line", ""];
    return element("thead", {}, element("tr", {},
      ...titles.map((title) => element("th", { className: title && "number" }, title))));
  }

  holdsSought({ clause }) {
    const { file, line } = this.sought ?? {};
    return clause && this.weights.tree.files[clause.file].path === file &&
      line >= clause.first && line < clause.first + clause.lines.length;
  }

  body(part) {
    const { tree, whole } = this.weights;
    const { clause, lines = [], choosing, title } = part;
    const caption = clause ? tree.placeText(clause.file, clause.first) : title;
    const head = this.row(part, "", cell("caption", caption));
    head.className = "clause";
    if (clause) head.title = tree.files[clause.file].path;
    const hottest = lines.filter(Boolean).sort(rankedBySelf)[0];
    const unlined = choosing ? [this.row(choosing, "", cell("faint", "choosing this clause"))] : [];
    return element("tbody", {}, head, ...unlined, ...lines.map((sums = NO_SUMS, index) => {
      const number = clause.first + index;
      const row = this.row(sums, `${number}`, cell("text", clause.lines[index]),
        this.sizeText(clause, index, sums));
      // The colour is mostly for the line's own work: a recursive call has all of the total.
      const heat = (weight) => Math.sqrt(weight / whole.total);
      row.style.setProperty("--share", 0.6 * heat(sums.self + sums.gc) + 0.12 * heat(sums.total));
      row.classList.toggle("hottest", sums === hottest);
      row.classList.toggle("sought", Boolean(this.holdsSought(part)) && number === this.sought.line);
      return row;
    }));
  }

  row(sums, line, last, size = "") {
    const figure = (key) => cell("number", sums.total > 0 ? this.weights.percent(sums[key]) : "");
    return element("tr", {}, ...this.keys.map(figure),
      ...(this.hasSizes ? [cell("number size", size)] : []), cell("number line", line), last);
  }
}
