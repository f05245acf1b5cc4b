/* global element */
/* exported FlameGraph */
"use strict";

const ROW_HEIGHT = 19;
/** In pixels: a narrower box could not be hit, and zooming shows it. */
const LEAST_WIDTH = 4;
/** In pixels: enough for the start of a name. */
const READABLE_WIDTH = 48;
/** A name that is too long for its box loses its module first, as in the terminal. */
const MODULE = /^(\w+|'[^']*'):/;
const CHARACTER_WIDTH = 6.5;
/** How many callers stand above the zoomed box, besides the root. More would push it out of view. */
const SHOWN_CALLERS = 2;

/** Draws boxes, a row at a time as it scrolls into view, and lets the keys move among them. */
class FlameGraph {
  /**
   * @param {HTMLElement} pane
   * @param {Object} listener
   * @param {function(Object)} listener.zoom called with a box that is clicked
   * @param {function(?Object)} listener.point called with the box under the pointer or in focus
   */
  constructor(pane, listener) {
    this.pane = pane;
    this.area = pane.firstElementChild;
    this.boxOf = new WeakMap();
    const boxOf = (event) => this.boxOf.get(event.target);
    pane.addEventListener("click", (event) => boxOf(event) && listener.zoom(boxOf(event)));
    pane.addEventListener("mousemove", (event) => listener.point(boxOf(event)));
    pane.addEventListener("mouseleave", () => listener.point(null));
    pane.addEventListener("focusin", (event) => listener.point(boxOf(event)));
    pane.addEventListener("scroll", () => this.drawVisible());
    new ResizeObserver(() => this.drawVisible()).observe(pane);
  }

  /** The share of the width that makes a box readable. */
  get readable() {
    return READABLE_WIDTH / this.width;
  }

  /**
   * @param {Boxes} boxes
   * @param {Object} zoomed a box
   * @param {function(number): {className: string, tone: number}} colourOf a function's
   */
  show(boxes, zoomed, colourOf) {
    const hadFocus = this.area.contains(document.activeElement);
    Object.assign(this, { boxes, zoomed, colourOf, places: new Map(), width: this.area.clientWidth });
    const above = boxes.path(zoomed).slice(0, -1)
      .filter((box) => box.level === 0 || box.level >= zoomed.level - SHOWN_CALLERS);
    this.skipped = zoomed.level - above.length;
    this.rows = [];
    above.forEach((box, row) => this.place(box, row, 0, 1));
    this.placeWithChildren(zoomed, above.length, 0, LEAST_WIDTH / this.width);
    this.area.replaceChildren();
    // The pane keeps one height for a tree, so that nothing moves under the pointer.
    this.pane.style.setProperty("--tallest", `${(boxes.weights.tree.depth + 1) * ROW_HEIGHT}px`);
    this.area.style.height = `${this.rows.length * ROW_HEIGHT}px`;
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
    const top = box ? this.places.get(box).row * ROW_HEIGHT : 0;
    const { clientHeight } = this.pane;
    this.pane.scrollTop = top + 2 * ROW_HEIGHT <= clientHeight ? 0 : top - clientHeight / 3;
    this.drawVisible();
  }

  /** @param {string} key an arrow's name */
  move(key) {
    const box = this.boxOf.get(document.activeElement) ?? this.current;
    const { row } = this.places.get(box);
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

  placeWithChildren(box, row, start, least) {
    const whole = this.zoomed.total;
    this.place(box, row, start, whole > 0 ? box.total / whole : 1);
    let left = start;
    for (const child of this.boxes.children(box)) {
      if (child.total < least * whole) break;
      this.placeWithChildren(child, row + 1, left, least);
      left += child.total / whole;
    }
  }

  drawVisible() {
    const { scrollTop, clientHeight } = this.pane;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - 2);
    const last = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + 2;
    for (const box of this.rows.slice(first, last).flat()) this.button(box);
  }

  button(box) {
    const place = this.places.get(box);
    return (place.button ??= this.draw(box, place));
  }

  draw(box, { row, left, width }) {
    const { className, tone } = this.colourOf(box.owner);
    const name = this.boxes.weights.tree.functions[box.owner]?.name ?? "all";
    const fits = name.length * CHARACTER_WIDTH <= width * this.width;
    const button = element("button", { className: `frame ${className}`, tabIndex: -1, ariaLabel: name },
      fits ? name : name.replace(MODULE, ""));
    button.style.cssText = `top:${row * ROW_HEIGHT}px;left:${100 * left}%;width:${100 * width}%;` +
      `--tone:${tone};--waited:${(100 * box.waiting) / (box.total || 1)}%`;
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
