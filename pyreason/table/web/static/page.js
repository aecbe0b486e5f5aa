// The page knows no game. The server words every step and every answer; this shows them, and sends back the choices.

const POLL_MS = 1000;
const DOUBLE_TAP = { ms: 300, pixels: 24 };
const LEGEND = "Tap a cell for the reason.\n✓ proved   – ruled out   25% the odds   * changed";
const QUERIED = "   ? may explain a yes";
const UNREACHABLE = "The server cannot be reached. All that was entered is in the log.";

const $ = (id) => document.getElementById(id);
const desktop = matchMedia("(min-width: 900px)");

let state = { version: null };
/** The entry that is being put together. It outlives a reload, but not a change of the log. */
let draft = JSON.parse(sessionStorage.draft ?? "{}");
let step = null;
let view = "sheet";
let changing = null;
let houseRules = null;
let states = new Map();
let opener = null;

// Elements

/** From [tag, attributes, children], in which a string is only ever text. */
function build(node, namespace = "http://www.w3.org/1999/xhtml") {
  if (!Array.isArray(node)) return node;
  const [tag, attributes = {}, children = []] = node;
  if (tag === "svg") namespace = "http://www.w3.org/2000/svg";
  const made = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.map((child) => build(child, namespace)));
  return made;
}

const fill = (parent, nodes) => parent.replaceChildren(...nodes.map((node) => build(node)));
const paragraph = (text, style = "") => ["p", { class: style }, [text]];
const button = (children, onclick, attributes = {}) =>
  Object.assign(build(["button", { type: "button", ...attributes }, [children].flat()]), { onclick });
const isOn = (id) => $(id).getAttribute("aria-pressed") === "true";
const turn = (id, on) => $(id).setAttribute("aria-pressed", on);

function notify(text, style = "") {
  Object.assign($("notice"), { textContent: text, className: style });
}

// The server

async function call(path, body, signal) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ version: state.version, ...body }),
  };
  try {
    return await (await fetch(`api/${path}`, { signal, ...post })).json();
  } catch {
    return { error: UNREACHABLE };
  }
}

const waiting = new Map();

function stop(place) {
  waiting.get(place)?.abort();
  fill(place, []);
}

/** Null if it is cancelled, or overtaken by another question for the same place. Hanging up is what stops the work. */
async function ask(kind, body, place, again) {
  const controller = new AbortController();
  waiting.get(place)?.abort();
  waiting.set(place, controller);
  const cancel = () => {
    stop(place);
    fill(place, [["p", { class: "beside" }, [["span", {}, ["Cancelled."]], button("Try again", again)]]]);
  };
  if (place.id !== "hint" && place.id !== "entry") {
    fill(place, [["p", { class: "beside wait" }, [["span", {}, ["Thinking…"]], button("Cancel", cancel)]]]);
  }
  const reply = await call(`ask/${kind}`, body, controller.signal);
  if (controller.signal.aborted) return null;
  waiting.delete(place);
  if (reply.stale) adopt(reply.state);
  return reply.stale ? null : reply;
}

/** `place` gets the nodes that `show` makes of the reply, or else the error. */
async function answer(kind, body, place, show) {
  const reply = await ask(kind, body, place, () => answer(kind, body, place, show));
  if (reply) fill(place, reply.error ? [paragraph(reply.error, "red")] : show(reply));
}

/** Resolves to whether it was made. The server refuses a change to any version but the current one. */
async function change(kind, body = {}) {
  if (changing) return false;
  const reply = await (changing = call(`change/${kind}`, body));
  changing = null;
  if (reply.state) adopt(reply.state);
  if (reply.stale) notify("The log had just changed, so nothing was done. Look at it, and try again.", "red");
  else if (reply.error) notify(reply.error, "red");
  else notify(reply.changes.join("\n"));
  return Boolean(reply.changes);
}

async function poll() {
  const asked = state;
  const reply = await call(`state?known=${state.version}`);
  if (reply.error) $("trouble").textContent = reply.error;
  else if (state === asked && !changing) adopt(reply);
  setTimeout(poll, POLL_MS);
}

function adopt(next) {
  const before = state;
  const wasCutOff = $("trouble").textContent === UNREACHABLE;
  state = { ...state, ...next };
  const trouble = [state.fault, state.unsaved].filter(Boolean).join("\n");
  if ($("trouble").textContent !== trouble) $("trouble").textContent = trouble;
  if (state.version === before.version && state.fault === before.fault && !wasCutOff) return;
  if (draft.version !== state.version) draft = { version: state.version, picks: [], move: "" };
  document.title = `${state.name} · pyreason`;
  $("app").classList.toggle("new", state.new);
  notify(state.last ? `Last: ${state.last}` : "");
  if (state.fault) view = "log";
  drawLog();
  redraw();
}

