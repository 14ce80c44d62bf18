// The charts. Each is drawn at the width that it has on screen, so that its labels keep their size.

const HEIGHT = 250;
const PLOT = { left: 42, right: 24, top: 12, bottom: 24 };
const COLOURS = 8;
const DASHES = ["none", "7 4", "2 3"];
const tokensTick = (tick) => tokensText(tick).replace(/\.0+/, "");
const EFFORTS = [
  { measure: "tokens", title: "tokens", show: tokensText, tickText: tokensTick },
  { measure: "cost", title: "cost", show: dollarsText, tickText: (tick) => `$${tick}` },
  { measure: "seconds", title: "time", show: secondsText, tickText: (tick) => `${tick} s` },
];

const yOf = (share) => HEIGHT - PLOT.bottom - share * (HEIGHT - PLOT.top - PLOT.bottom);

// An entrant keeps its colour and dashes whatever the filters are.
function lineStyle({ index }) {
  const dashes = DASHES[Math.floor(index / COLOURS) % DASHES.length];
  return `color: var(--series-${index % COLOURS}); --dashes: ${dashes}`;
}

// Efforts differ by factors, so the axis is logarithmic. It runs between round amounts, and 0 lies at its left end.
function logAxis(amounts, width, tickText) {
  const positive = amounts.filter((amount) => amount > 0).sort((a, b) => a - b);
  const [least, most] = [positive[0], positive.at(-1)];
  const round = [];
  for (let power = Math.floor(Math.log10(least)) - 1; power <= Math.log10(most) + 1; power++) {
    round.push(...[1, 2, 5].map((digit) => Number(`${digit}e${power}`)));
  }
  const [first, last] = [round.findLast((tick) => tick < least), round.find((tick) => tick > most)];
  const ticks = round.filter((tick) => tick >= first && tick <= last);
  const length = width - PLOT.left - PLOT.right;
  const xOf = (amount) => PLOT.left + (length * Math.log(Math.max(amount / first, 1))) / Math.log(last / first);
  const every = Math.ceil((ticks.length * 64) / length);
  const labels = ticks
    .filter((_, i) => i % every === 0)
    .map((tick) => svg("text", { x: xOf(tick), y: HEIGHT - 6, "text-anchor": "middle" }, tickText(tick)));
  return { xOf, labels };
}

function frame(title, width, shareText, ...children) {
  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => [
    svg("line", { class: "grid", x1: PLOT.left, x2: width - PLOT.right, y1: yOf(share), y2: yOf(share) }),
    svg("text", { x: PLOT.left - 6, y: yOf(share) + 4, "text-anchor": "end" }, shareText(share)),
  ]);
  return svg("svg", { width, height: HEIGHT, role: "img", "aria-label": title }, grid, children);
}

const rankMark = (row, x, y) => [
  svg("circle", { cx: x, cy: y, r: 9 }),
  svg("text", { x, y: y + 4, "text-anchor": "middle" }, String(row.rank)),
];

function curveChart(standings, { measure, title, show, tickText }) {
  const amountsOf = (some) => some.flatMap((trial) => trial[measure] ?? []).sort((a, b) => a - b);
  const rows = standings.filter((row) => amountsOf(row.judged).some(Boolean));
  const solved = rows.flatMap((row) => amountsOf(row.solved));
  if (!solved.some(Boolean)) return undefined;
  const caption = `Share solved against ${title}`;
  const draw = (width) => {
    const { xOf, labels } = logAxis(solved, width, tickText);
    const curve = (row) => {
      const amounts = amountsOf(row.solved);
      const steps = amounts.map((amount, i) => `H${xOf(amount)} V${yOf((i + 1) / row.planned.length)}`);
      const end = width - PLOT.right;
      const within = amounts.length ? `, each within ${show(amounts.at(-1))}` : "";
      return svg(
        "g",
        { class: "curve", style: lineStyle(row) },
        svg("title", {}, `${row.name}: ${amounts.length} of ${row.planned.length} solved${within}`),
        svg("path", { d: `M${PLOT.left} ${yOf(0)} ${steps.join(" ")} H${end}` }),
        rankMark(row, end + 10, yOf(amounts.length / row.planned.length)),
      );
    };
    return frame(caption, width, (share) => `${share * 100}%`, labels, rows.map(curve).reverse());
  };
  return { id: `curve-${measure}`, caption, draw };
}

function scoreChart(standings) {
  const tokensOf = (row) => spend(row.judged, "tokens")?.mean;
  const rows = standings.filter(tokensOf);
  if (!rows.length) return undefined;
  const caption = "Score, with its 95% interval, against mean tokens";
  const draw = (width) => {
    const { xOf, labels } = logAxis(rows.map(tokensOf), width, tokensTick);
    const point = (row) => {
      const x = xOf(tokensOf(row));
      return svg(
        "g",
        { class: "point", style: lineStyle(row) },
        svg("title", {}, `${row.name}: ${scoreText(row.overall.mean)} with ${tokensText(tokensOf(row))} tokens`),
        svg("line", { x1: x, x2: x, y1: yOf(row.overall.low), y2: yOf(row.overall.high) }),
        rankMark(row, x, yOf(row.overall.mean)),
      );
    };
    return frame(caption, width, (share) => fixed(share, 2), labels, rows.map(point).reverse());
  };
  return { id: "chart", caption, draw };
}

function drawCharts(standings) {
  const charts = [...EFFORTS.map((effort) => curveChart(standings, effort)), scoreChart(standings)].filter(Boolean);
  const figures = charts.map(({ id, caption }) => element("figure", { id }, element("figcaption", {}, caption)));
  fill($("#charts"), figures);
  const width = figures[0]?.clientWidth;
  figures.forEach((figure, i) => figure.append(charts[i].draw(width)));

  const key = (row) => {
    const line = svg("path", { d: "M0 10 H30" });
    const sample = svg("g", { class: "curve", style: lineStyle(row) }, line, rankMark(row, 34, 10));
    return element("li", {}, svg("svg", { width: 44, height: 20 }, sample), element("span", {}, wrapping(row.name)));
  };
  fill($("#legend"), charts.length > 0 && standings.map(key));
}
