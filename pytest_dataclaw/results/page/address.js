// The address holds the filters and the open trials, and the page is drawn from it alone.
// So every view can be linked to, and Back and Forward work.

const address = () => new URLSearchParams(location.hash.slice(1));

// An empty value removes its key. With `replace`, the change adds no entry to the history.
function go(changes, { replace = false } = {}) {
  const next = address();
  for (const [key, value] of Object.entries(changes)) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  if (String(next) === String(address())) return;
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  dispatchEvent(new Event("hashchange"));
}

// Filters

const FILTERS = [
  { key: "agent", title: "Agent/Model", values: (trial) => [nameOf(trial)] },
  ...facets.map((key) => ({ key, title: capitalized(key), values: (trial) => [trial.facets[key]] })),
  {
    key: "result",
    title: "Result",
    values: (trial) => (isJudged(trial) && !isSolved(trial) ? [trial.result, "unsolved"] : [trial.result]),
  },
  { key: "mistake", title: "Mistake", values: (trial) => (trial.mistakeClass ? [trial.mistakeClass] : []) },
];
const FILTER_KEYS = ["search", ...FILTERS.map(({ key }) => key)];

const searchable = new Map(
  trials.map((trial) => {
    const { task, flags, mistake, reason, warnings } = trial;
    return [trial, [task, nameOf(trial), flags, mistake, reason, warnings].join(" ").toLowerCase()];
  }),
);

function setUpFilters() {
  for (const filter of FILTERS) {
    const { key, title, values } = filter;
    filter.choices = distinct(trials.flatMap(values)).sort();
    filter.divides = filter.choices.some((choice) => trials.some((trial) => !values(trial).includes(choice)));
    const onchange = () => go({ [key]: filter.select.value });
    filter.select = element("select", { name: title, autocomplete: "off", onchange });
    $("#clear").before(element("label", {}, title, filter.select));
  }
  // The letters of one search share an entry in the history.
  let typing = false;
  $("#search").onblur = () => (typing = false);
  addEventListener("popstate", () => (typing = false));
  $("#search").oninput = () => {
    go({ search: $("#search").value }, { replace: typing });
    typing = true;
  };
  $("#clear").onclick = () => go(Object.fromEntries(FILTER_KEYS.map((key) => [key, ""])));
}

// A link may name a value that this report lacks. It is shown too, to explain why nothing matches.
function showFilters(state) {
  // Setting the value while it is typed would interrupt an input method, such as one for Chinese.
  const search = state.get("search") ?? "";
  if ($("#search").value !== search) $("#search").value = search;
  for (const { key, choices, divides, select } of FILTERS) {
    const chosen = state.get(key) ?? "";
    fill(select, distinct(["", ...choices, chosen]).map((value) => new Option(value || "all", value)));
    select.value = chosen;
    select.parentNode.hidden = !divides && !chosen;
  }
}

function filtered(state) {
  const words = (state.get("search") ?? "").toLowerCase().split(/\s+/);
  const active = FILTERS.filter(({ key }) => state.get(key));
  return trials.filter(
    (trial) =>
      active.every(({ key, values }) => values(trial).includes(state.get(key))) &&
      words.every((word) => searchable.get(trial).includes(word)),
  );
}
