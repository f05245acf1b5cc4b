/* global element */
/* exported FlatTable */
"use strict";

const MOST_ROWS = 300;
const COLUMNS = [
  { title: "self %", key: "self", number: true },
  { title: "self UNIT", key: "self", number: true },
  { title: "ticks", key: "ticks", number: true },
  { title: "total %", key: "total", number: true },
  { title: "predicate", key: "name", number: false },
  { title: "place", key: "place", number: false },
];

class FlatTable {
  /**
   * @param {HTMLTableElement} table
   * @param {string} symbol of the measure's unit
   * @param {function(number)} choose called with the function of a row that is clicked
   */
  constructor(table, symbol, choose) {
    this.table = table;
    this.choose = choose;
    this.column = COLUMNS[0];
    this.descending = true;
    this.matches = null;
    table.tHead.rows[0].append(...COLUMNS.map((column) =>
      element("th", { className: column.number ? "number" : "" },
        element("button", { onclick: () => this.sortBy(column) }, column.title.replace("UNIT", symbol)))));
  }

  /** @param {Weights} selection */
  show(selection) {
    const { profile } = selection;
    this.selection = selection;
    this.rows = [...selection.sumsBy((node) => profile.owner[node])].map(([owner, sums]) => {
      const label = profile.functions[owner];
      return { ...sums, owner, name: label.name, place: profile.placeText(label) };
    });
    this.draw();
  }

  /** @param {?Set<number>} matches the functions to show, or null for all */
  narrow(matches) {
    this.matches = matches;
    this.draw();
  }

  /** @param {number} owner */
  mark(owner) {
    this.marked = owner;
    for (const row of this.table.tBodies[0].rows) {
      row.setAttribute("aria-current", Number(row.dataset.owner) === owner);
    }
  }

  sortBy(column) {
    this.descending = column === this.column ? !this.descending : column.number;
    this.column = column;
    this.draw();
  }

  draw() {
    const { key } = this.column;
    const sign = this.descending ? -1 : 1;
    this.rows.sort((one, other) => sign * ((one[key] > other[key]) - (one[key] < other[key])));
    const rows = this.rows.filter((row) => !this.matches || this.matches.has(row.owner));
    this.table.tBodies[0].replaceChildren(...rows.slice(0, MOST_ROWS).map((row) => this.line(row)));
    this.table.caption.textContent =
      rows.length > MOST_ROWS ? `${MOST_ROWS} of ${rows.length} rows; search finds the others.` : "";
    const order = this.descending ? "descending" : "ascending";
    COLUMNS.forEach((column, index) => this.table.tHead.rows[0].cells[index]
      .setAttribute("aria-sort", column === this.column ? order : "none"));
    this.mark(this.marked);
  }

  line(row) {
    const { selection } = this;
    const figures =
      [selection.percent(row.self), selection.profile.amountText(row.self),
        String(row.ticks), selection.percent(row.total)];
    const line = element("tr", { onclick: () => this.choose(row.owner) },
      ...figures.map((text) => element("td", { className: "number" }, text)),
      element("td", {}, element("button", {}, row.name)),
      element("td", { className: "place" }, row.place));
    line.dataset.owner = row.owner;
    return line;
  }
}
