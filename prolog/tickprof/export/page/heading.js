/* global byId, element, paragraphs */
/* exported showFindings, showHeading */
"use strict";

/** As in the terminal: with fewer, a share of a half is uncertain by more than ten points. */
const ENOUGH_TICKS = 100;

/**
 * The terminal's heading. For a part of the samples, the first line and the margin of error are that part's.
 * @param {Weights} weights
 * @param {{summary: Object, heading: Object[]}} texts
 * @param {string} windowText such as "from 1 s to 2 s", or ""
 * @param {string} fault what is wrong with the window that was asked for, or ""
 */
function showHeading(weights, { summary, heading }, windowText, fault) {
  const { tree, selection, whole, timelessTicks } = weights;
  const ticks = (count) => `${count.toLocaleString("en")} tick${count === 1 ? "" : "s"}`;
  const part = [
    selection.thread >= 0 && `thread ${tree.texts.threads[selection.thread]}`,
    selection.label && `label ${selection.label}`,
    windowText,
  ].filter(Boolean).join(", ");
  const waiting = whole.waiting > 0 ? `, of which ${weights.amount(whole.waiting)} waiting` : "";
  const work = tree.texts.idle > 0 ? `. Shares are of the ${weights.amount(whole.total)} not idle` : "";
  byId("summary").textContent = !weights.isPart ? summary.text + work + waiting :
    `Only ${part}: ${ticks(whole.ticks)} in ${weights.amount(whole.total)}${waiting}. Shares are of that.`;
  const lost = timelessTicks > 0 && `A window leaves out the run's lost ticks: ${timelessTicks}.`;
  const own = weights.isPart ? [...heading.map((each) => ({ ...each, text: each.inPart })), margin(whole)] :
    heading;
  byId("heading").replaceChildren(...paragraphs(
    [...own, ...[fault, lost].map((text) => ({ text, caution: true }))].filter(({ text }) => text)));
  document.body.classList.toggle("in-part", weights.isPart);
  byId("remarks").replaceChildren(...paragraphs(weights.isPart ? [] : tree.texts.remarks));
}

// That of chance, at 95%, for a share near a half.
function margin({ ticks }) {
  if (ticks === 0) return { text: "No tick was taken in this part of the run.", caution: true };
  const points = Math.min(50, 98 / Math.sqrt(ticks)).toFixed(1);
  const caution = ticks < ENOUGH_TICKS;
  const warning = caution ? "These are too few ticks to mean much. " : "";
  return { text: `${warning}By chance alone a share can be off by ${points} points.`, caution };
}

/**
 * @param {Object[]} findings as finding_texts/3 gives them
 * @param {function(Object)} choose called with one whose place is clicked
 */
function showFindings(findings, choose) {
  byId("findings").replaceChildren(...findings.map((finding) => {
    const { what, place, advice } = finding;
    const link = element("button", { className: "link", onclick: () => choose(finding) }, place ?? "");
    return element("li", {}, element("strong", {}, what, ...(place ? [link] : []), "."), " ", advice);
  }));
}
