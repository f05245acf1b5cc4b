/* global cell, element, isMatch, scrollWithin */
/* exported FlatTable */
"use strict";

/** Laying out rows is the slowest part of a change of view, so few come at first. */
const FIRST_ROWS = 40;
const MORE_ROWS = 500;
const TEXT_ORDER = new Intl.Collator("en", { numeric: true });

class FlatTable {
  /**
   * @param {HTMLElement} pane
   * @param {{choose: function(string), sort: function(string)}} listener given ids, and View's `sort`
   */
  constructor(pane, listener) {
    this.pane = pane;
    this.table = pane.querySelector("table");
    this.listener = listener;
  }

  /**
   * @param {Rows} source
   * @param {string} search
   * @param {string} sort as in View; "" keeps the terminal's order
   */
  show({ rows, whole, columns, subject }, search, sort) {
    const hadFocus = this.table.tHead.contains(document.activeElement);
    const isResorted = rows === this.all && search === this.search;
    const scrollTop = isResorted ? this.pane.scrollTop : 0;
    Object.assign(this, { columns, whole, search, all: rows });
    this.listed = sorted(rows.filter((row) => search === "" || isMatch(row, search)), sort);
    this.list(isResorted ? this.count : FIRST_ROWS);
    this.table.tHead.rows[0].replaceChildren(
      ...columns.map(({ key, title, minor }) => this.heading(numberClass(minor), sort, { [key]: title })),
      this.heading("name", sort, { name: subject, place: "place" }));
    if (hadFocus) this.table.tHead.querySelector(".sorted")?.focus({ preventScroll: true });
    this.pane.scrollTop = scrollTop;
  }

  /**
   * Marks a row and brings it into view.
   * @param {string} id
   */
  choose(id) {
    this.chosen = id;
    const line = this.mark();
    if (line) scrollWithin(this.pane, line);
  }

  list(count) {
    const { listed, table, whole } = this;
    this.count = count;
    this.lineOf = new Map(listed.slice(0, count).map((row) => [row.id, this.line(row)]));
    table.tBodies[0].replaceChildren(...(whole ? [this.wholeLine(whole)] : []), ...this.lineOf.values());
    table.caption.hidden = listed.length <= count;
    table.caption.replaceChildren(`${count} of ${listed.length} rows. `,
      element("button", { className: "link", onclick: () => this.list(count + MORE_ROWS) }, "Show more"));
    this.mark();
  }

  // A chosen row that is not listed is added at the end.
  mark() {
    this.table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.added?.remove();
    const row = this.all.find(({ id }) => id === this.chosen);
    if (!row) return null;
    const line = this.lineOf.get(row.id) ?? this.table.tBodies[0].appendChild((this.added = this.line(row)));
    line.setAttribute("aria-current", "true");
    return line;
  }

  heading(className, sort, titles) {
    const made = element("th", { className });
    for (const [key, title] of Object.entries(titles)) {
      const [first, second] = className === "name" ? [key, `-${key}`] : [`-${key}`, key];
      const onclick = () => this.listener.sort(sort === first ? second : first);
      const button = made.appendChild(element("button", { onclick, className: key }, title));
      if (sort !== first && sort !== second) continue;
      button.classList.add("sorted");
      made.setAttribute("aria-sort", sort === key ? "ascending" : "descending");
    }
    return made;
  }

  line(row) {
    return element("tr", { onclick: () => this.listener.choose(row.id) }, ...this.figures(row),
      cell("name", element("button", {}, row.name), element("span", { className: "place" }, row.place)));
  }

  wholeLine(row) {
    return element("tr", { className: "whole" }, ...this.figures(row),
      cell("name", element("span", {}, row.name), element("span", {})));
  }

  figures(row) {
    return this.columns.map(({ text, minor }) => cell(numberClass(minor), text(row)));
  }
}

function numberClass(minor) {
  return minor ? "number minor" : "number";
}

function sorted(rows, sort) {
  const key = sort.replace(/^-/, "");
  const sign = key === sort ? 1 : -1;
  const compare = typeof rows[0]?.[key] === "string" ? TEXT_ORDER.compare : (one, other) => one - other;
  return key === "" ? rows : rows.sort((one, other) => sign * compare(one[key], other[key]));
}
