/* exported Comparison */
"use strict";

/** A function has its row's colour if it has this part of the largest change among the row's. */
const LEAST_PART = 0.25;

/**
 * The rows of `tickprof diff`, and the functions that they stand for in each version. Most stand
 * for one. But a lambda's name ends in its line, which edits move, so those of a predicate share a row.
 */
class Comparison {
  /**
   * @param {{whole: Object, changes: Object[], measure: Object, quantity: string}} diff
   *   as html_diff.pl writes it; a change has the `names` of each side, in the order of their lines
   * @param {function(string): Weights} weightsOf a side's
   */
  constructor(diff, weightsOf) {
    Object.assign(this, diff, { weightsOf });
    this.byName = new Map(diff.changes.flatMap((change) =>
      [change.name, ...change.names.old, ...change.names.new].map((name) => [name, change])));
    this.growths = new Map();
  }

  /** What a function of the other side is called on this one. Equally many pair off in their order. */
  counterpart(name, side) {
    const { names } = this.byName.get(name) ?? {};
    if (!names) return name;
    const [own, others] = side === "old" ? [names.old, names.new] : [names.new, names.old];
    return (own.length === others.length && own[others.indexOf(name)]) || name;
  }

  /** The name of the function that made the most of a change, on this side if it is there. */
  lead(change, side) {
    if (!isShared(change)) return change.names[side][0] ?? change.name;
    const [name] = [...this.growthsOf(change)].reduce((most, each) => (each[1] > most[1] ? each : most));
    return side === "old" ? this.counterpart(name, "old") : name;
  }

  /** Whether a function had a part in its row's change. */
  takesPart(name, side) {
    const change = this.byName.get(name);
    if (!isShared(change)) return true;
    const growths = this.growthsOf(change);
    const own = growths.get(side === "old" ? this.counterpart(name, "new") : name);
    return own >= LEAST_PART * Math.max(...growths.values());
  }

  // How far each function moved in its row's direction, by its newest name.
  growthsOf(change) {
    if (this.growths.has(change)) return this.growths.get(change);
    const growths = new Map();
    const add = (key, name, side, sign) => {
      const weights = this.weightsOf(side);
      const amount = weights.sumOfId(name)[this.quantity] / weights.tree.measure.scale;
      growths.set(key, (growths.get(key) ?? 0) + sign * (change.change < 0 ? -amount : amount));
    };
    for (const name of change.names.new) add(name, name, "new", 1);
    for (const name of change.names.old) add(this.counterpart(name, "new"), name, "old", -1);
    this.growths.set(change, growths);
    return growths;
  }
}

function isShared({ names }) {
  return names.old.length > 1 || names.new.length > 1;
}
