/* global element */
/* exported FlameGraph */
"use strict";

const ROW_HEIGHT = 19;
/** In pixels: a narrower box could not be hit, and zooming shows it. */
const LEAST_WIDTH = 6;
/** In pixels: enough for the start of a name. */
const READABLE_WIDTH = 48;
/** A name that is too long for its box loses its module first, as in the terminal. */
const MODULE = /^(\w+|'[^']*'):/;
const CHARACTER_WIDTH = 6.5;
/** In pixels, between neighbours. Edges are whole pixels, since rounding them apart could close it. */
const GAP = 1;
/** How many callers stand above the zoomed box, besides the root. More would push it out of view. */
const SHOWN_CALLERS = 2;

/** Places and draws boxes, a row at a time as it scrolls into view, and lets the keys move among them. */
class FlameGraph {
  /**
   * @param {HTMLElement} pane
   * @param {Object} listener
   * @param {function(Object)} listener.zoom called with a box that is clicked
   * @param {function(?Object)} listener.point called with the box under the pointer or in focus
   * @param {function()} listener.resize
   */
  constructor(pane, listener) {
    this.pane = pane;
    this.area = pane.firstElementChild;
    this.boxOf = new WeakMap();
    const boxOf = (event) => this.boxOf.get(event.target);
    const zoom = (event) => boxOf(event) && listener.zoom(boxOf(event));
    pane.addEventListener("click", zoom);
    pane.addEventListener("keydown", (event) => event.key === "Enter" && zoom(event));
    pane.addEventListener("mousemove", (event) => listener.point(boxOf(event)));
    pane.addEventListener("mouseleave", () => listener.point(null));
    pane.addEventListener("focusin", (event) => listener.point(boxOf(event)));
    pane.addEventListener("scroll", () => this.drawVisible());
    new ResizeObserver(() => listener.resize()).observe(pane);
  }

  /** The share of the width that makes a box readable. */
  get readable() {
    return READABLE_WIDTH / this.width;
  }

  /**
   * @param {Boxes} boxes
   * @param {Object} zoomed a box
   * @param {function(number): string} colourOf gives a function's classes
   */
  show(boxes, zoomed, colourOf) {
    const hadFocus = this.area.contains(document.activeElement);
    Object.assign(this, { boxes, zoomed, colourOf, places: new Map(), width: this.area.clientWidth });
    const above = boxes.path(zoomed).slice(0, -1)
      .filter((box) => box.level === 0 || box.level >= zoomed.level - SHOWN_CALLERS);
    this.skipped = zoomed.level - above.length;
    this.rows = [];
    this.count = Infinity;
    [...above, zoomed].forEach((box, row) => this.place(box, row, 0, 1));
    this.area.replaceChildren();
    // The pane keeps one height for a tree, so that nothing moves under the pointer.
    this.pane.style.setProperty("--tallest", `${(boxes.weights.tree.depth + 1) * ROW_HEIGHT}px`);
    this.current = zoomed;
    this.button(zoomed).tabIndex = 0;
    if (hadFocus) this.button(zoomed).focus({ preventScroll: true });
  }

  /**
   * @param {Set<number>} matches functions
   * @param {number} chosen a function, or -1
   */
  mark(matches, chosen) {
    this.marks = { matches, chosen };
    for (const [box, { button }] of this.places) if (button) this.markButton(box, button);
  }

  /** @param {Set<number>} owners functions, whose widest box is scrolled to; none means the top */
  reveal(owners) {
    const box = owners.size > 0 && this.boxes.widest(owners, this.zoomed, this.readable);
    const row = box ? box.level - this.skipped : 0;
    const { clientHeight } = this.pane;
    const top = (row + 2) * ROW_HEIGHT <= clientHeight ? 0 : row * ROW_HEIGHT - clientHeight / 3;
    this.placeDownTo(top + clientHeight);
    this.pane.scrollTop = top;
    this.drawVisible();
  }

  /** @param {string} key an arrow's name */
  move(key) {
    const box = this.boxOf.get(document.activeElement) ?? this.current;
    const { row } = this.places.get(box);
    this.placeDownTo(row * ROW_HEIGHT);
    const beside = (step) => this.rows[row][this.rows[row].indexOf(box) + step];
    const target = {
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
      ArrowUp: this.places.has(box.parent) ? box.parent : this.boxes.root,
      ArrowDown: box.level < this.zoomed.level ? this.rows[row + 1][0] :
        this.rows[row + 1]?.find((below) => below.parent === box),
    }[key] ?? box;
    this.button(this.current).tabIndex = -1;
    this.current = target;
    this.button(target).tabIndex = 0;
    this.button(target).focus();
  }

  place(box, row, left, width) {
    this.places.set(box, { row, left, width, button: null });
    (this.rows[row] ??= []).push(box);
  }

  /** Places the rows down to so many pixels, and a few more to scroll to. */
  placeDownTo(bottom) {
    const { rows, zoomed } = this;
    for (let row = rows.length; row === rows.length && row < bottom / ROW_HEIGHT + 4; row++) {
      for (const parent of rows[row - 1]) {
        let { left } = this.places.get(parent);
        for (const child of this.boxes.children(parent)) {
          const width = child.total / zoomed.total;
          if (width * this.width < LEAST_WIDTH) break;
          this.place(child, row, left, width);
          left += width;
        }
      }
    }
    // Until the last row is found there is room for the deepest stack, or a scroll would stop short.
    const mayGoOn = rows.length >= bottom / ROW_HEIGHT + 4;
    const count = mayGoOn ? this.boxes.weights.tree.depth + 1 - this.skipped : rows.length;
    this.area.style.height = `${(this.count = Math.min(this.count, count)) * ROW_HEIGHT}px`;
  }

  drawVisible() {
    this.placeDownTo(this.pane.scrollTop + this.pane.clientHeight);
    // That may have found the end, and moved the pane back to it.
    const { scrollTop, clientHeight } = this.pane;
    const [first, last] = [scrollTop, scrollTop + clientHeight].map((pixels) => pixels / ROW_HEIGHT);
    for (const box of this.rows.slice(Math.floor(first), Math.ceil(last)).flat()) this.button(box);
  }

  button(box) {
    const place = this.places.get(box);
    return (place.button ??= this.draw(box, place));
  }

  // A thousand of these may be drawn at once. A real button, a gradient or a variable in the style
  // would each make that much slower, so only a box that waits has the last two.
  draw(box, { row, left, width }) {
    const name = this.boxes.name(box);
    const [start, end] = [left, left + width].map((share) => Math.round(share * this.width));
    const room = (width * this.width) / CHARACTER_WIDTH;
    const className = `frame ${this.colourOf(box.owner)}`;
    const button = element("div", { className, role: "button", tabIndex: -1, ariaLabel: name });
    if (room >= 2) button.textContent = name.length <= room ? name : name.replace(MODULE, "");
    button.style.cssText = `top:${row * ROW_HEIGHT}px;left:${start}px;width:${end - start - GAP}px`;
    if (box.waiting > 0) {
      button.classList.add("waits");
      button.style.setProperty("--waited", `${(100 * box.waiting) / box.total}%`);
    }
    if (box.level < this.zoomed.level) button.classList.add("above");
    if (box.level === 0 && this.skipped > 0) button.dataset.more = `, and ${this.skipped} more above`;
    if (this.marks) this.markButton(box, button);
    this.boxOf.set(button, box);
    return this.area.appendChild(button);
  }

  markButton({ owner }, button) {
    button.classList.toggle("match", this.marks.matches.has(owner));
    button.classList.toggle("chosen", owner >= 0 && owner === this.marks.chosen);
  }
}
