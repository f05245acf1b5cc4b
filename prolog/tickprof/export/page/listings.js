/* global byId, cell, element */
/* exported showListing */
"use strict";

/**
 * A view of the whole run, as listings.pl writes it. A row with a `place` has all that a finding's has.
 *
 * @typedef {Object} Listing
 * @property {string} name
 * @property {string[]} titles of the figures
 * @property {string} subject the title of the names
 * @property {{figures: string[], name: string, isPart: boolean, place?: string}[]} rows
 * @property {string} remark
 */

/** A narrow screen does without the figures after these. */
const MAJOR_FIGURES = 2;

/**
 * Offers a tab for the predicates and one for each listing, and shows the chosen one.
 * @param {Listing[]} listings
 * @param {Listing} [listing] none stands for the predicates
 * @param {{list: function(string), place: function(Object)}} listener given a name, and a row
 */
function showListing(listings, listing, listener) {
  const tabs = byId("tabs");
  if (tabs.children.length === 0) {
    tabs.append(...["", ...listings.map(({ name }) => name)].map((value) =>
      element("button", { value, onclick: () => listener.list(value) }, value || "Predicates")));
  }
  for (const tab of tabs.children) tab.setAttribute("aria-pressed", tab.value === (listing?.name ?? ""));
  tabs.hidden = listings.length === 0;
  byId("flat").hidden = Boolean(listing);
  byId("listing").hidden = !listing;
  if (!listing) return;

  const kind = (index) => (index < MAJOR_FIGURES ? "number" : "number minor");
  const titles = listing.titles.map((title, index) => element("th", { className: kind(index) }, title));
  const lines = listing.rows.map((row) => {
    const link = row.place &&
      element("button", { className: "link place", onclick: () => listener.place(row) }, row.place);
    return element("tr", {}, ...row.figures.map((figure, index) => cell(kind(index), figure)),
      cell(row.isPart ? "name part" : "name", element("span", {}, row.name), link ?? ""));
  });
  byId("listing").replaceChildren(element("table", {},
    element("thead", {}, element("tr", {}, ...titles, element("th", {}, listing.subject))),
    element("tbody", {}, ...lines), element("caption", {}, listing.remark)));
}
