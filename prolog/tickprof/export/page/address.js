/* exported readView, writeView */
"use strict";

/**
 * All that the reader has chosen. It lives in the address and nowhere else, so Back, Forward, a
 * reload and a copied address all work. Things go by name, which lasts when the page is written
 * again; a name that the data lack is as good as none.
 *
 * @typedef {Object} View
 * @property {string} [side] with measure and hide, picks a tree
 * @property {string} [measure]
 * @property {string} [hide]
 * @property {string} [thread] with label, from and to, picks samples
 * @property {string} [label]
 * @property {string} [from] in seconds
 * @property {string} [to]
 * @property {string} [inverted]
 * @property {string} [callers] a function, or "search" for its matches: the graph is of their callers
 * @property {string[]} zoom the functions on the way to the zoomed frame
 * @property {string} [search]
 * @property {string} [chosen] a function
 * @property {string} [place] the number of a finding's place or a listing's
 * @property {string} [reveal] "search" or "chosen": whose frames the graph scrolls to
 * @property {string} [list] the name of the listing that stands in for the table
 * @property {string} [sort] a column's key, after "-" if descending
 */

/** @returns {View} */
function readView() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return { ...Object.fromEntries(fields), zoom: fields.getAll("zoom") };
}

/**
 * @param {View} view empty fields are left out
 * @param {boolean} replace whether Back is to pass over the view before
 */
function writeView(view, replace) {
  const fields = Object.entries(view).flatMap(([name, values]) =>
    [values].flat().filter(Boolean).map((value) => [name, value]));
  const hash = String(new URLSearchParams(fields));
  if (hash !== location.hash.slice(1)) history[replace ? "replaceState" : "pushState"](null, "", `#${hash}`);
}
