/* exported Boxes */
"use strict";

/**
 * The boxes of a flame graph. A box stands for the nodes that have the same functions on their way
 * from the root or, when inverted, from the leaf. Its `nodes` are those, and its `sources` say for
 * each whose weight it brings: its own total or, when inverted, its leaf's self weight. Only the
 * boxes that are asked for are ever worked out, which keeps large profiles quick.
 */
class Boxes {
  /**
   * @param {Weights} weights
   * @param {boolean} inverted
   */
  constructor(weights, inverted) {
    const { total, waiting } = weights.whole;
    this.weights = weights;
    this.inverted = inverted;
    this.root = { owner: -1, parent: null, level: 0, total, waiting, nodes: [-1] };
  }

  /** The boxes directly under a box, widest first. */
  children(parent) {
    if (parent.children) return parent.children;
    const { weights, inverted } = this;
    const { tree } = weights;
    const totals = inverted ? weights.self : weights.total;
    const waits = inverted ? weights.selfWaiting : weights.waiting;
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
    else if (parent === this.root) for (let leaf = 0; leaf < tree.size; leaf++) add(leaf, leaf);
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
   * The box to zoom to so that a box of these functions has `least` of the width: `zoomed` if that
   * will do, or else the outermost that will.
   * @param {Set<number>} owners
   */
  zoomFor(owners, zoomed, least) {
    const box = this.widest(owners, zoomed, least) ? null :
      this.widest(owners, this.root, least) ?? this.heaviestNodeBox(owners);
    return box ? this.path(box).find((outer) => box.total >= least * outer.total) : zoomed;
  }

  heaviestNodeBox(owners) {
    const { tree, self, total } = this.weights;
    const heaviest = tree.nodesOf(owners).reduce((most, node) =>
      (total[node] > (total[most] ?? 0) ? node : most), -1);
    if (heaviest < 0) return null;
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
