/* global byId, element, remembered */
/* exported Controls */
"use strict";

/** The forms. They show what the page shows, and offer only what its data have. */
class Controls {
  /**
   * @param {Object} data the page's
   * @param {{change: function(Object), search: function(string), side: function(string)}} listener
   *   `change` takes fields of View
   */
  constructor(data, listener) {
    const fields = (this.fields = { ...named("controls"), ...named("window") });
    this.data = data;
    const on = (name, changes) => fields[name].addEventListener("change", () =>
      listener.change({ reveal: "", ...changes(fields[name]) }));
    const mostShown = data.trees.find(({ hide }) => hide !== "libraries")?.hide;
    for (const name of ["thread", "label", "from", "to"]) {
      on(name, ({ value }) => ({ [name]: value }));
    }
    const whole = { callers: "", zoom: [] };
    on("measure", ({ value }) => ({ measure: value, ...whole }));
    on("libraries", ({ checked }) => ({ hide: checked ? mostShown : "libraries", ...whole }));
    on("inverted", ({ checked }) => ({ inverted: checked && "1", ...whole }));
    fields.side.addEventListener("change", () => listener.side(fields.side.value));
    fields.search.addEventListener("input", () => listener.search(fields.search.value));
    byId("whole").addEventListener("click", () => listener.change({ from: "", to: "" }));
    for (const form of document.forms) form.addEventListener("submit", (event) => event.preventDefault());

    const distinct = (key) => [...new Set(data.trees.map((choice) => choice[key]))];
    offer(fields.side, distinct("side"));
    offer(fields.measure, distinct("measure"));
    fields.libraries.parentNode.hidden = distinct("hide").length < 2;
    // A comparison's rows are those of whole runs.
    this.offerParts = remembered(({ texts, labels }) => {
      offer(fields.thread, data.diff || texts.threads.length < 2 ? [] : ["", ...texts.threads]);
      offer(fields.label, data.diff ? [] : ["", ...labels]);
    });
  }

  /**
   * @param {Object} choice that of the shown tree
   * @param {Weights} weights
   * @param {View} view
   */
  show(choice, { tree, selection }, { inverted, search = "" }) {
    const { fields } = this;
    this.offerParts(tree);
    fields.side.value = choice.side;
    fields.measure.value = choice.measure;
    fields.thread.value = tree.texts.threads[selection.thread] ?? "";
    fields.label.value = selection.label;
    fields.libraries.checked = choice.hide !== "libraries";
    fields.inverted.checked = Boolean(inverted);
    if (fields.search.value !== search) fields.search.value = search;
  }

  /**
   * @param {number} from in seconds
   * @param {number} to
   */
  showWindow(from, to) {
    const step = this.data.timeline.slice / 1e6;
    Object.assign(this.fields.from, { min: 0, step, value: from });
    Object.assign(this.fields.to, { min: 0, step, value: to });
  }
}

function named(form) {
  return Object.fromEntries([...byId(form).elements].map((field) => [field.name, field]));
}

/** A choice of one is not shown. The value "" stands for all. */
function offer(select, values) {
  select.replaceChildren(...values.map((value) => element("option", { value }, value || "all")));
  select.parentNode.hidden = values.length < 2;
}
