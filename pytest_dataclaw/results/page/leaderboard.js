// The summary tables and their notes, in the words of results/leaderboard.py. A browser test compares the two.

const column = (title, help, text, className = "") => ({ title, help, text, className });
const share = (part, whole) => `${part.length}/${whole.length}`;
const countOf = (some, test) => String(some.filter(test).length);

function amountText(spent, show, part = "mean") {
  if (!spent) return UNKNOWN;
  return show(spent[part]) + (spent.known < spent.of ? ` (${spent.known} known)` : "");
}

const COST = column("Cost", "Mean per trial", (row) => amountText(spend(row.judged, "cost"), dollarsText));
const COST_PER_SOLVED = column(
  "Cost per solved task",
  "What the judged trials cost, failures included, divided by the number that were solved",
  (row) => (row.solved.length ? amountText(row.costPerSolved, dollarsText) : "-"),
);
const TOTAL_COST = column("Total cost", "Every trial that left a record, judged or not", (row) =>
  amountText(spend(row.recorded, "cost"), dollarsText, "total"),
);
const anyCost = (standings) => standings.some((row) => spend(row.recorded, "cost"));
const isIncomplete = (row) => row.judged.length < row.planned.length;

function scoreColumns(standings) {
  const incomplete = standings.some(isIncomplete);
  return [
    column("Score", "The mean over tasks of the judged trials", (row) => scoreText(row.overall?.mean), "score"),
    incomplete && [
      column("Lowest", "The score if every trial that is missing or not judged got 0", (row) => scoreText(row.lowest)),
      column("Highest", "The score if each of them got 1", (row) => scoreText(row.highest)),
    ],
    column("95% interval", "Where the score would lie on more tasks like these", intervalCell, "interval"),
    column("Tasks", "Tasks that were planned", (row) => String(row.taskCount)),
    column("Solved", "Trials that were exactly right", (row) => share(row.solved, row.judged)),
    column("Pass(>=0.5)", "Trials that scored 0.5 or more", (row) => share(row.judged.filter(isPassed), row.judged)),
    column("Passed unsolved", "Nearly right, which is still wrong", (row) =>
      countOf(row.judged, (trial) => trial.result === "passed unsolved"),
    ),
    incomplete && [
      column("Planned", "Trials that the run set out to do", (row) => String(row.planned.length)),
      column("Not judged", "A fault of the harness, task or provider, which is never a score", (row) =>
        String(row.recorded.length - row.judged.length),
      ),
    ],
    standings.some((row) => row.progress !== undefined) &&
      column("Progress", "0 at the baseline and 1 at the best known", (row) => scoreText(row.progress)),
    anyCost(standings) && COST_PER_SOLVED,
  ];
}

function effortColumns(standings) {
  const meanOf = (measure, show) => (row) => amountText(spend(row.judged, measure), show);
  return [
    column("Tokens", "Mean per trial, cached ones included", meanOf("tokens", tokensText)),
    anyCost(standings) && [COST, COST_PER_SOLVED, TOTAL_COST],
    column("Tool calls", "Mean per trial", meanOf("tool_calls", (calls) => fixed(calls, 1))),
    column("Time", "The agent's mean time per trial", meanOf("seconds", secondsText)),
  ];
}

// What k tries give, where k is the most repeats of any task. There are no columns without repeats.
function repeatColumns(standings) {
  const k = Math.max(...standings.map((row) => Math.max(0, ...[...row.tasks.values()].map((task) => task.length))));
  const enough = (row) => [...row.tasks.values()].filter((task) => task.length >= k);
  const ofK = (pick, measure) => (row) => {
    const picked = enough(row).map((task) => pick(task.map((trial) => Number(measure(trial))), k));
    return scoreText(picked.length ? mean(picked) : undefined);
  };
  if (k < 2) return [];
  return [
    column(`Tasks judged ${k} times`, "Only these enter this table", (row) => String(enough(row).length || "-")),
    column(`pass@${k}`, `Share of tasks passed in at least one of ${k} tries`, ofK(bestOf, isPassed)),
    column(`pass^${k}`, `Share of tasks passed in all ${k} tries`, ofK(worstOf, isPassed)),
    column(`solved@${k}`, `Share of tasks solved in at least one of ${k} tries`, ofK(bestOf, isSolved)),
    column(`solved^${k}`, `Share of tasks solved in all ${k} tries`, ofK(worstOf, isSolved)),
    column(`Best of ${k}`, "Mean of each task's best score", ofK(bestOf, (trial) => trial.score)),
    column(`Worst of ${k}`, "Mean of each task's worst score", ofK(worstOf, (trial) => trial.score)),
  ];
}

function intervalCell({ overall }) {
  if (!overall) return "-";
  const style = `--from: ${overall.low}; --mean: ${overall.mean}; --to: ${overall.high}`;
  return [element("span", { className: "track", ariaHidden: "true", style }), intervalText(overall)];
}

// `groups` maps a heading, which may be empty, to the rows under it.
function fillTable(table, nested, groups) {
  const columns = nested.flat().filter(Boolean);
  const line = (row) =>
    element(
      "tr",
      {},
      element("th", { className: "name", scope: "row" }, nameCell(row)),
      columns.map(({ text, className }) => element("td", { className }, text(row))),
    );
  const heading = (text) =>
    element("tr", { className: "group" }, element("th", { className: "name", scope: "rowgroup" }, wrapping(text)));
  const titles = columns.map(({ title, help, className }) => element("th", { title: help, className }, title));
  return fill(
    table,
    element("thead", {}, element("tr", {}, element("th", { className: "name" }, "Agent/Model"), titles)),
    [...groups].map(([text, rows]) => element("tbody", {}, text && heading(text), rows.map(line))),
  );
}

