/* global Axis, SAMPLE, element, isCollection */
/* exported Timeline */
"use strict";

/** The threads beyond the busiest few share a lane. */
const MOST_LANES = 6;

/** Activity by thread, collections and stack sizes over time. Dragging across it chooses a window. */
class Timeline {
  /**
   * @param {HTMLElement} area
   * @param {{slice: number, runs: number, stacks: [string, [number, number][]][]}} data
   *   as timeline.pl gives it
   * @param {{window: function(number, number), thread: function(string)}} listener
   *   a window is given in slices
   */
  constructor(area, data, listener) {
    Object.assign(this, { area, data, listener });
    this.tracks = element("div", { id: "tracks" });
    this.shade = element("div", { id: "shade" });
    this.axis = new Axis(this.tracks);
    // Runs are laid over each other, so a thread that is busy in all of them fills its lane.
    this.full = data.slice * data.runs;
    this.tracks.addEventListener("pointerdown", (event) => this.drag(event));
  }

  /**
   * @param {Tree} tree
   * @param {number} thread the chosen one, or -1
   * @param {string} label the chosen one, or ""
   */
  show(tree, thread, label) {
    this.findSpan(tree);
    const { threads, collections } = this.activity(tree, label, thread);
    const lanes = [
      ...this.threadLanes(tree, threads, thread),
      this.lane("collections", "the share of each moment", { collection: collections }, this.full),
      this.stacksLane(tree, threads, thread, label),
    ].filter(Boolean);
    this.tracks.replaceChildren(...lanes.map((lane) => lane.track), this.shade, ...this.axis.parts);
    this.axis.show(...[this.first, this.first + this.count].map((slice) => this.seconds(slice)));
    const names = element("div", { id: "names" }, ...lanes.map((lane) => lane.name));
    this.area.replaceChildren(names, this.tracks);
  }

  seconds(slice) {
    return (slice * this.data.slice) / 1e6;
  }

  /**
   * The whole slices that cover a window, and at least one. One that ends before it starts has a `fault`.
   * @param {string} [fromText] in seconds
   * @param {string} [toText]
   */
  windowOf(fromText, toText) {
    // Rounding keeps an edge from falling into the next slice by the last bit of a float.
    const [start, end] = [fromText, toText].map((text) =>
      Math.round(parseFloat(text) * 1e6) / this.data.slice);
    if (start > end) {
      const fault = `The window from ${parseFloat(fromText)} s to ${parseFloat(toText)} s ends before it ` +
        "starts, so the whole run is shown.";
      return { from: -Infinity, to: Infinity, fault };
    }
    const from = Number.isFinite(start) ? Math.floor(start) : -Infinity;
    return { from, to: Number.isFinite(end) ? Math.max(from + 1, Math.ceil(end), 1) : Infinity, fault: "" };
  }

  /** Shades the window between two slices, which may be infinite. */
  select(from, to) {
    const [left, right] = [from, to].map((slice) =>
      Math.min(1, Math.max(0, (slice - this.first) / this.count)));
    this.shade.hidden = !Number.isFinite(from) && !Number.isFinite(to);
    this.shade.style.cssText = `left:${100 * left}%;right:${100 * (1 - right)}%`;
  }

  findSpan({ samples }) {
    let [first, last] = [Infinity, -1];
    for (let at = SAMPLE.slice; at < samples.length; at += SAMPLE.size) {
      if (samples[at] < 0) continue;
      first = Math.min(first, samples[at]);
      last = Math.max(last, samples[at]);
    }
    this.first = Math.min(first, last + 1);
    this.count = last + 1 - this.first;
  }

  activity(tree, label, chosen) {
    const { samples } = tree;
    const series = () => new Float64Array(this.count);
    const hasLabel = tree.texts.labels.map((set) => label === "" || set.includes(label));
    const threads = new Map();
    const collections = series();
    for (let at = 0; at < samples.length; at += SAMPLE.size) {
      const slice = samples[at + SAMPLE.slice] - this.first;
      if (slice < 0 || !hasLabel[samples[at + SAMPLE.labels]]) continue;
      const thread = samples[at + SAMPLE.thread];
      const weight = samples[at + SAMPLE.weight];
      if (!threads.has(thread)) threads.set(thread, { thread, busy: 0, code: series(), waiting: series() });
      const entry = threads.get(thread);
      const waits = samples[at + SAMPLE.waiting];
      entry[waits ? "waiting" : "code"][slice] += weight;
      if (!waits) entry.busy += weight;
      const { kind } = tree.functions[tree.owner[samples[at + SAMPLE.node]]];
      if (isCollection(kind) && (chosen < 0 || thread === chosen)) collections[slice] += weight;
    }
    return { threads: [...threads.values()].sort((one, other) => other.busy - one.busy), collections };
  }

