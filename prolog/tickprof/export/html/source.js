/* global element */
/* exported showSource */
"use strict";

const MOST_CLAUSES = 50;

/**
 * Shows a function's sampled clauses, hottest first, or else the clauses that call it.
 * @param {HTMLElement} area
 * @param {Weights} selection
 * @param {number} owner the function
 */
function showSource(area, selection, owner) {
  const { profile } = selection;
  const { name } = profile.functions[owner];
  const clausesBy = (locationOf) => annotatedClauses(profile,
    selection.sumsBy((node) => (profile.owner[node] === owner ? locationOf(node) : -1)));

  const quantity = profile.measure.name;
  const inNoClause = selection.sumsBy((node) =>
    (profile.owner[node] === owner && profile.locations[profile.location[node]].file < 0 ? 0 : -1)).get(0);
  let unplaced =
    `${quantity[0].toUpperCase()}${quantity.slice(1)} whose goal is not known is at its clause's first line.`;

  let title = name;
  let clauses = clausesBy((node) => profile.location[node]);
  if (clauses.length > 0 && inNoClause) {
    unplaced += ` Choosing a clause, or in no known one: ${selection.percent(inNoClause.self)}% self,` +
      ` ${selection.percent(inNoClause.total)}% total.`;
  }
  if (clauses.length === 0) {
    clauses = clausesBy((node) => callingLocation(profile, node));
    title = `${name} has no source text here` +
      (clauses.length > 0 ? `. Its ${quantity}, at the nearest lines that lead to it:` : ".");
  }
  if (clauses.length > MOST_CLAUSES) title += ` (${MOST_CLAUSES} of ${clauses.length} clauses)`;
  area.replaceChildren(element("h2", {}, title),
    element("table", {}, ...clauses.slice(0, MOST_CLAUSES).map((one) => listing(selection, one)),
      element("caption", {}, clauses.length > 0 ? unplaced : "")));
  area.scrollTop = 0;
}

function callingLocation(profile, node) {
  let caller = profile.parent[node];
  while (caller >= 0 && !profile.clauseAt(profile.location[caller])) caller = profile.parent[caller];
  return caller < 0 ? -1 : profile.location[caller];
}

function annotatedClauses(profile, sumsByLocation) {
  const annotated = new Map();
  for (const [location, sums] of sumsByLocation) {
    const clause = profile.clauseAt(location);
    if (!clause) continue;
    if (!annotated.has(clause)) annotated.set(clause, { clause, weight: 0, byLine: new Map() });
    const entry = annotated.get(clause);
    entry.weight += sums.total;
    entry.byLine.set(profile.locations[location].line, sums);
  }
  return [...annotated.values()].sort((one, other) => other.weight - one.weight);
}

function listing(selection, { clause, byLine }) {
  const { profile } = selection;
  const cell = (className, text) => element("td", { className }, text);
  const share = (weight) => (weight > 0 ? selection.percent(weight) : "");
  const place = cell("place", profile.placeText({ file: clause.file, line: clause.first }));
  place.title = profile.files[clause.file];
  const lines = clause.lines.map((text, index) => {
    const number = clause.first + index;
    const { self, total } = byLine.get(number) || { self: 0, total: 0 };
    const row = element("tr", {}, cell("number", share(self)), cell("number", share(total)),
      cell("number line", String(number)), cell("text", text));
    row.style.setProperty("--share", 0.6 * Math.sqrt(total / selection.whole));
    return row;
  });
  return element("tbody", {},
    element("tr", {}, cell("number line", "self %"), cell("number line", "total %"), cell("", ""), place),
    ...lines);
}
