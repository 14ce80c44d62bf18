// The dialog that shows one trial, or two trials of one task side by side.

const trialsById = new Map(trials.map((trial) => [trial.id, trial]));
const trialsByTask = byTask(trials);

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function setUpDialog() {
  const dialog = $("#trial");
  const close = () => go({ trial: "", beside: "" });
  $("#close").onclick = dialog.oncancel = close;
  $("#beside").onchange = () => go({ beside: $("#beside").value });

  // Selecting text may begin inside the dialog and end on its backdrop, which is no request to close it.
  let pressed;
  dialog.onpointerdown = ({ target }) => (pressed = target);
  dialog.onpointerup = ({ target }) => (pressed = target === pressed ? target : undefined);
  dialog.onclick = () => {
    if (pressed === dialog) close();
  };
}

async function drawDialog(state) {
  const dialog = $("#trial");
  const [trial, beside] = ["trial", "beside"].map((key) => trialsById.get(state.get(key)));
  if (!trial) return dialog.close();
  const panes = await Promise.all([pane("trial", trial), beside && pane("beside", beside)]);
  // The address may have changed again while the trials were unpacked.
  if (String(state) !== String(address())) return;

  const others = trialsByTask.get(trial.task).filter((other) => other !== trial || other === beside);
  const label = (other) => `${nameOf(other)}, repeat ${repeatText(other)}: ${other.result}`;
  fill($("#beside"), new Option("nothing", ""), others.map((other) => new Option(label(other), other.id)));
  $("#beside").value = beside?.id ?? "";
  $("#beside").parentNode.hidden = !others.length;
  $("#trial-title").textContent = trial.task;
  dialog.classList.toggle("pair", Boolean(beside));

  const focused = document.activeElement.id;
  fill($("#panes"), panes);
  if (dialog.open) document.getElementById(focused)?.focus();
  else dialog.showModal();
  $("#panes").scrollTop = 0;
}

// `key` is the part of the address that names this pane's trial.
async function pane(key, trial) {
  const repeats = trialsByTask.get(trial.task).filter((other) => other.entrant === trial.entrant);
  repeats.sort((a, b) => (a.seed ?? 0) - (b.seed ?? 0) || a.repeat - b.repeat);
  const tab = (other) =>
    element(
      "button",
      { id: `${key}-${other.id}`, ariaPressed: String(other === trial), onclick: () => go({ [key]: other.id }) },
      `Repeat ${repeatText(other)}: `,
      element("span", { className: resultClass(other) }, resultText(other)),
    );
  const lost = "This trial was planned, but has no record. Run the same command with --dce-resume.";
  return element(
    "article",
    {},
    element("h3", {}, wrapping(nameOf(trial))),
    element("div", { className: "repeats" }, repeats.map(tab)),
    trial.detail ? trialDetails(trial, await unpack(trial.detail)) : element("p", {}, lost),
  );
}

const pre = (text, className = "") => text && element("pre", { className }, text);
const part = (title, open, ...children) => element("details", { open }, element("summary", {}, title), children);
const hint = (text) => element("p", { className: "hint" }, text);

function trialDetails(trial, { facts, folder, evidence }) {
  const callout = (title, text) => element("p", { className: "callout" }, element("b", {}, `${title}: `), text);
  const pair = ([name, value]) => element("span", {}, `${name} `, element("b", {}, value));
  const line = (name, content) => [element("dt", {}, name), element("dd", {}, content)];
  const lines = Object.entries(facts).map(([name, items]) => line(name, Object.entries(items).map(pair)));
  const why = isSolved(trial) ? "Remarks" : `Why it was not ${isJudged(trial) ? "solved" : "judged"}`;
  const absent = "The trial's files were not found. Give dce report the output folder to see its work.";
  return [
    trial.mistake && callout("Mistake", trial.mistake),
    trial.warnings?.map((warning) => callout("Warning", warning)),
    element("dl", {}, lines, line("Folder", folder)),
    trial.reason && part(why, true, pre(trial.reason, "prose")),
    evidence ? evidenceParts(evidence) : hint(absent),
  ];
}

function evidenceParts({ prompt, solution, code, more_files, steps, calls, log }) {
  const step = ({ title, text, output, failed }) =>
    element(
      "li",
      {},
      element("b", { className: failed ? "failed" : "" }, failed ? `${title} (failed)` : title),
      pre(text, "prose"),
      pre(output, "output"),
    );
  const list = (title, open, items) => {
    const failures = items.filter(({ failed }) => failed).length;
    const count = failures ? `${items.length}, ${failures} failed` : items.length;
    const content = element("ol", { className: "steps" }, items.map(step));
    return items.length > 0 && part(`${title} (${count})`, open, content);
  };
  const files = (title, texts) =>
    Object.entries(texts).map(([name, text]) => part(`${title}: ${name}`, true, pre(text)));
  return [
    prompt && part("Prompt", false, pre(prompt, "prose")),
    files("Solution", solution),
    files("Code", code),
    more_files > 0 && hint(`The trial's folder has ${counted(more_files, "more file")}.`),
    list("Steps", true, steps),
    list("Tool calls, as the harness logged them", !steps.length, calls),
    log && logPart(log),
  ];
}

// A log tells why an agent stopped at its end, so it opens there.
function logPart(log) {
  const text = pre(log, "prose");
  return Object.assign(part("The agent's log", false, text), { ontoggle: () => text.scrollTo(0, text.scrollHeight) });
}
