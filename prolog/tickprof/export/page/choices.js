/* global Tree, Weights, remembered */
/* exported Choices */
"use strict";

/** The page's trees, each parsed when it is first needed, and what one has that another lacks. */
class Choices {
  /** @param {{side?: string, measure: string, hide: string}[]} all one for each tree */
  constructor(all) {
    Object.assign(this, { all, trees: new Map(), wholes: new Map() });
    // The same samples in another tree of the same run, whose threads are the same.
    this.alike = remembered((weights, choice) => new Weights(this.treeOf(choice), weights.selection));
  }

  /** The first that fits a view as far as any does. */
  find(view) {
    return ["side", "measure", "hide"].reduce((choices, key) => {
      const fitting = choices.filter((each) => each[key] === view[key]);
      return fitting.length > 0 ? fitting : choices;
    }, this.all)[0];
  }

  /** The one like it that hides the least. */
  fullest({ side, measure, hide }) {
    const fuller = this.all.find((each) => each.hide !== "libraries");
    return this.find({ side, measure, hide: fuller?.hide ?? hide });
  }

  treeOf(choice) {
    if (!this.trees.has(choice)) {
      const script = document.querySelectorAll("script.tree")[this.all.indexOf(choice)];
      this.trees.set(choice, new Tree(JSON.parse(script.textContent)));
    }
    return this.trees.get(choice);
  }

  /** The weights of all its samples. */
  wholeOf(choice) {
    const everything = { thread: -1, label: "", from: -Infinity, to: Infinity };
    if (!this.wholes.has(choice)) this.wholes.set(choice, new Weights(this.treeOf(choice), everything));
    return this.wholes.get(choice);
  }

  /**
   * The percentage in the hidden functions that match a search, or "" if they have no samples.
   * @param {Object} choice the shown one
   * @param {Weights} shown
   * @param {string} text
   */
  hiddenShare(choice, shown, text) {
    const fullest = this.fullest(choice);
    if (fullest === choice) return "";
    const weights = this.alike(shown, fullest);
    const total = weights.totalOf(new Set([...weights.tree.matching(text)].filter((owner) =>
      !shown.tree.functionById.has(weights.tree.functions[owner].name))));
    return total > 0 ? weights.percent(total) : "";
  }

  /**
   * Where a function has samples: in the shown tree, in the other version, or among what is hidden.
   * @param {Object} choice the shown one
   * @param {Weights} shown
   * @param {string} [id]
   * @returns {?{choice: Object, weights: Weights, note: string}}
   */
  holder(choice, shown, id) {
    if (!id) return null;
    if (shown.sumOfId(id).total > 0) return { choice, weights: shown, note: "" };
    const other = this.all.find(({ side }) => side !== choice.side) ?? this.fullest(choice);
    if (other === choice) return null;
    const [weights, note] = other.side ? [this.wholeOf(other), `, in the ${other.side} version only`] :
      [this.alike(shown, other), ", hidden with the libraries"];
    return weights.sumOfId(id).total > 0 ? { choice: other, weights, note } : null;
  }
}
