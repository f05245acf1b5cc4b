/* global FlameGraph, FlatTable, Profile, Weights, element, showSource */
"use strict";

(function connectParts() {
  const part = (id) => document.getElementById(id);
  const data = JSON.parse(part("data").textContent);
  const profile = new Profile(data);
  const table = new FlatTable(part("flat").querySelector("table"), profile.measure.symbol, choose);
  const describe = (text) => part("detail").replaceChildren(text);
  const flame = new FlameGraph(part("flame"), { choose, describe });
  let selection;

  function choose(owner) {
    table.mark(owner);
    showSource(part("source"), selection, owner);
  }

  function search() {
    const wanted = part("search").value.toLowerCase();
    const matches = new Set([...profile.functions.keys()].filter((owner) =>
      wanted !== "" && profile.functions[owner].name.toLowerCase().includes(wanted)));
    flame.highlight(matches);
    table.narrow(wanted === "" ? null : matches);
    const under = selection.sumsBy((node) => (matches.has(profile.owner[node]) ? 0 : -1)).get(0);
    part("matches").value =
      wanted === "" ? "" : `${selection.percent(under ? under.total : 0)}% matched`;
  }

  function showThread() {
    selection = new Weights(profile, Number(part("thread").value));
    flame.show(selection, part("invert").checked);
    table.show(selection);
    search();
    if (table.rows.length > 0) choose(table.rows[0].owner);
    describe("Click a frame to zoom in and see its lines. Arrow keys move, Enter zooms, " +
      "Escape zooms out.");
  }

  function pressKey(event) {
    if (event.target === part("search")) return;
    if (event.key === "Escape") flame.reset();
    if (event.key === "/") {
      event.preventDefault();
      part("search").focus();
    }
  }

  const { title, heading, threads } = data.texts;
  document.title = part("title").textContent = title ? `tickprof: ${title}` : "tickprof";
  part("heading").textContent = heading;
  threads.forEach((name, value) => part("thread").append(element("option", { value }, name)));
  part("thread").addEventListener("change", showThread);
  part("invert").addEventListener("change", () => flame.show(selection, part("invert").checked));
  part("search").addEventListener("input", search);
  part("reset").addEventListener("click", () => flame.reset());
  document.addEventListener("keydown", pressKey);
  showThread();
})();
