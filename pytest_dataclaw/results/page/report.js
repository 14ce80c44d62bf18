// Draw the page from its address, at the start and whenever that changes.

let drawnFilters;
let standings = [];

function draw() {
  const state = address();
  // Opening a trial leaves the tables as they are, so the focus can return to the cell that opened it.
  const filters = JSON.stringify(FILTER_KEYS.map((key) => state.get(key)));
  if (filters !== drawnFilters) drawSelection(state);
  drawnFilters = filters;
  drawDialog(state);
}

function drawSelection(state) {
  const shown = filtered(state);
  const cost = spend(shown.filter((trial) => trial.result !== "missing"), "cost");
  showFilters(state);
  $("#count").textContent = `${shown.length} of ${trials.length} trials`;
  $("#spent").textContent = cost ? `· total cost ${amountText(cost, dollarsText, "total")}` : "";
  $("#nothing").hidden = shown.length > 0;
  $("main").hidden = !shown.length;
  standings = standingsOf(shown);
  if (!shown.length) return;
  drawLeaderboard(standings, shown, ["result", "mistake", "search"].some((key) => state.get(key)));
  drawMistakes(standings);
  drawHeatMap(standings, shown);
  drawTrials(shown);
  fitToWindow();
}

function fitToWindow() {
  if (!standings.length) return;
  drawCharts(standings);
  publishSize($("#filters"), document.documentElement);
  publishSize($("#heat th"), $("#heat").parentNode);
}

setUpFilters();
setUpDialog();
moveWithArrows($("#heat"));
moveWithArrows($("#trials"));
addEventListener("hashchange", draw);
addEventListener("resize", fitToWindow);
draw();
