// The trials, and the figures that results/summary.py computes, for any selection of them.

const { entrants, facets, trials } = JSON.parse($("#data").textContent);

const isJudged = (trial) => trial.score !== undefined;
const isSolved = (trial) => trial.result === "solved";
const isPassed = (trial) => trial.score >= 0.5;
const nameOf = (trial) => entrants[trial.entrant].name;
const meanScore = (judged) => mean(judged.map((trial) => trial.score));
const distinct = (values) => [...new Set(values)];
const byText = (a, b) => (a < b ? -1 : Number(a > b));

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

const byTask = (some) => groupBy(some, (trial) => trial.task);

// The amount over the trials in which it is known, or undefined if there are none.
function spend(some, measure) {
  const known = some.map((trial) => trial[measure]).filter((amount) => amount !== undefined);
  return known.length ? { mean: mean(known), total: sum(known), known: known.length, of: some.length } : undefined;
}

function figuresOf(planned) {
  const recorded = planned.filter((trial) => trial.result !== "missing");
  const judged = planned.filter(isJudged);
  const solved = judged.filter(isSolved);
  const [plannedTasks, tasks] = [[...byTask(planned).values()], byTask(judged)];
  const assuming = (unknown) => mean(plannedTasks.map((task) => mean(task.map((trial) => trial.score ?? unknown))));
  const progress = [...tasks.values()].flatMap((task) => spend(task, "progress")?.mean ?? []);
  const [cost, costOfSolved] = [spend(judged, "cost"), spend(solved, "cost")];
  return {
    planned,
    recorded,
    judged,
    solved,
    tasks,
    taskCount: plannedTasks.length,
    overall: tasks.size ? estimateScore([...tasks.values()].map(meanScore)) : undefined,
    lowest: assuming(0),
    highest: assuming(1),
    progress: progress.length ? mean(progress) : undefined,
    costPerSolved: costOfSolved && { ...cost, mean: cost.total / costOfSolved.known },
  };
}

// One row for each entrant, ranked by the lowest score that its planned trials allow.
function standingsOf(some) {
  const rows = [...groupBy(some, (trial) => trial.entrant)].map(([index, own]) => ({
    ...entrants[index],
    ...figuresOf(own),
    index,
  }));
  const lowest = (row) => Math.round(row.lowest / NOISE);
  rows.sort((a, b) => lowest(b) - lowest(a) || !a.overall - !b.overall || byText(a.name, b.name));
  return rows.map((row, place) => ({ ...row, rank: place + 1 }));
}
