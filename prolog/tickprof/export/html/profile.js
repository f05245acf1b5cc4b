/* exported Profile, Weights */
"use strict";

/**
 * What export/html.pl writes. Indices count from 0, and -1 is "none".
 *
 * - texts.functions: [name, kind, file, line] for each predicate or marker
 * - texts.locations: [function, file, line]
 * - texts.clauses: [lines of text, file, first line]
 * - texts.measure: [name, symbol, scale, decimals], as in profile/measure.pl
 * - tree: two numbers for each node, in preorder: parent, location
 * - samples: five numbers for each group: node, thread, waiting, ticks, weight
 */
class Profile {
  /** @param {{texts: Object, tree: number[], samples: number[]}} data */
  constructor({ texts, tree, samples }) {
    this.files = texts.files;
    this.samples = samples;
    const [name, symbol, scale, decimals] = texts.measure;
    this.measure = { name, symbol, scale, decimals };
    this.functions = texts.functions.map(([name, kind, file, line]) => ({ name, kind, file, line }));
    this.locations = texts.locations.map(([owner, file, line]) => ({ owner, file, line }));

    this.clauseByLine = new Map();
    for (const [lines, file, first] of texts.clauses) {
      const clause = { lines, file, first };
      lines.forEach((_, index) => this.clauseByLine.set(`${file}:${first + index}`, clause));
    }

    this.size = tree.length / 2;
    this.parent = new Int32Array(this.size).map((_, node) => tree[2 * node]);
    this.location = new Int32Array(this.size).map((_, node) => tree[2 * node + 1]);
    this.owner = this.location.map((location) => this.locations[location].owner);
    this.span = this.withDescendants(new Int32Array(this.size).fill(1));
  }

  /** @param {Int32Array|Float64Array} values one for each node */
  withDescendants(values) {
    const sums = values.slice();
    for (let node = this.size - 1; node >= 0; node--) {
      if (this.parent[node] >= 0) sums[this.parent[node]] += sums[node];
    }
    return sums;
  }

  /** @param {number} node -1 gives the roots */
  children(node) {
    const end = node < 0 ? this.size : node + this.span[node];
    const found = [];
    for (let child = node + 1; child < end; child += this.span[child]) found.push(child);
    return found;
  }

  /** @param {number} location */
  clauseAt(location) {
    const { file, line } = this.locations[location];
    return this.clauseByLine.get(`${file}:${line}`);
  }

  /** @param {number} weight */
  amountText(weight) {
    return (weight / this.measure.scale).toFixed(this.measure.decimals);
  }

  /** @param {{file: number, line: number}} place */
  placeText({ file, line }) {
    return file < 0 ? "" : `${this.files[file].split("/").pop()}:${line}`;
  }
}

/** The weights of one thread, or of all. */
class Weights {
  /**
   * @param {Profile} profile
   * @param {number} thread -1 selects all
   */
  constructor(profile, thread) {
    const { samples, size } = profile;
    this.profile = profile;
    this.self = new Float64Array(size);
    this.waited = new Float64Array(size);
    this.ticks = new Float64Array(size);
    this.whole = 0;
    for (let at = 0; at < samples.length; at += 5) {
      if (thread >= 0 && samples[at + 1] !== thread) continue;
      const node = samples[at];
      const weight = samples[at + 4];
      this.waited[node] += samples[at + 2] * weight;
      this.ticks[node] += samples[at + 3];
      this.self[node] += weight;
      this.whole += weight;
    }
    this.total = profile.withDescendants(this.self);
  }

  /**
   * Sums by key. A key that occurs again under itself adds to its total only once.
   * @param {function(number): number} keyOf a node's key, or -1 to pass it over
   * @returns {Map<number, {self: number, total: number, ticks: number}>}
   */
  sumsBy(keyOf) {
    const sums = new Map();
    for (let node = 0; node < this.profile.size; node++) {
      const key = this.total[node] > 0 ? keyOf(node) : -1;
      if (key < 0) continue;
      let sum = sums.get(key);
      if (!sum) sums.set(key, (sum = { self: 0, total: 0, ticks: 0, countedUpTo: 0 }));
      sum.self += this.self[node];
      sum.ticks += this.ticks[node];
      if (node >= sum.countedUpTo) {
        sum.total += this.total[node];
        sum.countedUpTo = node + this.profile.span[node];
      }
    }
    return sums;
  }

  /** @param {number} weight */
  percent(weight) {
    return ((100 * weight) / (this.whole || 1)).toFixed(1);
  }
}
