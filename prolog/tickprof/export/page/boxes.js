/* exported Boxes */
"use strict";

/** Boxes this many rows from the one that the graph scrolls to are in view with it. */
const NEAR_ROWS = 4;

/**
 * The boxes of a flame graph. A box stands for the nodes that have the same functions on their way
 * from the root or, when inverted, from the leaf. Its `nodes` are those, and its `sources` say for
 * each whose weight it brings: its own total or, when inverted, its leaf's self weight. Only the
 * boxes that are asked for are ever worked out, which keeps large profiles quick.
 *
 * A graph of callers is inverted too, but starts from the calls of some functions, with their totals.
 */
class Boxes {
  /**
   * @param {Weights} weights
   * @param {boolean} inverted
   * @param {?Set<number>} callees the functions whose callers are wanted, if any
   */
  constructor(weights, inverted, callees) {
    const calls = callees && weights.outermost(callees);
    const { total, waiting } = calls ? weights.sumOf(calls) : weights.whole;
    Object.assign(this, { weights, calls, inverted: inverted || Boolean(calls) });
    this.root = { owner: -1, parent: null, level: 0, total, waiting, nodes: [-1] };
  }

  /** @param {{owner: number}} box */
  name({ owner }) {
    return this.weights.tree.functions[owner]?.name ?? (this.calls ? "these calls" : "all");
  }

  /** The boxes directly under a box, widest first. */
  children(parent) {
    if (parent.children) return parent.children;
    const { weights, inverted, calls } = this;
    const { tree } = weights;
    const [totals, waits] = inverted && !calls ? [weights.self, weights.selfWaiting] :
      [weights.total, weights.waiting];
    const boxes = new Map();
    const add = (node, source) => {
      if (node < 0 || totals[source] === 0) return;
      const owner = tree.owner[node];
      let box = boxes.get(owner);
      if (!box) {
        box = { owner, parent, level: parent.level + 1, total: 0, waiting: 0, nodes: [], sources: [] };
        boxes.set(owner, box);
      }
      box.total += totals[source];
      box.waiting += waits[source];
      box.nodes.push(node);
      box.sources.push(source);
    };
    if (!inverted) parent.nodes.forEach((node) => tree.children(node).forEach((child) => add(child, child)));
    else if (parent === this.root) for (const leaf of calls ?? tree.owner.keys()) add(leaf, leaf);
    else parent.nodes.forEach((node, index) => add(tree.parent[node], parent.sources[index]));
    parent.children = [...boxes.values()].sort((one, other) => other.total - one.total);
    return parent.children;
  }

  /**
   * The box at the end of a path, or the last on it that there is.
   * @param {number[]} owners
   */
  follow(owners) {
    let box = this.root;
    for (const owner of owners) {
      const child = this.children(box).find((below) => below.owner === owner);
      if (!child) break;
      box = child;
    }
    return box;
  }

  /** The boxes from the root to this one. */
  path(box) {
    const boxes = [];
    for (let at = box; at; at = at.parent) boxes.push(at);
    return boxes.reverse();
  }

  /**
   * The widest box of these functions, among those under `top` that have `least` of its width.
   * @param {Set<number>} owners
   */
  widest(owners, top, least) {
    let found = null;
    for (const open = [top]; open.length > 0;) {
      const box = open.pop();
      if (box.total <= (found?.total ?? 0)) continue;
      if (owners.has(box.owner)) found = box;
      else open.push(...this.children(box).filter((child) => child.total >= least * top.total).reverse());
    }
    return found;
  }

  /**
   * The box to zoom to so that half the time of these functions is in view, in boxes that have `least`
   * of the width: `zoomed` if that will do, or else the outermost that will. There is none if their
   * time is scattered over many stacks.
   * @param {Set<number>} owners
   */
  zoomFor(owners, zoomed, least) {
    const total = this.weights.totalOf(owners);
    const selves = this.inverted ? this.children(this.root).filter(({ owner }) => owners.has(owner)) : [];
    const wanted = selves.reduce((sum, box) => sum + box.total, 0) || total;
    const isEnough = (top) => 2 * this.inView(owners, top, least) >= wanted;
    const found = [zoomed, this.root].find(isEnough);
    if (found) return found;
    const box = selves[0] ?? this.heaviestNodeBox(owners);
    const outer = this.path(box).find(({ total }) => box.total >= least * total);
    return isEnough(outer) ? outer : null;
  }

  // The weight of their boxes around the widest one.
  inView(owners, top, least) {
    const widest = this.widest(owners, top, least);
    let sum = 0;
    for (const open = widest ? [top] : []; open.length > 0;) {
      const box = open.pop();
      if (box.level > widest.level + NEAR_ROWS) continue;
      if (owners.has(box.owner) && box.level >= widest.level - NEAR_ROWS) sum += box.total;
      else open.push(...this.children(box).filter((child) => child.total >= least * top.total));
    }
    return sum;
  }

  heaviestNodeBox(owners) {
    const { tree, self, total } = this.weights;
    const heaviest = tree.nodesOf(owners).reduce((most, node) =>
      (total[node] > (total[most] ?? 0) ? node : most), -1);
    let inner = heaviest;
    for (let node = heaviest; this.inverted && node < heaviest + tree.span[heaviest]; node++) {
      if (self[node] > self[inner]) inner = node;
    }
    const end = this.inverted ? tree.parent[heaviest] : -1;
    const way = [];
    for (let node = inner; node !== end; node = tree.parent[node]) way.push(tree.owner[node]);
    return this.follow(this.inverted ? way : way.reverse());
  }
}
