// The heat map and the list of trials.

const PAGE = 50;

const severalSeeds = distinct(trials.flatMap((trial) => trial.seed ?? [])).length > 1;
const repeatText = ({ repeat, seed }) => (severalSeeds && seed ? `${repeat}, seed ${seed}` : String(repeat));
const resultText = ({ result, flags, warnings }) =>
  [result, flags, warnings && "warning"].flat().filter(Boolean).join(", ");
const resultClass = (trial) => trial.result.replace(" ", "-");
const lowestFirst = (some) => [...some].sort((a, b) => (a.score ?? -1) - (b.score ?? -1) || isSolved(a) - isSolved(b));
const openTrial = (trial) => go({ trial: trial.id, beside: "" });

function drawHeatMap(standings, shown) {
  const tasks = byTask(shown);
  const row = (task) => {
    const cells = groupBy(tasks.get(task), (trial) => trial.entrant);
    return element(
      "tr",
      {},
      element("th", { className: "name", scope: "row" }, wrapping(task)),
      standings.map(({ index }) => element("td", {}, cells.has(index) && heatCell(cells.get(index)))),
    );
  };
  const titles = standings.map(({ name }) => element("th", { scope: "col" }, wrapping(name)));
  fill(
    $("#heat"),
    element("thead", {}, element("tr", {}, element("th", { className: "name" }, "Task"), titles)),
    element("tbody", {}, [...tasks.keys()].sort().map(row)),
  );
  $("#heat button").tabIndex = 0;
}

function heatCell(cell) {
  const judged = cell.filter(isJudged);
  const solved = judged.filter(isSolved);
  const title = `${cell[0].task}, ${nameOf(cell[0])}: solved ${solved.length} of ${judged.length} judged`;
  const button = element("button", { title, tabIndex: -1, onclick: () => openTrial(lowestFirst(cell)[0]) }, "?");
  if (!judged.length) return button;

  const score = meanScore(judged);
  let mark = score < 1 - NOISE ? "" : " ✗";
  if (judged.length < cell.length) mark = " ?";
  else if (solved.length === cell.length) mark = " ✓";
  return fill(Object.assign(button, { className: "swatch", style: `--score: ${score}` }), scoreText(score, 2) + mark);
}

function drawTrials(shown) {
  const withProgress = shown.some((trial) => trial.progress !== undefined);
  const left = (title) => element("th", { className: "text" }, title);
  const right = (title) => element("th", {}, title);
  const figures = [right("Repeat"), right("Score"), withProgress && right("Progress")];
  fill($("#trials thead"), element("tr", {}, left("Task"), left("Agent/Model"), figures, left("Result"), left("Why")));

  const row = (trial) =>
    element(
      "tr",
      { onclick: () => openTrial(trial) },
      element("td", { className: "text" }, element("button", { tabIndex: -1 }, wrapping(trial.task))),
      element("td", { className: "text" }, wrapping(nameOf(trial))),
      element("td", { className: "repeat" }, repeatText(trial)),
      element("td", { className: "score" }, scoreText(trial.score)),
      withProgress && element("td", { className: "progress" }, scoreText(trial.progress)),
      element("td", { className: `text ${resultClass(trial)}` }, resultText(trial)),
      element("td", { className: "why" }, (trial.mistake ?? trial.reason ?? "").trim().split("\n")[0].slice(0, 300)),
    );
  const rest = lowestFirst(shown);
  const addPage = () => {
    const rows = rest.splice(0, PAGE).map(row);
    $("#trials tbody").append(...rows);
    $("#more").hidden = !rest.length;
    return rows[0].querySelector("button");
  };
  fill($("#trials tbody"));
  addPage().tabIndex = 0;
  $("#more").onclick = () => addPage().focus();
}
