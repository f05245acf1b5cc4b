/* global byId, element, scrollWithin, showCalls, showExcerpt, showSource */
/* exported showChosen */
"use strict";

/**
 * Fills the pane of the chosen function, or else of the chosen place.
 * @param {{weights: Weights, note: string}} holder as Choices gives it
 * @param {string} [id]
 * @param {Object} [place] a finding's or a listing's
 * @param {function(string)} choose called with the id of a caller or callee that is clicked
 */
function showChosen({ weights, note }, id, place, choose) {
  const owner = weights.tree.functionById.get(id);
  const sums = weights.sumOfId(id);
  const pane = byId("chosen");
  const title = pane.querySelector("h2");
  for (const part of pane.children) Object.assign(part, { textContent: "", scrollTop: 0 });
  if (sums.total > 0) {
    title.append(weights.tree.functions[owner].name, element("span", { className: "faint" },
      ` ${weights.percent(sums.self)}% self, ${weights.percent(sums.total)}% total${note}`));
    showCalls(byId("calls"), weights, owner, choose);
    const line = showSource(byId("source"), weights, owner, place);
    if (line) scrollWithin(byId("source"), line);
  } else if (place) {
    title.append(place.place);
    showExcerpt(byId("source"), place);
  } else {
    title.append(id ? `${id} has no samples here.` : "Choose a frame or a row to see its lines.");
  }
}