  threadLanes(tree, threads, chosen) {
    const hasOwn = ({ thread }, rank) =>
      threads.length <= MOST_LANES || rank < MOST_LANES - 1 || thread === chosen;
    const lanes = threads.filter(hasOwn).map(({ thread, code, waiting }) => {
      const name = tree.texts.threads[thread];
      const onclick = () => this.listener.thread(thread === chosen ? "" : name);
      const lane = this.lane(element("button", { onclick }, name), name, { code, waiting }, this.full);
      lane.track.classList.toggle("faded", chosen >= 0 && thread !== chosen);
      return lane;
    });
    const others = threads.filter((entry, rank) => !hasOwn(entry, rank));
    if (others.length === 0) return lanes;
    const sum = (key) => others[0][key].map((_, slice) =>
      others.reduce((weight, entry) => weight + entry[key][slice], 0));
    const [code, waiting] = [sum("code"), sum("waiting")];
    const tallest = Math.max(this.full, ...code.map((weight, slice) => weight + waiting[slice]));
    return [...lanes, this.lane(`${others.length} more`, "the other threads", { code, waiting }, tallest)];
  }

  // The log notes a size now and then, so a size stands until the thread's next. It is a label's
  // only while the thread has that label.
  stacksLane(tree, threads, chosen, label) {
    const sizes = new Float64Array(this.count);
    const pointsOf = new Map(this.data.stacks);
    for (const { thread, code, waiting } of threads.filter(({ thread }) => chosen < 0 || thread === chosen)) {
      pointsOf.get(tree.texts.threads[thread])?.forEach(([start, bytes], index, points) => {
        const end = Math.min(this.count, (points[index + 1]?.[0] ?? start + 1) - this.first);
        for (let slice = Math.max(0, start - this.first); slice < end; slice++) {
          if (label === "" || code[slice] + waiting[slice] > 0) sizes[slice] = Math.max(sizes[slice], bytes);
        }
      });
    }
    const peak = Math.max(0, ...sizes);
    const text = peak < 1e6 ? `${Math.round(peak / 1e3)} kB` : `${(peak / 1e6).toFixed(1)} MB`;
    return peak > 0 && this.lane(`stacks, to ${text}`, "the largest stacks of a thread", { sizes }, peak);
  }

  /** Stacks the series, each in the colour that its key names. `full` is the lane's height. */
  lane(name, title, series, full) {
    const heights = new Float64Array(this.count);
    const layers = Object.entries(series).map(([className, values]) => {
      const corners = [...values].map((value, slice) => {
        heights[slice] += value / full;
        const y = `${(100 * Math.max(0, 1 - heights[slice])).toFixed(1)}%`;
        return `${(100 * slice) / this.count}% ${y},${(100 * (slice + 1)) / this.count}% ${y}`;
      });
      const layer = element("div", { className });
      layer.style.clipPath = `polygon(0 100%,${[...corners, "100% 100%"]})`;
      return layer;
    });
    return {
      name: element("div", { title }, name),
      track: element("div", { className: "track" }, ...layers.reverse()),
    };
  }

  // A click without a move goes back to the whole run.
  drag(start) {
    if (start.button !== 0) return;
    const { tracks } = this;
    const { left, width } = tracks.getBoundingClientRect();
    const sliceAt = ({ clientX }) =>
      this.first + Math.min(this.count - 1, Math.max(0, Math.floor(((clientX - left) / width) * this.count)));
    const windowTo = (end) => (Math.abs(end.clientX - start.clientX) < 3 ? [-Infinity, Infinity] :
      [Math.min(sliceAt(start), sliceAt(end)), Math.max(sliceAt(start), sliceAt(end)) + 1]);
    const before = { hidden: this.shade.hidden, style: this.shade.style.cssText };
    tracks.setPointerCapture(start.pointerId);
    tracks.onpointermove = (event) => this.select(...windowTo(event));
    tracks.onpointerup = (event) => this.listener.window(...windowTo(event));
    tracks.onpointercancel = () => Object.assign(this.shade, before);
    tracks.onlostpointercapture = () => { tracks.onpointermove = tracks.onpointerup = null; };
  }
}
