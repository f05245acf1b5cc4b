/* global element */
/* exported showCalls */
"use strict";

const MOST_CALLS = 5;

/**
 * Lists a function's callers and callees, each with the total of that arc, as `tickprof graph` does.
 * @param {HTMLElement} area
 * @param {Weights} weights
 * @param {number} owner the function
 * @param {function(string)} choose called with the id of one that is clicked
 */
function showCalls(area, weights, owner, choose) {
  const { tree } = weights;
  const own = tree.nodesOf([owner]);
  const called = Int32Array.from(own.flatMap((node) => tree.children(node))).sort();

  function item([other, { total, waiting }]) {
    const { id, name } = tree.functions[other];
    return element("li", {}, element("button", { className: "link", onclick: () => choose(id) }, name),
      ` ${weights.percent(total)}%${waiting > 0 ? ` (${weights.percent(waiting)}% waiting)` : ""}`);
  }

  function list(id, title, sums) {
    const arcs = [...sums].sort(([, one], [, other]) => other.total - one.total);
    const made = element("ul", { id, hidden: arcs.length === 0 }, ...arcs.slice(0, MOST_CALLS).map(item));
    made.setAttribute("aria-label", title);
    if (arcs.length > MOST_CALLS) {
      const onclick = () => made.replaceChildren(...arcs.map(item));
      made.append(element("li", {},
        element("button", { className: "link", onclick }, `and ${arcs.length - MOST_CALLS} more`)));
    }
    return made;
  }

  area.replaceChildren(
    list("callers", "Called by", weights.sumsBy(own, (node) => tree.owner[tree.parent[node]])),
    list("callees", "Calls", weights.sumsBy(called, (node) => tree.owner[node])));
}