function nameCell({ rank, name, control }) {
  return element(
    "div",
    { className: "ranked" },
    element("span", { className: "rank" }, String(rank ?? "")),
    element("span", {}, wrapping(name), control && [" ", element("span", { className: "tag" }, "control")]),
  );
}

function drawLeaderboard(standings, shown, filteredByOutcome) {
  fillTable($("#ranking"), scoreColumns(standings), [["", standings]]);
  const caution = "These filters can choose trials by their outcome, so the figures are not a fair ranking.";
  const notes = [filteredByOutcome && caution, ...notesOn(standings)].filter(Boolean);
  fill($("#notes"), notes.map((note) => element("li", {}, note)));

  const repeats = repeatColumns(standings);
  $("#repeats").hidden = !repeats.length;
  fillTable($("#repeats table"), repeats, [["", standings]]);

  const total = standings.length > 1 ? [{ ...figuresOf(shown), name: "All agents" }] : [];
  fillTable($("#effort table"), effortColumns(standings), [["", standings], ["", total]]);
  fill($("#breakdowns"), facets.map((facet) => breakdown(facet, standings, shown)));
}

// A breakdown can have hundreds of rows, so it is filled only when it is open.
function breakdown(facet, standings, shown) {
  const parts = groupBy(shown, (trial) => trial.facets[facet]);
  if (parts.size < 2) return undefined;
  const id = `by-${facet}`;
  const summary = element("summary", {}, `By ${facet}`);
  const details = element("details", { id, open: $(`#${id}`)?.open }, summary);
  details.ontoggle = () => {
    if (!details.open || details.children.length > 1) return;
    const groups = [...parts.keys()].sort().map((value) => [value, standingsOf(parts.get(value))]);
    const tables = [scoreColumns(standings), effortColumns(standings), repeatColumns(standings)];
    for (const columns of tables.filter(({ length }) => length)) {
      details.append(element("div", { className: "scroll" }, fillTable(element("table"), columns, groups)));
    }
  };
  return details;
}

// What the ranking does and does not show. A note that does not apply is false or undefined.
function notesOn(standings) {
  const naming = (text, applies, label = (row) => row.name) => {
    const names = standings.filter(applies).map(label);
    return names.length > 0 && `${text}: ${names.join(", ")}.`;
  };
  const versions = (row) => JSON.stringify(distinct(row.judged.map((trial) => trial.version)).sort());
  const unproven = (row) => row.solved.filter((trial) => trial.noHiddenData).length;
  const withUnproven = (row) => `${row.name} ${unproven(row)} of ${row.solved.length}`;
  const scored = standings.filter((row) => row.overall);
  const outdated = sum(standings.map((row) => row.outdated));
  return [
    leaderNote(...scored.filter((row) => !row.control)),
    naming("Controls, which use no model and test the tasks themselves", (row) => row.control),
    distinct(scored.map(versions)).length > 1 &&
      "The rows were not all judged on the same tasks, or versions of them. dce compare pairs shared tasks.",
    naming("Ran without a sandbox, so could have reached the answers", (row) =>
      row.judged.some((trial) => trial.unsandboxed),
    ),
    naming(
      "Incomplete, so ranked by the lowest score that the planned trials allow (--dce-resume runs the others)",
      isIncomplete,
    ),
    naming("Solved trials that had no hidden data", unproven, withUnproven),
    naming("Cost is at list prices, and your bill may differ", (row) => row.recorded.some((trial) => trial.listPrice)),
    outdated > 0 && `Left out: ${counted(outdated, "record")} of tasks that were changed and run again.`,
  ];
}

function leaderNote(first, second) {
  const differences = [...(second?.tasks ?? [])]
    .filter(([task]) => first.tasks.has(task))
    .map(([task, judged]) => meanScore(first.tasks.get(task)) - meanScore(judged))
    .map((difference) => (Math.abs(difference) > NOISE ? difference : 0));
  if (!differences.length) return undefined;
  const [gap, verdict] = [estimateDifference(differences), verdictOn(differences)];
  const said = `${first.name} ${verdict ? `is ${verdict} than` : "cannot be told from"} ${second.name}`;
  const figures = `${signed(gap.mean)} [${signed(gap.low)}, ${signed(gap.high)}]`;
  return `${said}: ${figures}, paired on ${counted(differences.length, "task")}.`;
}

function drawMistakes(standings) {
  const lines = standings.flatMap(({ name, judged }) => {
    const classes = [...groupBy(judged.filter((trial) => trial.mistakeClass), (trial) => trial.mistakeClass)];
    classes.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || byText(a, b));
    const button = ([mistake, { length }]) => {
      const onclick = () => {
        go({ agent: name, mistake });
        $("#trials button").focus();
      };
      return element("button", { onclick }, `${mistake} `, element("b", {}, String(length)));
    };
    return classes.length ? [element("dt", {}, wrapping(name)), element("dd", {}, classes.map(button))] : [];
  });
  fill($("#mistakes dl"), lines);
  $("#mistakes").hidden = !lines.length;
}
