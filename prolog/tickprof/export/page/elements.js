/* exported byId, cell, element, ignoreSecondClicks, paragraphs, remembered, scrollWithin */
"use strict";

/** @param {string} id */
function byId(id) {
  return document.getElementById(id);
}

/**
 * Strings among the children become text nodes, so no name is ever read as markup.
 * @param {string} tag
 * @param {Object} properties
 * @param {...(Node|string)} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {...(Node|string)} children
 */
function cell(className, ...children) {
  return element("td", { className }, ...children);
}

/** @param {{text: string, caution: boolean}[]} texts */
function paragraphs(texts) {
  return texts.map(({ text, caution }) => element("p", { className: caution ? "caution" : "" }, text));
}

/**
 * Scrolls a pane, and never the page, so that a row that was out of view is in its middle. Of a
 * tall one, that is its start, which has the figures.
 * @param {HTMLElement} pane
 * @param {HTMLElement} row
 */
function scrollWithin(pane, row) {
  const { top } = row.getBoundingClientRect();
  const height = Math.min(row.offsetHeight, pane.clientHeight / 3);
  const offset = top - pane.getBoundingClientRect().top;
  if (offset < height || offset + height > pane.clientHeight) {
    pane.scrollTop += offset - (pane.clientHeight - height) / 2;
  }
}

/**
 * A click may move what is under the pointer, so the second of a double click would choose something
 * else. Only a column's title and a field stay where they are.
 */
function ignoreSecondClicks() {
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && !event.target.closest("th, label")) event.stopPropagation();
  }, { capture: true });
}

/**
 * Runs `work` only when its arguments differ from the last call's, so that a change of view redoes
 * only what depends on it.
 * @template {Function} F
 * @param {F} work
 * @returns {F}
 */
function remembered(work) {
  let last = null;
  return (...given) => {
    if (!last || given.some((value, index) => value !== last.given[index])) {
      last = { given, result: work(...given) };
    }
    return last.result;
  };
}
