/* global SAMPLE */
/* exported NO_SUMS, Weights, rankedBySelf */
"use strict";

/**
 * As in stacks/sums.pl. `waiting` is a part of `total`, and `gc` is the collection and the stack
 * shifts directly under the key's frames.
 * @typedef {{ticks: number, self: number, gc: number, total: number, waiting: number}} Sums
 */
const NO_SUMS = { ticks: 0, self: 0, gc: 0, total: 0, waiting: 0 };

/** The order of the terminal's rows. */
function rankedBySelf(one, other) {
  return other.self - one.self || other.total - one.total;
}

/** What each node of a tree weighs, in the chosen samples. */
class Weights {
  /**
   * @param {Tree} tree
   * @param {{thread: number, label: string, from: number, to: number}} selection
   *   -1 and "" select all; `from` and `to` are slices, and may be infinite
   */
  constructor(tree, selection) {
    const { samples, size } = tree;
    const { thread, label, from, to } = selection;
    const hasLabel = tree.texts.labels.map((set) => label === "" || set.includes(label));
    const isWindow = Number.isFinite(from) || Number.isFinite(to);
    this.tree = tree;
    this.selection = selection;
    this.isPart = isWindow || thread >= 0 || label !== "";
    [this.ticks, this.self, this.selfWaiting, this.gc] = [0, 0, 0, 0].map(() => new Float64Array(size));
    this.whole = { ...NO_SUMS };
    this.timelessTicks = 0;
    for (let at = 0; at < samples.length; at += SAMPLE.size) {
      if (thread >= 0 && samples[at + SAMPLE.thread] !== thread) continue;
      if (!hasLabel[samples[at + SAMPLE.labels]]) continue;
      const slice = samples[at + SAMPLE.slice];
      if (isWindow && slice < 0) this.timelessTicks += samples[at + SAMPLE.ticks];
      else if (slice >= from && slice < to) this.add(at);
    }
    this.total = tree.withDescendants(this.self);
    this.waiting = tree.withDescendants(this.selfWaiting);
    const collectors = [...tree.functions.keys()].filter((owner) =>
      ["gc", "shift"].includes(tree.functions[owner].kind));
    for (const node of tree.nodesOf(collectors)) {
      if (tree.parent[node] >= 0) this.gc[tree.parent[node]] += this.total[node];
    }
  }

  add(at) {
    const { samples } = this.tree;
    const node = samples[at + SAMPLE.node];
    const weight = samples[at + SAMPLE.weight];
    const waiting = samples[at + SAMPLE.waiting] * weight;
    this.ticks[node] += samples[at + SAMPLE.ticks];
    this.self[node] += weight;
    this.selfWaiting[node] += waiting;
    this.whole.ticks += samples[at + SAMPLE.ticks];
    this.whole.total += weight;
    this.whole.waiting += waiting;
  }

  /**
   * Sums by key. A key that occurs again under itself adds to its total only once.
   * @template Key
   * @param {Iterable<number>} nodes in preorder
   * @param {function(number): (Key|undefined)} keyOf a node's key, if it has one
   * @returns {Map<Key, Sums>}
   */
  sumsBy(nodes, keyOf) {
    const sums = new Map();
    for (const node of nodes) {
      const key = this.total[node] > 0 ? keyOf(node) : undefined;
      if (key === undefined) continue;
      let sum = sums.get(key);
      if (!sum) sums.set(key, (sum = { ticks: 0, self: 0, gc: 0, total: 0, waiting: 0, countedUpTo: 0 }));
      sum.ticks += this.ticks[node];
      sum.self += this.self[node];
      sum.gc += this.gc[node];
      if (node >= sum.countedUpTo) {
        sum.total += this.total[node];
        sum.waiting += this.waiting[node];
        sum.countedUpTo = node + this.tree.span[node];
      }
    }
    return sums;
  }

  /**
   * @param {number[]} nodes in preorder
   * @returns {Sums}
   */
  sumOf(nodes) {
    return this.sumsBy(nodes, () => 0).get(0) ?? NO_SUMS;
  }

  /**
   * @param {string} id a function's
   * @returns {Sums}
   */
  sumOfId(id) {
    return this.sumOf(this.tree.nodesOf([this.tree.functionById.get(id)]));
  }

  /**
   * The sampled nodes of some functions that are under no other of them.
   * @param {Set<number>} owners
   */
  outermost(owners) {
    const { tree, total } = this;
    const found = [];
    for (let node = 0; node < tree.size;) {
      const isWanted = owners.has(tree.owner[node]);
      if (isWanted && total[node] > 0) found.push(node);
      node += isWanted || total[node] === 0 ? tree.span[node] : 1;
    }
    return found;
  }

  /**
   * The total of some functions together. It is quick even for all of them, as in a search for "e".
   * @param {Set<number>} owners
   */
  totalOf(owners) {
    return this.outermost(owners).reduce((sum, node) => sum + this.total[node], 0);
  }

  /** @param {number} weight */
  percent(weight) {
    return ((100 * weight) / (this.whole.total || 1)).toFixed(1);
  }

  /** @param {number} weight */
  amount(weight) {
    return `${this.tree.amountText(weight)} ${this.tree.measure.symbol}`;
  }
}
