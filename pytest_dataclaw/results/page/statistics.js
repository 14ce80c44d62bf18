// The statistics of results/statistics.py and results/paired.py, which explain them. A browser test compares the two.

const FEWEST_DIFFERING = 6;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const mean = (values) => sum(values) / values.length;
const choose = (n, k) => (k ? (choose(n - 1, k - 1) * n) / k : 1);

// Neumaier's sum carries its rounding error along, so that the last digit agrees with Python's exact sum.
function sum(values) {
  let [total, error] = [0, 0];
  for (const value of values) {
    const next = total + value;
    error += Math.abs(total) >= Math.abs(value) ? total - next + value : value - next + total;
    total = next;
  }
  return total + error;
}

function estimateScore(scores) {
  const [n, middle] = [scores.length, clamp(mean(scores), 0, 1)];
  if (n === 1) return { mean: middle, low: 0, high: 1 };
  const error = standardError(scores);
  const size = error < NOISE ? n : Math.max((middle * (1 - middle)) / error ** 2, 1);
  const weight = tQuantile(n - 1) ** 2 / size;
  const centre = (middle + weight / 2) / (1 + weight);
  const half = Math.sqrt(weight * middle * (1 - middle) + weight ** 2 / 4) / (1 + weight);
  return { mean: middle, low: clamp(centre - half, 0, middle), high: clamp(centre + half, middle, 1) };
}

function estimateDifference(differences) {
  const [n, middle] = [differences.length, mean(differences)];
  if (n === 1) return { mean: middle, low: -1, high: 1 };
  let half = tQuantile(n - 1) * standardError(differences);
  if (half < NOISE) half = (1 - 0.025 ** (1 / n)) * (Math.abs(middle) > NOISE ? 2 * Math.abs(middle) : 1);
  return { mean: middle, low: Math.max(middle - half, -1), high: Math.min(middle + half, 1) };
}

// The result is undefined when the two cannot be told apart.
function verdictOn(differences) {
  if (differences.filter(Boolean).length < FEWEST_DIFFERING) return undefined;
  const { low, high } = estimateDifference(differences);
  return low > 0 ? "better" : high < 0 ? "worse" : undefined;
}

function bestOf(scores, k) {
  const ordered = [...scores].sort((a, b) => a - b);
  return sum(ordered.map((score, i) => score * choose(i, k - 1))) / choose(scores.length, k);
}

const worstOf = (scores, k) => 0 - bestOf(scores.map((score) => -score), k);

function tQuantile(degrees) {
  let [low, high] = [0, Math.PI / 2];
  for (let i = 0; i < 50; i++) {
    const angle = (low + high) / 2;
    if (tMass(angle, degrees) < 0.95) low = angle;
    else high = angle;
  }
  return Math.sqrt(degrees) * Math.tan(low);
}

function tMass(angle, degrees) {
  const [odd, cosine] = [degrees % 2, Math.cos(angle)];
  let [term, total] = [odd ? cosine : 1, 0];
  for (let power = odd; power < degrees - 1; power += 2) {
    total += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return odd ? ((angle + Math.sin(angle) * total) * 2) / Math.PI : Math.sin(angle) * total;
}

function standardError(values) {
  const [n, middle] = [values.length, mean(values)];
  return Math.sqrt(sum(values.map((value) => (value - middle) ** 2)) / (n - 1) / n);
}
