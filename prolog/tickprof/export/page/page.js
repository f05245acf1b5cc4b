/* global Boxes, Choices, Comparison, Controls, FlameGraph, FlatTable, Timeline, Weights, byId, changeRows,
   element, ignoreSecondClicks, isMatch, profileRows, readView, remembered, showChosen, showFindings,
   showHeading, showListing, writeView */
"use strict";

/**
 * Every action writes a view into the address, and show() draws whatever view is there.
 *
 * The page's data have its `title`, its `findings` and `listings`, its `timeline` or null, the choice
 * of each of its `trees` and, in a comparison, `diff`.
 */
(function connectParts() {
  const data = JSON.parse(byId("data").textContent);
  const NONE = new Set();
  const choices = new Choices(data.trees);
  const comparison = data.diff &&
    new Comparison(data.diff, (side) => choices.wholeOf(choices.find({ side })));
  const places = [...data.findings, ...data.listings.flatMap(({ rows }) => rows)];
  let shown;
  // Each key that is typed into the search starts again from the graph that the reader had chosen.
  let beforeSearch = null;

  const controls = new Controls(data, { change, search, side: (side) => change(onSide(side)) });
  const flame = new FlameGraph(byId("graph"), { zoom, point: describe, resize: () => show(false) });
  const table = new FlatTable(byId("flat"), { choose, sort: (sort) => change({ sort }) });
  const timeline = data.timeline && new Timeline(byId("lanes"), data.timeline, {
    thread: (thread) => change({ thread, reveal: "" }),
    window: (from, to) => change({ from: secondsText(from), to: secondsText(to), reveal: "" }),
  });

  // Only a change of the zoom scrolls the graph.
  function change(fields, replace = false) {
    writeView({ ...readView(), ...fields }, replace);
    beforeSearch = null;
    show("zoom" in fields);
  }

  // The same code may have another name in the other version.
  function onSide(side) {
    const { chosen, callers, zoom } = readView();
    const named = (id) => id && comparison.counterpart(id, side);
    return { side, chosen: named(chosen), callers: named(callers), zoom: zoom.map(named) };
  }

  function zoomPath(box) {
    return shown.boxes.path(box).slice(1).map(({ owner }) => shown.tree.functions[owner].id);
  }

  function zoom(box) {
    const path = zoomPath(box);
    const others = path.length > 0 ? { chosen: path.at(-1), place: "" } : { callers: "" };
    change({ zoom: path, reveal: "", ...others });
  }

  // The fields of a view whose graph shows where the time of some functions is. Where no zoom does,
  // their callers do.
  function graphFor(owners, callers, start) {
    const boxes = boxesOf(shown.weights, shown.inverted);
    const zoomed = boxes.zoomFor(owners, start.boxes === boxes ? start.zoomed : boxes.root, flame.readable);
    return zoomed ? { callers: "", zoom: zoomPath(zoomed) } : { callers, zoom: [] };
  }

  function choose(id, place = "") {
    const { choice, weights } = shown;
    const holder = comparison && weights.sumOfId(id).total === 0 && choices.holder(choice, weights, id);
    if (holder) change(onSide(holder.choice.side));
    const graph = graphFor(new Set([shown.tree.functionById.get(id)]), id, shown);
    change({ chosen: id, place, reveal: "chosen", ...graph }, Boolean(holder));
    const isBelow = byId("chosen").offsetTop > byId("tables").offsetTop;
    if (isBelow || place) byId("chosen").scrollIntoView({ block: "nearest" });
  }

  function choosePlace(place) {
    const { tree } = shown;
    choose(tree.functions[tree.functionAt(place)]?.id, `${places.indexOf(place) + 1}`);
  }

  function search(text, isTyping = beforeSearch !== null) {
    const start = beforeSearch ?? { ...shown, callers: shown.callers === "search" ? "" : shown.callers };
    const matches = matchesOf(shown.tree, text.trim());
    const graph = matches ? graphFor(matches, "search", start) :
      { callers: start.callers, zoom: zoomPath(start.zoomed) };
    change({ search: text, reveal: "search", chosen: "", place: "", list: "", ...graph }, isTyping);
    beforeSearch = start;
  }

  function unhide() {
    change({ hide: choices.fullest(shown.choice).hide, callers: "", zoom: [] });
    search(readView().search, true);
  }

  function pressKey(event) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.matches("select, [type=number]")) return;
    if (target.matches("[type=search]") && key !== "ArrowDown") return;
    if (key === "Escape") zoom(shown.boxes.root);
    else if (key === "/") controls.fields.search.focus();
    else if (key.startsWith("Arrow") && !target.closest("#tables, #chosen")) flame.move(key);
    else return;
    event.preventDefault();
  }

  function describe(pointed) {
    const { weights, tree, rows, boxes, zoomed } = shown;
    const { owner, total, waiting } = pointed ?? zoomed;
    const name = boxes.name({ owner });
    const { place } = tree.functions[owner] ?? {};
    byId("detail").textContent = `${name}${place ? ` at ${place}` : ""}: ${weights.percent(total)}%, ` +
      `${weights.amount(total)}${waiting > 0 ? `, of which ${weights.amount(waiting)} waiting` : ""}. ` +
      (owner < 0 ? "Click a frame to zoom in and see its lines. Arrow keys move, Enter zooms, " +
        "Escape zooms out." : rows.remarkOn(owner));
  }

  function secondsText(slice) {
    return Number.isFinite(slice) ? `${timeline.seconds(slice)}` : "";
  }

  const weightsOf = remembered((tree, thread, label, from, to) =>
    new Weights(tree, { thread, label, from, to }));
  const boxesOf = remembered((weights, inverted) => new Boxes(weights, inverted, null));
  const callersOf = remembered((weights, callees) =>
    new Boxes(weights, true, typeof callees === "number" ? new Set([callees]) : callees));
  const rowsOf = remembered((weights, side) =>
    (comparison ? changeRows(weights, side, comparison) : profileRows(weights)));
  const matchesOf = remembered((tree, text) => (text === "" ? null : tree.matching(text)));
  const drawLanes = remembered((tree, thread, label) => timeline.show(tree, thread, label));
  const drawGraph = remembered((boxes, zoomed, rows) => flame.show(boxes, zoomed, rows.colourOf));
  const drawTable = remembered((rows, text, sort) => table.show(rows, text, sort));
  const drawListing = remembered((listing) =>
    showListing(data.listings, listing, { list: (list) => change({ list }), place: choosePlace }));
  const drawChosen = remembered((weights, choice, id, place) =>
    showChosen(choices.holder(choice, weights, id) ?? { weights, note: "" }, id, place, choose));

  const drawSelection = remembered((weights, rows, isTimed, fault) => {
    const { tree, selection: { thread, label, from, to } } = weights;
    const ends = [["from", from], ["to", to]].filter(([, slice]) => Number.isFinite(slice));
    showHeading(weights, data.diff ?? tree.texts,
      ends.map(([word, slice]) => `${word} ${secondsText(slice)} s`).join(" "), fault);
    byId("legend").replaceChildren(...Object.entries(rows.legend).map(([className, text]) =>
      element("span", { className }, text)));
    if (isTimed) drawLanes(tree, thread, label);
    byId("timeline").hidden = !isTimed || timeline.count === 0;
    if (!isTimed) return;
    timeline.select(from, to);
    if (fault) return;
    controls.showWindow(secondsText(Number.isFinite(from) ? from : timeline.first),
      secondsText(Number.isFinite(to) ? to : timeline.first + timeline.count));
  });

  const drawMatches = remembered((weights, choice, text) => {
    const matches = matchesOf(weights.tree, text);
    const hidden = matches && choices.hiddenShare(choice, weights, text);
    const { hide } = choices.fullest(choice);
    const parts = matches && [
      (matches.size > 0 || !hidden) && `${weights.percent(weights.totalOf(matches))}% matched`,
      hidden && `${hidden}% ${matches.size > 0 ? "" : "matched "}in library code, which is hidden.`,
      matches.size === 0 && !hidden && hide !== "none" && `this page hides ${hide}`,
    ];
    byId("matched").value = parts?.filter(Boolean).join("; ") ?? "";
    byId("unhide").hidden = !hidden;
  });

  // Until the reader chooses, the hottest code stands in. With libraries hidden, that is the user's.
  function firstChoice({ rows }, text, hide) {
    const listed = text === "" ? rows : rows.filter((row) => isMatch(row, text));
    const isWanted = ({ codeClass = "user" }) => (hide === "libraries" ? codeClass === "user" :
      codeClass !== "marker");
    return (listed.find(isWanted) ?? listed[0])?.id;
  }

  function explanation({ weights: { tree }, inverted, calls }) {
    const { name } = tree.measure;
    if (calls) return `By callers: the top row is total ${name} from all stacks. Reset zoom goes back.`;
    return inverted ? `Inverted: the top row is each predicate's self ${name}, with its callers below.` :
      `A frame's width is its total ${name}, and what it calls is below it.`;
  }

  function show(isRevealing) {
    const view = readView();
    const choice = choices.find(view);
    const tree = choices.treeOf(choice);
    const isTimed = Boolean(timeline) && choice.measure !== "allocation";
    const { from = -Infinity, to = Infinity, fault = "" } =
      isTimed ? timeline.windowOf(view.from, view.to) : {};
    const label = tree.labels.includes(view.label) ? view.label : "";
    const weights = weightsOf(tree, tree.texts.threads.indexOf(view.thread), label, from, to);
    const text = (view.search ?? "").trim();
    const matches = matchesOf(tree, text);
    const inverted = Boolean(view.inverted);
    const callees = (view.callers === "search" ? matches : tree.functionById.get(view.callers)) ?? null;
    const boxes = callees === null ? boxesOf(weights, inverted) : callersOf(weights, callees);
    const zoomed = boxes.follow(view.zoom.map((id) => tree.functionById.get(id)));
    const rows = rowsOf(weights, choice.side);
    const place = places[view.place - 1]?.place ? places[view.place - 1] : undefined;
    const id = view.chosen ?? (place ? "" : firstChoice(rows, text, choice.hide));
    const chosen = tree.functionById.get(id) ?? -1;
    shown = { choice, tree, weights, inverted, callers: view.callers, boxes, zoomed, rows };

    controls.show(choice, weights, view);
    drawSelection(weights, rows, isTimed, fault);
    byId("explanation").textContent = explanation(boxes);
    drawGraph(boxes, zoomed, rows, byId("flame").clientWidth);
    flame.mark(matches ?? NONE, chosen);
    if (isRevealing) flame.reveal({ search: matches, chosen: new Set([chosen]) }[view.reveal] ?? NONE);
    else flame.drawVisible();
    describe(null);
    drawMatches(weights, choice, text);
    drawListing(data.listings.find(({ name }) => name === view.list));
    drawTable(rows, text, view.sort ?? "");
    drawChosen(weights, choice, id, place);
    chooseRow(id, rows, text, view.list);
  }

  // Sorting leaves the table where it is, so it does not scroll to the chosen row.
  const chooseRow = remembered((id) => table.choose(id));

  document.title = byId("title").textContent = data.title ? `tickprof: ${data.title}` : "tickprof";
  showFindings(data.findings, choosePlace);
  ignoreSecondClicks();
  byId("reset").addEventListener("click", () => zoom(shown.boxes.root));
  byId("unhide").addEventListener("click", unhide);
  document.addEventListener("keydown", pressKey);
  addEventListener("popstate", () => {
    beforeSearch = null;
    show(true);
  });
  show(true);
})();
