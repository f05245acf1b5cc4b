/* exported SAMPLE, Tree, isCollection, isMatch */
"use strict";

/** Where each field of a group of samples is, and how many there are. */
const SAMPLE = { node: 0, thread: 1, labels: 2, slice: 3, waiting: 4, ticks: 5, weight: 6, size: 7 };

/** @param {string} kind that of a row */
function isCollection(kind) {
  return ["gc", "shift", "clause_gc", "atom_gc"].includes(kind);
}

/**
 * @param {{name: string, place: string}} named
 * @param {string} text part of a name or of a place, in any case
 */
function isMatch({ name, place }, text) {
  return [name, place].some((own) => own.toLowerCase().includes(text.toLowerCase()));
}

/**
 * A call tree, as tree.pl writes it. Indices count from 0, and -1 is "none".
 *
 * - texts.summary, texts.heading, texts.remarks: paragraphs, as in the terminal's report
 * - texts.measure: [name, symbol, scale, decimals], as in profile/measure.pl
 * - texts.idle: the weight of a server's idle threads, which the summary has and the samples lack
 * - texts.threads: their names
 * - texts.labels: for each set of labels, "key=value" for every key
 * - texts.files: [path, short name, why its text is not to be had]
 * - texts.functions: [name, kind, class, file, line] for each predicate or marker
 * - texts.clauses: [file, first line, lines of text]
 * - texts.locations: [function, clause, line or 0, placed]
 * - texts.sizes: [path, line, size] for the lines that have one in the source view
 * - nodes: two numbers for each node, in preorder: parent, location
 * - samples: the numbers of SAMPLE for each group
 */
class Tree {
  /** @param {{texts: Object, nodes: number[], samples: number[]}} data */
  constructor({ texts, nodes, samples }) {
    this.texts = texts;
    this.samples = samples;
    const [name, symbol, scale, decimals] = texts.measure;
    this.measure = { name, symbol, scale, decimals };
    this.files = texts.files.map(([path, name, fault]) => ({ path, name, fault }));
    this.clauses = texts.clauses.map(([file, first, lines]) => ({ file, first, lines }));
    this.locations = texts.locations.map(([owner, clause, line, placed]) =>
      ({ owner, clause, line, placed }));
    this.labels = [...new Set(texts.labels.flat())].sort();

    // An id is the name, unless two functions have that.
    this.functionById = new Map();
    this.functions = texts.functions.map(([name, kind, codeClass, file, line], owner) => {
      const id = this.functionById.has(name) ? `${name} #${owner}` : name;
      this.functionById.set(id, owner);
      return { id, name, kind, codeClass, file, line, place: this.placeText(file, line) };
    });

    this.size = nodes.length / 2;
    const numbers = () => new Int32Array(this.size);
    Object.assign(this, { parent: numbers(), location: numbers(), owner: numbers(), depth: 0 });
    const depths = numbers();
    for (let node = 0; node < this.size; node++) {
      const parent = (this.parent[node] = nodes[2 * node]);
      this.location[node] = nodes[2 * node + 1];
      this.owner[node] = this.locations[this.location[node]].owner;
      depths[node] = parent < 0 ? 1 : depths[parent] + 1;
      this.depth = Math.max(this.depth, depths[node]);
    }
    this.span = this.withDescendants(numbers().fill(1));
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

  /**
   * The nodes of some functions, in preorder.
   * @param {Iterable<number>} owners
   */
  nodesOf(owners) {
    const isWanted = new Uint8Array(this.functions.length);
    for (const owner of owners) isWanted[owner] = 1;
    const found = [];
    for (let node = 0; node < this.size; node++) if (isWanted[this.owner[node]]) found.push(node);
    return found;
  }

  /** @param {string} text as for isMatch() */
  matching(text) {
    return new Set([...this.functions.keys()].filter((owner) => isMatch(this.functions[owner], text)));
  }

  /**
   * The typical size of what a line works on, if it is known.
   * @param {number} file
   * @param {number} line
   */
  sizeAt(file, line) {
    return this.texts.sizes.find(([path, own]) => own === line && path === this.files[file].path)?.[2];
  }

  /**
   * The function with a sampled clause that holds a line, or -1.
   * @param {{file: string, line: number}} place
   */
  functionAt({ file, line }) {
    const holding = this.locations.filter(({ clause }) => {
      const found = this.clauses[clause];
      return found && this.files[found.file].path === file &&
        line >= found.first && line < found.first + Math.max(1, found.lines.length);
    });
    return (holding.find((location) => location.line === line) ?? holding[0])?.owner ?? -1;
  }

  /** @param {number} weight */
  amountText(weight) {
    return (weight / this.measure.scale).toFixed(this.measure.decimals);
  }

  /**
   * @param {number} file
   * @param {number} line 0 if it is not known
   */
  placeText(file, line) {
    return file < 0 ? "" : this.files[file].name + (line > 0 ? `:${line}` : "");
  }
}
