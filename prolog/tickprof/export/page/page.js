/* global Boxes, Controls, FlameGraph, FlatTable, Timeline, Tree, Weights, byId, changeRows, element,
   profileRows, readView, remembered, scrollWithin, showCalls, showExcerpt, showFindings, showHeading,
   showSource, writeView */
"use strict";

/**
 * Every action writes a view into the address, and show() draws whatever view is there.
 *
 * The page's data have its `title`, its `findings`, its `timeline` or null, the choice of each of
 * its `trees` and, in a comparison, `diff`.
 */
(function connectParts() {
  const data = JSON.parse(byId("data").textContent);
  const NONE = new Set();
  const trees = [];
  let shown;
  // Each key that is typed into the search starts again from the zoom that the reader had chosen.
  let zoomBeforeSearch = null;

  const controls = new Controls(data, { change, search });
  const flame = new FlameGraph(byId("graph"), { zoom, point: describe });
  const table = new FlatTable(byId("flat"), { choose, sort: (sort) => change({ sort }) });
  const timeline = data.timeline && new Timeline(byId("lanes"), data.timeline, {
    thread: (thread) => change({ thread, reveal: "" }),
    window: (from, to) => change({ from: secondsText(from), to: secondsText(to), reveal: "" }),
  });

  function change(fields) {
    writeView({ ...readView(), ...fields }, false);
    zoomBeforeSearch = null;
    show();
  }

  function zoomPath(box) {
    return shown.boxes.path(box).slice(1).map(({ owner }) => shown.tree.functions[owner].id);
  }

  function zoom(box) {
    const path = zoomPath(box);
    change({ zoom: path, reveal: "", ...(path.length > 0 && { chosen: path.at(-1), finding: "" }) });
  }

  function choose(id, finding = "") {
    const owners = new Set([shown.tree.functionById.get(id)]);
    const zoomed = shown.boxes.zoomFor(owners, shown.zoomed, flame.readable);
    change({ chosen: id, finding, reveal: "chosen", zoom: zoomPath(zoomed) });
  }

  function chooseFinding(index) {
    const { tree } = shown;
    choose(tree.functions[tree.functionAt(data.findings[index])]?.id, `${index + 1}`);
    byId("chosen").scrollIntoView({ block: "nearest" });
  }

  function search(text) {
    const isTyping = zoomBeforeSearch !== null;
    zoomBeforeSearch ??= shown.zoomed;
    const matches = matchesOf(shown.tree, text.trim());
    const zoomed = matches && shown.boxes.zoomFor(matches, zoomBeforeSearch, flame.readable);
    const zoom = zoomPath(zoomed ?? zoomBeforeSearch);
    writeView({ ...readView(), search: text, reveal: "search", chosen: "", finding: "", zoom }, isTyping);
    show();
  }

  function pressKey(event) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.matches("select, [type=number]")) return;
    if (target.matches("[type=search]") && key !== "ArrowDown") return;
    if (key === "Escape") zoom(shown.boxes.root);
    else if (key === "/") controls.fields.search.focus();
    else if (key.startsWith("Arrow") && !target.closest("#flat, #chosen")) flame.move(key);
    else return;
    event.preventDefault();
  }

  function describe(pointed) {
    const { weights, tree, rows, zoomed } = shown;
    const { owner, total, waiting } = pointed ?? zoomed;
    const { name = "all", place } = tree.functions[owner] ?? {};
    byId("detail").textContent = `${name}${place ? ` at ${place}` : ""}: ${weights.percent(total)}%, ` +
      `${weights.amount(total)}${waiting > 0 ? `, of which ${weights.amount(waiting)} waiting` : ""}. ` +
      (owner < 0 ? "Click a frame to zoom in and see its lines. Arrow keys move, Enter zooms, " +
        "Escape zooms out." : rows.remarkOn(owner));
  }

  function secondsText(slice) {
    return Number.isFinite(slice) ? `${(slice * data.timeline.slice) / 1e6}` : "";
  }

  // The first tree that fits the view as far as any does.
  function chosenTree(view) {
    const [choice] = ["side", "measure", "hide"].reduce((choices, key) => {
      const fitting = choices.filter((each) => each[key] === view[key]);
      return fitting.length > 0 ? fitting : choices;
    }, data.trees);
    const index = data.trees.indexOf(choice);
    trees[index] ??= new Tree(JSON.parse(document.querySelectorAll("script.tree")[index].textContent));
    return { choice, tree: trees[index], isTimed: Boolean(timeline) && choice.measure !== "allocation" };
  }

  function chosenWeights(view, tree, isTimed) {
    const slice = (seconds, otherwise) => {
      const number = isTimed ? Math.round((parseFloat(seconds) * 1e6) / data.timeline.slice) : NaN;
      return Number.isFinite(number) ? number : otherwise;
    };
    const label = tree.labels.includes(view.label) ? view.label : "";
    return weightsOf(tree, tree.texts.threads.indexOf(view.thread), label,
      slice(view.from, -Infinity), slice(view.to, Infinity));
  }

  const weightsOf = remembered((tree, thread, label, from, to) =>
    new Weights(tree, { thread, label, from, to }));
  const boxesOf = remembered((weights, inverted) => new Boxes(weights, inverted));
  const rowsOf = remembered((weights) => (data.diff ? changeRows(weights, data.diff) : profileRows(weights)));
  const matchesOf = remembered((tree, text) => (text === "" ? null : tree.matching(text)));
  const drawLanes = remembered((tree, thread, label) => timeline.show(tree, thread, label));
  const drawGraph = remembered((boxes, zoomed, rows) => flame.show(boxes, zoomed, rows.colourOf));
  const drawTable = remembered((rows, matches, sort) => table.show(rows, matches, sort));

  const drawSelection = remembered((weights, rows, isTimed) => {
    const { tree, selection: { thread, label, from, to } } = weights;
    const ends = [["from", from], ["to", to]].filter(([, slice]) => Number.isFinite(slice));
    showHeading(weights, data.diff ?? tree.texts,
      ends.map(([word, slice]) => `${word} ${secondsText(slice)} s`).join(" "));
    byId("legend").replaceChildren(...Object.entries(rows.legend).map(([className, text]) =>
      element("span", { className }, text)));
    if (isTimed) drawLanes(tree, thread, label);
    byId("timeline").hidden = !isTimed || timeline.count === 0;
    if (!isTimed) return;
    timeline.select(from, to);
    controls.showWindow(secondsText(Number.isFinite(from) ? from : timeline.first),
      secondsText(Number.isFinite(to) ? to : timeline.first + timeline.count));
  });

  const drawMatches = remembered((weights, matches) => {
    byId("matched").value = matches ? `${weights.percent(weights.totalOf(matches))}% matched` : "";
  });

  const drawChosen = remembered((weights, id, finding) => {
    const { tree } = weights;
    const owner = tree.functionById.get(id);
    const sums = weights.sumOf(tree.nodesOf([owner]));
    const pane = byId("chosen");
    const title = pane.querySelector("h2");
    for (const part of pane.children) Object.assign(part, { textContent: "", scrollTop: 0 });
    if (sums.total > 0) {
      title.append(tree.functions[owner].name, element("span", { className: "faint" },
        ` ${weights.percent(sums.self)}% self, ${weights.percent(sums.total)}% total`));
      showCalls(byId("calls"), weights, owner, choose);
      const line = showSource(byId("source"), weights, owner, finding);
      if (line) scrollWithin(byId("source"), line);
    } else if (finding) {
      title.append(finding.place);
      showExcerpt(byId("source"), finding);
    } else {
      title.append(id ? `${id} has no samples here.` : "There is nothing to show here.");
    }
  });

  // Until the reader chooses, the hottest code stands in. With libraries hidden, that is the user's.
  function firstChoice({ rows }, matches, hide) {
    const listed = rows.filter(({ owner }) => !matches || matches.has(owner));
    const isWanted = (row) => (hide === "libraries" ? row.codeClass === "user" : row.codeClass !== "marker");
    return (listed.find(isWanted) ?? listed[0])?.id;
  }

  function show() {
    const view = readView();
    const { choice, tree, isTimed } = chosenTree(view);
    const weights = chosenWeights(view, tree, isTimed);
    const boxes = boxesOf(weights, Boolean(view.inverted));
    const zoomed = boxes.follow(view.zoom.map((id) => tree.functionById.get(id)));
    const rows = rowsOf(weights);
    const matches = matchesOf(tree, (view.search ?? "").trim());
    const finding = data.findings[view.finding - 1];
    const id = view.chosen ?? (finding ? "" : firstChoice(rows, matches, choice.hide));
    const chosen = tree.functionById.get(id) ?? -1;
    shown = { tree, weights, boxes, zoomed, rows };

    controls.show(choice, boxes, view.search ?? "");
    drawSelection(weights, rows, isTimed);
    byId("explanation").textContent = boxes.inverted ?
      `Inverted: the top row is each predicate's self ${tree.measure.name}, and its callers are below it.` :
      `A frame's width is its total ${tree.measure.name}, and what it calls is below it.`;
    drawGraph(boxes, zoomed, rows, byId("graph").offsetWidth);
    flame.mark(matches ?? NONE, chosen);
    flame.reveal({ search: matches, chosen: new Set([chosen]) }[view.reveal] ?? NONE);
    describe(null);
    drawMatches(weights, matches);
    drawTable(rows, matches, view.sort ?? "");
    drawChosen(weights, id, finding);
    chooseRow(id, rows, matches);
  }

  // Sorting shows the top of the table, so it does not scroll to the chosen row.
  const chooseRow = remembered((id) => table.choose(id));

  document.title = byId("title").textContent = data.title ? `tickprof: ${data.title}` : "tickprof";
  showFindings(data.findings, chooseFinding);
  byId("reset").addEventListener("click", () => zoom(shown.boxes.root));
  document.addEventListener("keydown", pressKey);
  addEventListener("popstate", () => {
    zoomBeforeSearch = null;
    show();
  });
  addEventListener("resize", show);
  show();
})();
