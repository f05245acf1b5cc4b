/* global isCollection, rankedBySelf */
/* exported changeRows, profileRows */
"use strict";

/**
 * What the table lists, and how the graph is coloured to match. A row has the `id`, `name` and
 * `place` of its function, and its `owner`, which is -1 if the tree lacks it.
 *
 * @typedef {Object} Rows
 * @property {Object[]} rows in the terminal's order
 * @property {Object} [whole] a row that stands above them
 * @property {string} subject the title of the names
 * @property {{key: string, title: string, text: function(Object): string, minor?: boolean}[]} columns
 *   a narrow screen does without the minor ones
 * @property {Object<string, string>} legend the meaning of each colour's class
 * @property {function(number): string} colourOf gives a function's classes
 * @property {function(number): string} remarkOn a function, for the detail line
 */

/**
 * @param {Weights} weights
 * @returns {Rows}
 */
function profileRows(weights) {
  const { tree } = weights;
  const share = (key, title) => ({ key, title, text: (row) => weights.percent(row[key]) });
  const waits = weights.whole.waiting > 0;
  return {
    rows: [...weights.sumsBy(tree.owner.keys(), (node) => tree.owner[node])]
      .map(([owner, sums]) => ({ ...tree.functions[owner], ...sums, owner }))
      .sort((one, other) => rankedBySelf(one, other) || (one.name < other.name ? -1 : 1)),
    subject: "predicate",
    columns: [
      share("self", "self %"),
      { key: "self", title: `self ${tree.measure.symbol}`, minor: true,
        text: (row) => tree.amountText(row.self) },
      weights.whole.ticks > 0 && { key: "ticks", title: "ticks", minor: true, text: (row) => `${row.ticks}` },
      share("total", "total %"),
      waits && share("waiting", "waiting %"),
    ].filter(Boolean),
    legend: {
      code: "code", collection: "collection", ...(waits && { waiting: "waiting" }),
      other: "other",
    },
    colourOf(owner) {
      const { kind, codeClass = "marker", file } = tree.functions[owner] ?? {};
      if (codeClass === "marker") return isCollection(kind) ? "collection" : "other";
      // The predicates of a file have the same hue.
      return `code hue${((file + 1) * 2) % 5}`;
    },
    remarkOn: () => "",
  };
}

/**
 * The rows of `tickprof diff`. A frame has the colour of its predicate's verdict, since only a
 * whole predicate has enough ticks for one.
 * @param {Weights} weights of one version
 * @param {string} side its name
 * @param {Comparison} comparison
 * @returns {Rows}
 */
function changeRows({ tree }, side, comparison) {
  const { whole, changes, measure } = comparison;
  const changeOf = (owner) => comparison.byName.get(tree.functions[owner]?.name);
  const largest = changes.reduce((most, { change }) => Math.max(most, Math.abs(change)), 0);
  const figure = (amount) => amount.toFixed(measure.decimals);
  const amount = (key, minor) =>
    ({ key, minor, title: `${key} ${measure.symbol}`, text: (row) => figure(row[key]) });
  return {
    whole,
    rows: changes.map((change) => {
      const name = comparison.lead(change, side);
      const owner = tree.functionById.get(name) ?? -1;
      const percent = change.change / change.old || 0;
      const more = change.names[side].length - 1;
      return {
        ...change, id: name, percent, ...tree.functions[owner], owner,
        name: more > 0 ? `${name} and ${more} more` : name,
      };
    }),
    subject: `${measure.name} of`,
    columns: [
      amount("old", true), amount("new", true),
      { ...amount("change"), text: ({ change }) => (change < 0 ? "" : "+") + figure(change) },
      { key: "percent", title: "change", text: (row) => row.growth },
      amount("noise", true), { key: "verdict", title: "verdict", text: (row) => row.verdict },
    ],
    legend: changes.length === 0 ? { other: "only the whole run is compared" } :
      { slower: "slower", faster: "faster", other: "no change beyond the noise" },
    colourOf(owner) {
      const { verdict = "noise", change } = changeOf(owner) ?? {};
      if (verdict === "noise" || verdict === "same") return "other";
      if (!comparison.takesPart(tree.functions[owner].name, side)) return "other";
      return Math.abs(change) >= largest / 4 ? verdict : `${verdict} slightly`;
    },
    remarkOn(owner) {
      const row = changeOf(owner);
      if (!row) return "";
      const others = row.names[side].length > 1 ? " with the others of its predicate" : "";
      return `Its ${measure.name}${others}, under all callers: ${figure(row.old)} to ${figure(row.new)} ` +
        `${measure.symbol}, ${row.growth}, ${row.verdict}.`;
    },
  };
}