function redraw() {
  advance(draft.picks, draft.move);
  if (state.new) return;
  drawSheet();
  show(view);
}

// The entry

async function advance(picks, move = "") {
  $("entry").ariaBusy = true;
  const reply = state.fault ? {} : await ask(state.new ? "set-up" : "step", { picks, move }, $("entry"));
  if (reply?.lines) await enter(reply.lines);
  else if (reply) takeStep(reply, move);
  $("entry").ariaBusy = waiting.has($("entry"));
}

function takeStep(reply, move) {
  if (reply.error || reply.refused) notify(reply.error ?? reply.refused, "red");
  else if (state.new) notify("");
  if (reply.error && step?.version === state.version) return;
  step = { question: "Type a line", picks: [], choices: [], ...reply, version: state.version };
  draft = { version: state.version, picks: step.picks, move };
  sessionStorage.draft = JSON.stringify(draft);
  $("turn").textContent = state.new ? `A new game, in ${state.name}` : step.turn?.words || state.name;
  if (step.turn?.over) document.querySelector("#sheet details")?.setAttribute("open", "");
  if ("typed" in step) $("typed").value = step.typed;
  drawStep();
  if (step.hint) answer("hint", draft, $("hint"), ({ hint }) => [hint]);
}

function pick(choice) {
  if ($("entry").ariaBusy === "false" && !changing && step.version === state.version)
    advance([...draft.picks, choice], draft.move);
}

async function enter(lines) {
  if (isOn("suppose")) return suppose(lines);
  if (await change("add", { lines })) $("typed").value = "";
}

function drawStep() {
  const focused = $("entry").contains(document.activeElement);
  const byHand = isOn("type") || !step;
  const {
    question,
    so_far = "",
    choices = [],
    others = [],
    blank,
    separator,
  } = byHand ? { question: "Type a line" } : step;
  const longest = Math.max(0, ...choices.map((choice) => choice.length));
  const needsTyping = byHand || Boolean(separator) || choices.length + others.length === 0;
  stop($("hint"));
  $("so-far").textContent = so_far;
  $("asked").textContent = question;
  $("back").hidden = byHand || !(draft.picks.length || draft.move);
  $("suppose").hidden = $("type").hidden = !$("back").hidden;
  $("typing").hidden = !needsTyping;
  $("choices").className = longest <= 3 && choices.length > 3 ? "short" : longest > 14 ? "long" : "";
  fill(
    $("choices"),
    choices.map((choice) => button(choice, () => (separator ? toggle(choice) : pick(choice)))),
  );
  fill(
    $("others"),
    others.map((choice) => button(choice, () => pick(choice))),
  );
  if (blank && !choices.includes(blank)) $("others").append(button(`Skip (${blank})`, () => pick("")));
  markChosen();
  if (focused) $(needsTyping && !separator ? "typed" : "question").focus();
}

const chosen = () =>
  $("typed")
    .value.split(step.separator.trim())
    .map((name) => name.trim())
    .filter(Boolean);

function toggle(choice) {
  const names = chosen();
  const others = names.filter((name) => name !== choice);
  $("typed").value = (others.length < names.length && !step.repeats ? others : [...names, choice]).join(step.separator);
  markChosen();
}

function markChosen() {
  if (!step?.separator) return;
  step.choices.forEach((choice, at) => {
    const count = chosen().filter((name) => name === choice).length;
    $("choices").children[at].setAttribute("aria-pressed", count > 0);
    $("choices").children[at].textContent = count > 1 ? `${choice} ×${count}` : choice;
  });
}

function play(move) {
  turn("type", false);
  $("question").focus();
  advance([], move);
}

function setSupposing(on) {
  turn("suppose", on);
  $("entry").classList.toggle("supposing", on);
}

function suppose(lines) {
  setSupposing(false);
  advance([]);
  openDetail(`What if: ${lines.join("; ")}`, [button("Enter it after all", () => enter(lines))]);
  answer("what-if", { lines, width: $("detail-body").clientWidth }, $("detail-body"), (reply) => {
    const supposed = build([
      "div",
      {},
      reply.clash ? [...reply.clash, ...reply.argument] : [...reply.sheet, ...reply.summary],
    ]);
    markChanges(supposed);
    for (const cell of supposed.querySelectorAll("[data-cell]")) cell.disabled = true;
    return [paragraph("Only supposed: this is not in the log.", "yellow bold"), supposed];
  });
}

// The sheet

