// Building the page. Everything from a record reaches it as a text node, never as markup.
"use strict";

const $ = (selector) => document.querySelector(selector);

// Children may be nested in arrays. Those that are false, empty or undefined are left out.
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

function element(tag, properties, ...children) {
  return fill(Object.assign(document.createElement(tag), properties), children);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

// A long name wraps, after its separators where it can. Cutting it could make two names look the same.
const wrapping = (name) => name.split(/(?<=[/_])/).map((part) => [part, element("wbr")]);

// A table of buttons is one Tab stop. The arrow keys, Home and End move within it.
function moveWithArrows(table) {
  table.addEventListener("focusin", ({ target }) => {
    table.querySelector("[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    if (event.altKey || event.metaKey) return;
    const cell = event.target.closest("td");
    const buttons = (cells) => cells.map((one) => one.querySelector("button")).filter(Boolean);
    const row = buttons([...cell.parentNode.cells]);
    const column = buttons([...table.tBodies[0].rows].map((one) => one.cells[cell.cellIndex]));
    const next = (line, step) => line[line.indexOf(event.target) + step] ?? event.target;
    const ends = event.ctrlKey || row.length === 1 ? column : row;
    const target = {
      ArrowLeft: next(row, -1),
      ArrowRight: next(row, 1),
      ArrowUp: next(column, -1),
      ArrowDown: next(column, 1),
      Home: ends[0],
      End: ends.at(-1),
    }[event.key];
    if (!target) return;
    event.preventDefault();
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

// Tell the style sheet how large a sticky element is, so that scrolling never leaves the focus under it.
function publishSize(sticky, scroller) {
  scroller.style.setProperty("--sticky-height", `${sticky.offsetHeight}px`);
  scroller.style.setProperty("--sticky-width", `${sticky.offsetWidth}px`);
}
