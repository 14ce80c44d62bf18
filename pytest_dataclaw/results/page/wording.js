// Numbers as text, written as results/wording.py writes them.

const NOISE = 1e-9;
const UNKNOWN = "unknown";

// Python rounds an exact half to the even digit, and toFixed rounds it up.
function fixed(value, places) {
  const isHalf = Math.abs(value * 2 ** (places + 1)) % 2 === 1;
  const roundsToOdd = Number(value.toFixed(places).at(-1)) % 2 === 1;
  return (isHalf && roundsToOdd ? value - Math.sign(value) * 10 ** -(places + 1) : value).toFixed(places);
}

const signed = (value) => (value < 0 ? "" : "+") + fixed(value, 3);
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);
const intervalText = (estimate) => (estimate ? `[${fixed(estimate.low, 3)}, ${fixed(estimate.high, 3)}]` : "-");
const secondsText = (amount) => `${fixed(amount, 1)} s`;

// A score below 1 is never rounded up to 1, which would read as solved.
function scoreText(value, places = 3) {
  if (value === undefined) return "-";
  return fixed(value < 1 - NOISE ? Math.min(value, 1 - 10 ** -places) : value, places);
}

function tokensText(amount) {
  if (amount >= 999_950) return `${fixed(amount / 1e6, 2)}M`;
  return amount >= 1e3 ? `${fixed(amount / 1e3, 1)}k` : fixed(amount, 0);
}

function dollarsText(amount) {
  if (amount > 0 && amount < 0.0001) return "<$0.0001";
  if (amount > 0 && amount < 0.1) return `$${fixed(amount, 4)}`;
  return `$${fixed(amount, 2).replace(/\B(?=(\d{3})+\.)/g, ",")}`;
}