function drawSheet() {
  answer("sheet", { width: $("sheet-body").clientWidth }, $("sheet-wait"), (reply) => {
    const body = $("sheet-body");
    const wasOpen = body.querySelector("details")?.open ?? desktop.matches;
    if (reply.clash) {
      fill(body, [
        ["div", { class: "clash" }, [...reply.clash, ...reply.corrections.map(correction), ["hr"], ...reply.argument]],
      ]);
      $("news").textContent = "The entries clash.";
      $("sheet").scrollTop = 0;
      if (!desktop.matches && view !== "sheet") show("sheet");
    } else {
      fill(body, [summary(reply.summary, wasOpen || step?.turn?.over), ...reply.sheet]);
      body.append(build(paragraph(LEGEND + (body.querySelector(".queried") ? QUERIED : ""), "dim legend")));
      const count = markChanges(body);
      $("news").textContent = count ? `Cells changed: ${count}.` : "";
      states = new Map([...body.querySelectorAll("[data-cell]")].map(({ dataset }) => [dataset.cell, dataset.state]));
      for (const table of body.querySelectorAll(".grid, .board"))
        table.querySelector("button")?.setAttribute("tabindex", 0);
    }
    return [];
  });
}

function correction({ change: what, lines }) {
  const label = [
    build(["b", {}, [`Fix: ${what}`]]),
    ...lines.map(({ line, text }) => build(["small", {}, [`Line ${line}: ${text}`]])),
  ];
  return button(label, () => change("edit", { lines }), { class: "wide" });
}

/** Closed, it still shows its heading and the first row under that. */
function summary(nodes, open) {
  if (!nodes.length) return "";
  const [heading, ...rest] = nodes.map((node) => build(node));
  const first = [...(rest[0]?.rows?.[0]?.cells ?? [])].map((cell) => cell.textContent).join(" ");
  const title = ["summary", { class: heading.className }, [heading.textContent, ["span", {}, [` ${first}`]]]];
  return ["details", open ? { open: "" } : {}, [title, ...rest]];
}

function markChanges(parent) {
  for (const cell of parent.querySelectorAll("[data-cell]")) {
    cell.style.setProperty("--p", cell.dataset.p);
    if ((states.get(cell.dataset.cell) ?? cell.dataset.state) === cell.dataset.state) continue;
    cell.classList.add("changed");
    cell.setAttribute("aria-label", `${cell.getAttribute("aria-label")}, changed`);
  }
  return parent.querySelectorAll(".changed").length;
}

function explain(cell) {
  const { move } = cell.dataset;
  const playHere = () => {
    show(view);
    play(move);
  };
  openDetail(cell.getAttribute("aria-label"), move ? [button(`Play ${move}`, playHere, { class: "primary" })] : []);
  answer("why", { cell: cell.dataset.cell }, $("detail-body"), ({ elements }) => elements);
}

