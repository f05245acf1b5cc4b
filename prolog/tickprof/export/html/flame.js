/* global element */
/* exported FlameGraph */
"use strict";

/** Narrower boxes could not be read or hit. Zooming shows them. */
const LEAST_WIDTH = 0.002;
const COLLECTION_KINDS = ["gc", "shift", "clause_gc", "atom_gc"];

/**
 * A box stands for the nodes that have the same predicates on their way from the root or, when
 * inverted, from the leaf. Its parts are {node, weight, waited}. Only the boxes that are drawn are
 * ever worked out, which keeps large profiles quick.
 */
class FlameGraph {
  /**
   * @param {HTMLElement} area
   * @param {{choose: function(number), describe: function(string)}} listener
   */
  constructor(area, listener) {
    this.area = area;
    this.listener = listener;
    this.boxOf = new WeakMap();
    this.matches = new Set();
    this.on("click", (box) => this.zoom(box, true));
    this.on("mouseover", (box) => listener.describe(this.description(box)));
    this.on("focusin", (box) => listener.describe(this.description(box)));
    this.on("keydown", (box, event) => this.move(box, event));
  }

  on(type, handle) {
    this.area.addEventListener(type, (event) => {
      const box = this.boxOf.get(event.target);
      if (box) handle(box, event);
    });
  }

  /**
   * @param {Weights} selection
   * @param {boolean} inverted
   */
  show(selection, inverted) {
    this.selection = selection;
    this.inverted = inverted;
    const parts = [{ node: -1, weight: selection.whole, waited: 0 }];
    this.root = { owner: -1, parent: null, level: 0, weight: selection.whole, waited: 0, parts };
    this.zoom(this.root, false);
  }

  /** @param {Set<number>} matches functions */
  highlight(matches) {
    this.matches = matches;
    for (const box of this.rows.flat()) box.button.classList.toggle("match", matches.has(box.owner));
  }

  reset() {
    this.zoom(this.root, this.area.contains(document.activeElement));
  }

  nextParts(part) {
    const { profile, self, total, waited } = this.selection;
    const partOf = (weights) => (node) => ({ node, weight: weights[node], waited: waited[node] });
    if (!this.inverted) return profile.children(part.node).map(partOf(total));
    if (part.node < 0) return [...self.keys()].filter((node) => self[node] > 0).map(partOf(self));
    const node = profile.parent[part.node];
    return node < 0 ? [] : [{ node, weight: part.weight, waited: 0 }];
  }

  children(parent) {
    if (parent.children) return parent.children;
    const boxes = new Map();
    for (const part of parent.parts.flatMap((outer) => this.nextParts(outer))) {
      const owner = this.selection.profile.owner[part.node];
      if (!boxes.has(owner)) {
        boxes.set(owner, { owner, parent, level: parent.level + 1, weight: 0, waited: 0, parts: [] });
      }
      const box = boxes.get(owner);
      box.weight += part.weight;
      box.waited += part.waited;
      box.parts.push(part);
    }
    parent.children = [...boxes.values()].sort((one, other) => other.weight - one.weight);
    return parent.children;
  }

  zoom(zoomed, focus) {
    this.zoomed = zoomed;
    this.rows = [];
    this.area.replaceChildren();
    for (let box = zoomed.parent; box; box = box.parent) this.draw(box, 0, 1).classList.add("above");
    this.drawWithChildren(zoomed, 0, 1);
    this.area.style.setProperty("--levels", this.rows.length);
    zoomed.button.tabIndex = 0;
    if (focus) zoomed.button.focus();
    if (zoomed.owner >= 0) this.listener.choose(zoomed.owner);
  }

  drawWithChildren(box, start, width) {
    this.draw(box, start, width);
    let left = start;
    for (const child of this.children(box)) {
      const share = child.weight / this.zoomed.weight;
      if (!(share >= LEAST_WIDTH)) break;
      this.drawWithChildren(child, left, share);
      left += share;
    }
  }

  draw(box, left, width) {
    const { name, kind, file } = this.label(box);
    const button = element("button", { className: `frame ${colourClass(kind)}`, tabIndex: -1 }, name);
    button.classList.toggle("match", this.matches.has(box.owner));
    // The predicates of a file have about the same hue.
    const hue = (((file + 1) * 17) % 40) + (box.owner % 3) * 4 + 6;
    button.style.cssText = `left:${100 * left}%;width:${100 * width}%;--level:${box.level};` +
      `--hue:${hue};--waited:${(100 * box.waited) / (box.weight || 1)}%`;
    box.button = button;
    this.boxOf.set(button, box);
    (this.rows[box.level] = this.rows[box.level] || []).push(box);
    return this.area.appendChild(button);
  }

  label(box) {
    return this.selection.profile.functions[box.owner] || { name: "all", kind: "all", file: -1 };
  }

  description(box) {
    const label = this.label(box);
    const { profile } = this.selection;
    const amount = (weight) => `${profile.amountText(weight)} ${profile.measure.symbol}`;
    const waiting = box.waited > 0 ? `, of which ${amount(box.waited)} waiting` : "";
    return `${label.name}: ${this.selection.percent(box.weight)}%, ${amount(box.weight)}` +
      `${waiting}  ${profile.placeText(label)}`;
  }

  move(box, event) {
    const row = this.rows[box.level];
    const targets = {
      ArrowLeft: row[row.indexOf(box) - 1],
      ArrowRight: row[row.indexOf(box) + 1],
      ArrowUp: box.parent,
      ArrowDown: (this.rows[box.level + 1] || []).find((below) => below.parent === box),
    };
    if (!(event.key in targets)) return;
    event.preventDefault();
    const target = targets[event.key];
    if (!target) return;
    box.button.tabIndex = -1;
    target.button.tabIndex = 0;
    target.button.focus();
  }
}

/** @param {string} kind that of a row */
function colourClass(kind) {
  if (kind === "code") return "code";
  return COLLECTION_KINDS.includes(kind) ? "collection" : "other";
}
