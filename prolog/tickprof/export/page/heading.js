/* global byId, element, paragraphs */
/* exported showFindings, showHeading */
"use strict";

/**
 * The terminal's heading. For a part of the samples, the first line is that part's.
 * @param {Weights} weights
 * @param {{summary: Object, heading: Object[]}} texts
 * @param {string} windowText such as "from 1 s to 2 s", or ""
 */
function showHeading(weights, { summary, heading }, windowText) {
  const { tree, selection, whole, timelessTicks } = weights;
  const ticks = (count) => `${count.toLocaleString("en")} tick${count === 1 ? "" : "s"}`;
  const part = [
    selection.thread >= 0 && `thread ${tree.texts.threads[selection.thread]}`,
    selection.label && `label ${selection.label}`,
    windowText,
  ].filter(Boolean).join(", ");
  const waiting = whole.waiting > 0 ? `, of which ${weights.amount(whole.waiting)} waiting` : "";
  byId("summary").textContent = !weights.isPart ? summary.text + waiting :
    `Only ${part}: ${ticks(whole.ticks)} in ${weights.amount(whole.total)}${waiting}. Shares are of that.`;
  const lost = { text: `A window leaves out the run's lost ticks: ${timelessTicks}.`, caution: true };
  byId("heading").replaceChildren(...paragraphs(timelessTicks > 0 ? [...heading, lost] : heading));
  byId("remarks").replaceChildren(...paragraphs(weights.isPart ? [] : tree.texts.remarks));
}

/**
 * @param {Object[]} findings as finding_texts/3 gives them
 * @param {function(number)} choose called with the index of one whose place is clicked
 */
function showFindings(findings, choose) {
  byId("findings").replaceChildren(...findings.map(({ what, place, advice }, index) => {
    const link = element("button", { className: "link", onclick: () => choose(index) }, place ?? "");
    return element("li", {}, element("strong", {}, what, ...(place ? [link] : []), "."), " ", advice);
  }));
}