/** A grid is one stop for Tab, and the arrows move within it. */
function moveInGrid(event) {
  const [down, right] =
    { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  const from = event.target.closest("td");
  if (down === undefined || !from) return;
  event.preventDefault();
  const { rows } = from.closest("table");
  for (
    let row = from.parentNode.rowIndex + down, column = from.cellIndex + right;
    rows[row]?.cells[column];
    row += down, column += right
  ) {
    const next = rows[row].cells[column].querySelector("button");
    if (!next) continue;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    return next.focus();
  }
}

// The other views

function reveal(id) {
  for (const each of document.querySelectorAll(".view")) each.classList.toggle("shown", each.id === id);
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-current", tab.dataset.view === id);
}

function show(id) {
  const unavailable = desktop.matches ? "sheet" : "rules";
  view = id !== unavailable ? id : desktop.matches ? "log" : "sheet";
  for (const place of ["detail-body", "advice-body"]) stop($(place));
  reveal(view);
  if (view === "advice") drawAdvice();
  if (view === "rules") drawRules();
  if (view === "log") $("log").scrollTop = $("log").scrollHeight;
}

function openDetail(title, actions) {
  opener = document.activeElement;
  stop($("detail-body"));
  $("detail-title").textContent = title;
  fill($("detail-actions"), actions);
  reveal("detail");
  $("detail-title").focus();
}

function closeDetail() {
  stop($("detail-body"));
  reveal(view);
  opener?.focus();
}

function drawAdvice() {
  const select = $("advice-options");
  answer("advice", { options: select.value }, $("advice-body"), ({ notes, moves, measure, options }) => {
    const { value } = select;
    fill(
      select,
      Object.entries({ "All moves": "", ...options }).map(([label, value]) => ["option", { value }, [label]]),
    );
    Object.assign(select, { value, hidden: select.length === 1 });
    const buttons = moves.map(({ move, score, reason, likely }) => {
      const label = [
        ["b", {}, [move]],
        ["span", {}, [reason]],
        ["small", {}, [`Score ${score.toFixed(2)}.${likely && ` Likely: ${likely}`}`]],
      ];
      return button(
        label.map((node) => build(node)),
        () => play(move),
        { class: "wide" },
      );
    });
    const footer = moves.length ? `Tap a move to play it. Score: ${measure}.` : "";
    return [...notes.map((note) => paragraph(note)), ...buttons, ["hr"], paragraph(footer, "dim")];
  });
}

function drawLog() {
  const row = (text, at) =>
    button(
      [String(at + 1), text].map((part) => build(["span", {}, [part]])),
      () => editLine(at + 1, text),
    );
  fill(
    $("lines"),
    state.lines.flatMap((text, at) => (text.trim() ? [row(text, at)] : [])),
  );
}

function editLine(line, text) {
  const input = Object.assign(
    build(["input", { "aria-label": `Line ${line}`, autocomplete: "off", spellcheck: false }]),
    { value: text },
  );
  const form = build([
    "form",
    {},
    [input, ["button", { class: "primary" }, ["Save"]], button("Delete", () => change("delete", { line }))],
  ]);
  form.onsubmit = (event) => {
    event.preventDefault();
    change("edit", { lines: [{ line, text: input.value }] });
  };
  openDetail(`Line ${line}`, [form]);
}

/** Text that is being edited is left alone, and stays with the version of the file that it began from. */
async function drawRules(name = $("rule-files").value) {
  if (houseRules && name === houseRules.name && $("rule-text").value !== houseRules.old.replaceAll("\r\n", "\n"))
    return;
  const { files, error } = await call("rules");
  if (error) return fill($("rules-body"), [paragraph(error, "red")]);
  fill(
    $("rule-files"),
    Object.keys(files).map((file) => ["option", {}, [file]]),
  );
  $("rule-files").value = name = name in files ? name : Object.keys(files)[0];
  houseRules = { name, old: files[name] };
  $("rule-text").value = files[name];
}

async function tryRules(keep) {
  const edit = { ...houseRules, new: $("rule-text").value };
  const reply = await ask("rules", edit, $("rules-body"), () => tryRules(keep));
  if (!reply) return;
  fill($("rules-body"), reply.elements ?? [paragraph(reply.error, "red")]);
  if (!keep || reply.error || !(await change("rules", edit))) return;
  houseRules.old = edit.new;
  notify(`Kept in ${edit.name}.`);
}

function setHidden(hidden) {
  sessionStorage.hidden = hidden || "";
  $("app").classList.toggle("covered", hidden);
  $("cover").hidden = !hidden;
  $(hidden ? "cover" : "hide").focus();
}

// Events

/** The second tap of two would land on whatever button has taken the place of the first. */
let lastTap = { timeStamp: -Infinity };
function ignoreDoubleTap(event) {
  if (!event.detail || !event.target.closest("button") || (step?.repeats && event.target.matches("#choices *"))) return;
  const near = Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
  if (near && event.timeStamp - lastTap.timeStamp < DOUBLE_TAP.ms) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = event;
}

addEventListener("click", ignoreDoubleTap, true);
addEventListener("keydown", (event) => event.key === "Escape" && $("detail").matches(".shown") && closeDetail());
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth && state.version && !state.new) redraw();
  width = innerWidth;
});
for (const tab of document.querySelectorAll("nav button")) tab.onclick = () => show(tab.dataset.view);
$("sheet").onclick = ({ target }) => target.dataset.cell && explain(target);
$("sheet").onkeydown = moveInGrid;
$("undo").onclick = () => change("undo");
$("redo").onclick = () => change("redo");
$("hide").onclick = () => setHidden(true);
$("cover").onclick = () => setHidden(false);
$("close").onclick = closeDetail;
$("back").onclick = () => advance(draft.picks.slice(0, -1), draft.picks.length ? draft.move : "");
$("suppose").onclick = () => setSupposing(!isOn("suppose"));
$("type").onclick = () => {
  turn("type", !isOn("type"));
  drawStep();
};
$("typed").oninput = markChosen;
$("typing").onsubmit = (event) => {
  event.preventDefault();
  if (!isOn("type") && step && "typed" in step) pick($("typed").value);
  else enter([$("typed").value]);
};
$("advice-options").onchange = drawAdvice;
$("rule-files").onchange = () => drawRules();
$("try-rules").onclick = () => tryRules(false);
$("keep-rules").onclick = () => tryRules(true);

if (sessionStorage.hidden) setHidden(true);
poll();
