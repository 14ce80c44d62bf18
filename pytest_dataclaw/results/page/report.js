// Everything from a record reaches the page as a text node, never as markup.
"use strict";

const { entrants, tasks, trials } = JSON.parse(document.getElementById("data").textContent);
const $ = (selector) => document.querySelector(selector);
const PAGE = 50;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const cellOf = (trial) => `${trial.entrant} ${trial.task}`;
const lowestFirst = (a, b) => (a.score ?? -1) - (b.score ?? -1);
const cells = groupBy(trials, cellOf);

function coloured(node, result) {
  node.dataset.result = result;
  return node;
}

// Filters

const filters = [
  ["Agent/Model", (trial) => entrants[trial.entrant]],
  ...["Category", "Engine", "Domain", "Language", "Difficulty"].map((name) => [
    name,
    (trial) => tasks[trial.task][name.toLowerCase()],
  ]),
  ["Result", (trial) => trial.result],
].flatMap(([name, value]) => {
  const values = [...new Set(trials.map(value))].sort();
  if (values.length < 2) return [];
  const options = [new Option("all", ""), ...values.map((text) => new Option(text, text))];
  const select = element("select", { name, onchange: refresh }, options);
  $("#count").before(element("label", {}, name, select));
  return [(trial) => !select.value || value(trial) === select.value];
});

function refresh() {
  const words = $("#search").value.toLowerCase().split(/\s+/);
  const shown = trials.filter((trial) => {
    const text = [trial.task, entrants[trial.entrant], trial.why, trial.flags].join(" ").toLowerCase();
    return filters.every((keeps) => keeps(trial)) && words.every((word) => text.includes(word));
  });
  $("#count").textContent = `${shown.length} of ${trials.length} trials`;
  drawHeatMap(shown);
  $("#trials tbody").replaceChildren();
  listTrials(shown.sort(lowestFirst));
}

// The heat map. Filters choose its cells, but a cell always averages all of its repeats.

function drawHeatMap(shown) {
  const visible = groupBy(shown, cellOf);
  const columns = [...new Set(shown.map((trial) => trial.entrant))].sort((a, b) => a - b);
  const row = (task) =>
    element(
      "tr",
      {},
      element("th", { className: "name", scope: "row", title: Object.values(tasks[task]).join(", ") }, task),
      columns.map((entrant) => element("td", {}, heatCell(visible.get(cellOf({ entrant, task }))))),
    );
  const heading = (entrant) => element("th", {}, entrants[entrant].split(/(?<=\/)/).flatMap((part) => [part, element("wbr")]));
  $("#heat").replaceChildren(
    element("thead", {}, element("tr", {}, element("th"), columns.map(heading))),
    element("tbody", {}, [...new Set(shown.map((trial) => trial.task))].sort().map(row)),
  );
}

function heatCell(shown) {
  if (!shown) return null;
  const all = cells.get(cellOf(shown[0]));
  const judged = all.filter((trial) => trial.score !== null);
  const solved = judged.filter((trial) => trial.result === "solved").length;
  const title = `${shown[0].task}, ${entrants[shown[0].entrant]}: solved ${solved} of ${judged.length} judged`;
  const button = element("button", { title, onclick: () => openTrial([...shown].sort(lowestFirst)[0]) }, "?");
  if (judged.length) {
    const mean = judged.reduce((sum, trial) => sum + trial.score, 0) / judged.length;
    button.className = "swatch";
    button.style.setProperty("--score", mean);
    button.textContent = mean.toFixed(2) + (judged.length < all.length ? " ?" : solved === all.length ? " ✓" : "");
  }
  return button;
}

// The list of trials

function listTrials(rest) {
  const row = (trial) =>
    element(
      "tr",
      { onclick: () => openTrial(trial) },
      element("td", { className: "name" }, element("button", {}, trial.task)),
      element("td", { className: "name" }, entrants[trial.entrant]),
      element("td", {}, String(trial.repeat)),
      element("td", {}, trial.score?.toFixed(3) ?? "-"),
      coloured(element("td", { className: "name" }, resultOf(trial)), trial.result),
      element("td", { className: "name why" }, trial.why),
    );
  $("#trials tbody").append(...rest.slice(0, PAGE).map(row));
  $("#more").hidden = rest.length <= PAGE;
  $("#more").onclick = () => listTrials(rest.slice(PAGE));
}

const resultOf = (trial) => [trial.result, ...(trial.flags ?? [])].join(", ");

// One trial

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function openTrial(trial) {
  const repeats = [...cells.get(cellOf(trial))].sort((a, b) => a.repeat - b.repeat);
  const tab = (other) =>
    element(
      "button",
      { onclick: () => openTrial(other), ariaPressed: String(other === trial) },
      `Repeat ${other.repeat}: `,
      coloured(element("span", {}, resultOf(other)), other.result),
    );
  const body = trial.detail
    ? describe(trial, await unpack(trial.detail))
    : [element("p", {}, "This trial was planned, but left no record. Run the same command with --dce-resume.")];
  $("#trial-title").textContent = `${trial.task} · ${entrants[trial.entrant]}`;
  $("#trial-body").replaceChildren(element("div", { className: "repeats" }, repeats.map(tab)), ...body.filter(Boolean));
  if (!$("#trial").open) $("#trial").showModal();
  $("#trial").scrollTop = 0;
}

function describe(trial, { facts, reason, folder, evidence }) {
  const pre = (text, className = "") => text && element("pre", { className }, text);
  const part = (title, open, ...children) => element("details", { open }, element("summary", {}, title), ...children);
  const pair = ([name, value]) => element("span", {}, `${name} `, element("b", {}, value));
  const step = ({ title, text, output, failed }) =>
    element(
      "li",
      {},
      element("b", { className: failed ? "failed" : "" }, title + (failed && output ? " (failed)" : "")),
      pre(text, "prose"),
      pre(output, "output"),
    );
  const log = (title, open, steps) =>
    steps.length && part(`${title} (${steps.length})`, open, element("ol", { className: "steps" }, steps.map(step)));

  const lines = Object.entries(facts)
    .filter(([, items]) => Object.keys(items).length)
    .flatMap(([name, items]) => [element("dt", {}, name), element("dd", {}, Object.entries(items).map(pair))]);
  const top = [
    element("dl", {}, lines, element("dt", {}, "Folder"), element("dd", {}, folder)),
    reason && (trial.score === null ? part("Why it was not judged", true, pre(reason, "prose")) : part("What differs", true, pre(reason))),
  ];
  if (!evidence) {
    const hint = "The trial's files were not found. Give dce report the output folder to see its prompt, steps and solution.";
    return [...top, element("p", { className: "hint" }, hint)];
  }
  return [
    ...top,
    evidence.prompt && part("Prompt", false, pre(evidence.prompt, "prose")),
    ...Object.entries(evidence.solution).map(([name, text]) => part(`Solution: ${name}`, true, pre(text))),
    log("Steps", true, evidence.steps),
    log("Tool calls, as the harness logged them", !evidence.steps.length, evidence.calls),
  ];
}

$("#search").oninput = refresh;
$("#trial").onclick = (event) => {
  const onBackdrop = event.target === $("#trial");
  if (onBackdrop) $("#trial").close();
};
refresh();
