// The page knows no game. The server words every step and every answer; this shows them, and sends back the choices.

const POLL_MS = 1000;
const RETRY_MS = 500;
const PATIENCE_MS = 15000;
const DOUBLE_TAP = { ms: 300, pixels: 24 };
const LEGEND = "Tap a cell for the reason.\n✓ proved   – ruled out   25% the odds   * changed";
const QUERIED = "   ? may explain a yes";
const BOARD_LEGEND = "Tap a square to play it, or for its reason.\n· ruled out   25% the odds";
const NO_ENTRY = { picks: [], move: "", next: "", cell: null, typed: null };

const $ = (id) => document.getElementById(id);
const desktop = matchMedia("(min-width: 900px)");

/** All that the player has done and the log does not hold yet. It outlives a reload. */
const kept = {
  ...NO_ENTRY,
  /** Of the log that the picks were made for. */
  version: null,
  /** A change that the server has not confirmed. */
  pending: null,
  /** The lines of a what-if, or null outside one. */
  supposed: null,
  /** What was typed in the set-up, by question. */
  earlier: {},
  /** Edited rule files, by name, each with the text that the edit began from. */
  drafts: {},
  view: "sheet",
  ...JSON.parse(sessionStorage.kept ?? "{}"),
};

function keep(changes) {
  sessionStorage.kept = JSON.stringify(Object.assign(kept, changes));
}

let state = { version: null };
let step = null;
/** Taps that came before the step that they are for. */
let early = [];
let cutOff = false;
let states = new Map();

const settingUp = () => state.new || Boolean(kept.next);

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

const byKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** The focus goes to whatever has taken the place of the element that had it, or else to the question. */
function fill(parent, nodes) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren(...nodes.map((node) => build(node)));
  if (focused) (byKey(focused.dataset.key) ?? $("question")).focus({ preventScroll: true });
}

const paragraph = (text, style = "") => ["p", { class: style }, [text]];
const button = (children, onclick, attributes = {}) =>
  Object.assign(build(["button", { type: "button", ...attributes }, [children].flat()]), { onclick });

function notify(text, style = "") {
  Object.assign($("notice"), { textContent: text, className: style });
}

// The server

/** It tries until there is a reply. Null if the signal stops it. A change has an id, and so may be sent again. */
async function call(path, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  while (!signal?.aborted) {
    try {
      const response = await fetch(`api/${path}`, { ...post, signal: signal ?? AbortSignal.timeout(PATIENCE_MS) });
      const reply = response.status === 413 ? { error: "that is too long" } : await response.json();
      drawTrouble(false);
      return reply;
    } catch {
      if (signal?.aborted) break;
      drawTrouble(true);
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
  return null;
}

function drawTrouble(unreachable = cutOff) {
  cutOff = unreachable;
  const lost = kept.pending ? `Not saved yet: ${kept.pending.what}\n` : "";
  const told = [cutOff && `${lost}The server cannot be reached. Trying again…`, state.fault?.error, state.unsaved];
  const text = told.filter(Boolean).join("\n");
  if ($("trouble").textContent !== text) $("trouble").textContent = text;
}

const waiting = new Map();

function stop(place) {
  waiting.get(place)?.abort();
  waiting.delete(place);
  fill(place, []);
}

/** Null if it is cancelled, or overtaken by another question for the same place. Hanging up is what stops the work. */
async function ask(kind, body, place) {
  const controller = new AbortController();
  waiting.get(place)?.abort();
  waiting.set(place, controller);
  const order = { version: state.version, supposed: kept.supposed, ...body };
  const reply = await call(`ask/${kind}`, order, controller.signal);
  if (controller.signal.aborted) return null;
  waiting.delete(place);
  if (reply.stale) adopt(reply.state);
  return reply.stale ? null : reply;
}

/** `place` gets the nodes that `show` makes of the reply, or else the error. */
async function answer(kind, body, place, show) {
  const beside = (style, text, ...action) => [["p", { class: style }, [["span", {}, [text]], button(...action)]]];
  const cancel = () => {
    stop(place);
    fill(
      place,
      beside("beside", "Cancelled.", "Try again", () => answer(kind, body, place, show)),
    );
  };
  fill(place, beside("beside wait", "Thinking…", "Cancel", cancel));
  const reply = await ask(kind, body, place);
  if (reply) fill(place, reply.error ? [paragraph(reply.error, "red")] : show(reply));
  return reply;
}

/** `what` names it for the player, should it fail. The server refuses a change to any version but the current one. */
function change(kind, what, body = {}) {
  if (kept.pending) return;
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  keep({ pending: { kind, what, order: { ...body, version: state.version, id } } });
  sendPending();
}

async function sendPending() {
  const { kind, what, order } = kept.pending;
  $("entry").ariaBusy = true;
  const reply = await call(`change/${kind}`, order);
  const made = "told" in reply;
  const isEntry = kind === "add" || kind === "start";
  keep({ pending: null, ...(isEntry && (made ? { ...NO_ENTRY, supposed: null, earlier: {} } : stepBack())) });
  if (made && kind === "start") {
    keep({ view: "sheet", byHand: false });
    states = new Map();
  }
  if (made && kind === "rules") forgetDraft(order.name);
  const before = state.version;
  adopt(reply.state ?? (await call("state")), made);
  if (state.version === before) advance();
  if (made) {
    closeDetail();
    notify(reply.told);
  } else if (reply.error) notify(`Not saved: ${reply.error}`, "red");
  else if (kind === "add" && state.lines.at(-1) === order.lines.at(-1)) notify(`Already in the log: ${what}`);
  else notify(`The log had just changed, so this was not saved: ${what}`, "red");
  if (kind === "rules") {
    markFault(reply);
    fill($("rules-body"), [
      made ? paragraph(`${reply.told}\nUndo takes it back.`) : paragraph($("notice").textContent, "red"),
    ]);
  }
}

async function poll() {
  const asked = state;
  const reply = await call(`state?known=${state.version}`);
  if (reply.error) $("trouble").textContent = reply.error;
  else if (state === asked && !kept.pending) adopt(reply);
  setTimeout(poll, POLL_MS);
}

function adopt(next, byMe = false) {
  if (next.error) return;
  const before = state;
  state = { ...state, ...next };
  drawTrouble();
  if (state.version === before.version && state.fault?.error === before.fault?.error) return;
  if (kept.version !== state.version) {
    keep({ ...NO_ENTRY, typed: kept.byHand ? kept.typed : null, version: state.version });
    closeDetail();
  }
  if (state.new) keep({ supposed: null });
  document.title = `${state.name} · pyreason`;
  notify(state.last?.length ? `Last: ${state.last}` : "");
  if (state.fault) keep(state.fault.file in state.rules ? { view: "rules", file: state.fault.file } : { view: "log" });
  drawRules(byMe ? state.rules : before.rules);
  redraw();
}

function redraw() {
  advance();
  if (state.new) return;
  drawLog();
  drawSheet();
  show(kept.view);
}

// The entry

async function advance(changes = {}) {
  if (kept.pending) return;
  keep(changes);
  $("entry").ariaBusy = true;
  $("app").classList.toggle("new", settingUp());
  $("app").classList.toggle("supposing", Boolean(kept.supposed));
  const { picks, move, next } = kept;
  const reply = state.fault ? {} : await ask(settingUp() ? "set_up" : "step", { picks, move, next }, $("entry"));
  if (!reply) return;
  if (reply.lines) return enter(reply.lines);
  if (reply.error || reply.refused) notify(reply.error ?? reply.refused, "red");
  else if (settingUp()) notify("");
  if (reply.error && (picks.length || move || next)) return advance(stepBack());
  if (reply.refused) keep({ picks: reply.picks, typed: picks[reply.picks.length] });
  const before = step;
  step = { question: "Type a line", choices: [], others: [], ...reply };
  drawStep();
  $("entry").ariaBusy = false;
  if (!picks.length || step.question !== before?.question || !step.choices.includes(early[0])) early = [];
  else return pick(early.shift());
  if (step.hint) $("hint").textContent = (await ask("hint", { picks, move }, $("hint")))?.hint ?? "";
}

/** To the step before, which gets back what was typed there. */
function stepBack() {
  if (kept.byHand && !settingUp()) return {};
  const typed = step?.choices.length || step?.others.length || settingUp() ? null : kept.picks.at(-1);
  return kept.picks.length ? { picks: kept.picks.slice(0, -1), typed } : NO_ENTRY;
}

function pick(choice) {
  if ($("entry").ariaBusy === "true") return early.push(choice);
  if (settingUp() && !$("typing").hidden) kept.earlier[step.question] = choice;
  advance({ picks: [...kept.picks, choice], typed: null });
}

function enter(lines) {
  if (settingUp()) change("start", "the new game", { lines });
  else if (kept.supposed) suppose([...kept.supposed, ...lines]);
  else change("add", lines.join("; "), { lines });
}

function drawStep() {
  const focused = $("entry").contains(document.activeElement) && document.activeElement;
  const byHand = kept.byHand && !settingUp();
  const begun = Boolean(kept.picks.length || kept.move || kept.next);
  const over = step.turn?.over && !begun && !byHand;
  const shown = byHand ? { question: "Type a line" } : over ? { question: step.turn.words } : step;
  const { question, so_far = "", choices = [], others = [], blank, separator } = shown;
  const longest = Math.max(0, ...choices.map((choice) => choice.length));
  stop($("hint"));
  $("turn").textContent = settingUp() ? "A new game" : step.turn?.over ? "Game over" : step.turn?.words || state.name;
  $("so-far").textContent = so_far;
  $("asked").textContent = question;
  $("scores").textContent = over ? step.turn.scores : "";
  $("back").hidden = byHand || !begun;
  $("why").hidden = byHand || !kept.cell;
  $("suppose").hidden = $("type").hidden = !$("back").hidden;
  $("type").ariaPressed = Boolean(byHand);
  $("again").hidden = !over || Boolean(kept.supposed);
  $("typing").hidden = over || !(separator || choices.length + others.length === 0);
  $("typed").value = kept.typed ?? (settingUp() ? (kept.earlier[question] ?? step.typed ?? "") : "");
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
  markSquare();
  if (focused) $($("typing").hidden || separator ? "question" : "typed").focus();
}

const chosen = () =>
  $("typed")
    .value.split(step.separator.trim())
    .map((name) => name.trim())
    .filter(Boolean);

function setChosen(names) {
  keep({ typed: ($("typed").value = names.join(step.separator)) });
  markChosen();
}

function toggle(choice) {
  const others = chosen().filter((name) => name !== choice);
  setChosen(others.length < chosen().length && !step.repeats ? others : [...chosen(), choice]);
}

/** Where a second tap on a choice adds it again, each one that was made has a button that takes it off. */
function markChosen() {
  const names = step?.separator && settingUp() ? chosen() : [];
  const remove = (name, at) =>
    button(`${name} ×`, () => setChosen(chosen().toSpliced(at, 1)), { "aria-label": `Remove ${name}` });
  fill($("chosen"), step?.repeats ? names.map(remove) : []);
  if (step?.separator) for (const each of $("choices").children) each.ariaPressed = names.includes(each.textContent);
}

function play(move, cell = null) {
  closeDetail();
  $("question").focus();
  advance({ ...NO_ENTRY, move, cell, byHand: false });
}

/** The what-if that has these lines; null leaves it. Lines that do not read are refused, as they would be in the log. */
async function suppose(supposed) {
  $("entry").ariaBusy = true;
  const reply = supposed?.length ? await ask("step", { supposed }, $("entry")) : {};
  if (!reply || kept.pending) return;
  notify(reply.error ?? (supposed?.length ? `Supposed: ${supposed.at(-1)}` : ""), reply.error && "red");
  if (reply.error) return advance(stepBack());
  keep({ ...NO_ENTRY, supposed });
  closeDetail();
  redraw();
}

/** An entry that is half made is all that it takes back. */
function undo() {
  if (kept.picks.length || kept.move) {
    notify("The entry that you had begun was dropped. The log is as it was.");
    advance(NO_ENTRY);
  } else if (kept.supposed) suppose(kept.supposed.slice(0, -1));
  else change("undo", "undo");
}

// The sheet

function drawSheet() {
  const body = $("sheet-body");
  if (state.fault) return fill(body, []);
  answer("sheet", { width: body.clientWidth || innerWidth }, $("sheet-wait"), (reply) => {
    if (reply.clash) {
      const corrections = kept.supposed ? [] : reply.corrections.map(correction);
      fill(body, [["div", { class: "clash" }, [...reply.clash, ...corrections, ["hr"], ...reply.argument]]]);
      $("news").textContent = "The entries clash.";
      $("sheet").scrollTop = 0;
      if (!desktop.matches && kept.view === "advice") show("sheet");
      return [];
    }
    fill(body, [summary(reply.summary), ...reply.sheet]);
    const legend = body.querySelector(".grid")
      ? LEGEND + (body.querySelector(".queried") ? QUERIED : "")
      : BOARD_LEGEND;
    body.append(build(paragraph(legend, "dim legend")));
    const count = markChanges(body);
    $("news").textContent = count ? `Cells changed: ${count}.` : "";
    for (const table of body.querySelectorAll(".grid, .board")) {
      table.querySelector("button")?.setAttribute("tabindex", 0);
      table.style.setProperty("--rows", table.rows.length - 1);
      table.style.setProperty("--columns", table.rows[0].cells.length - 1);
    }
    markSquare();
    return [];
  });
}

function correction({ change: what, lines }) {
  const label = [
    build(["b", {}, [`Fix: ${what}`]]),
    ...lines.map(({ line, text }) => build(["small", {}, [`Line ${line}: ${text}`]])),
  ];
  const edits = lines.map(({ line, text }) => [line, text]);
  return button(label, () => change("edit", what, { edits }), { class: "wide" });
}

/** Closed, it still shows its heading and the first row under that. */
function summary(nodes) {
  if (!nodes.length) return "";
  const [heading, ...rest] = nodes.map((node) => build(node));
  const first = [...(rest[0]?.rows?.[0]?.cells ?? [])].map((cell) => cell.textContent).join(" ");
  const title = [heading.textContent, ["span", {}, [` ${first}`]]];
  const details = build([
    "details",
    {},
    [["summary", { class: heading.className, "data-key": "summary" }, title], ...rest],
  ]);
  return Object.assign(details, { open: kept.open ?? desktop.matches, ontoggle: () => keep({ open: details.open }) });
}

function markChanges(parent) {
  const cells = [...parent.querySelectorAll("[data-state]")];
  for (const cell of cells) {
    cell.style.setProperty("--p", cell.dataset.p);
    if ((states.get(cell.dataset.key) ?? cell.dataset.state) === cell.dataset.state) continue;
    cell.classList.add("changed");
    cell.ariaLabel += ", changed";
  }
  if (!kept.supposed?.length) states = new Map(cells.map(({ dataset }) => [dataset.key, dataset.state]));
  return parent.querySelectorAll(".changed").length;
}

function markSquare() {
  document.querySelector(".board .picked")?.classList.remove("picked");
  byKey(kept.cell?.key)?.classList.add("picked");
}

/** A square that can be played begins its move, and any other cell gives its reason. */
function tapCell({ dataset: { key, move }, ariaLabel: title }) {
  if (move) play(move, { key, title });
  else openDetail({ kind: "why", key, title });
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
  $("app").dataset.view = id;
  for (const each of document.querySelectorAll(".view")) each.classList.toggle("shown", each.id === id);
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-current", tab.dataset.view === id);
}

function show(id) {
  const unavailable = (id === "sheet" && desktop.matches) || (id === "rules" && $("rules-tab").hidden);
  keep({ view: unavailable ? "log" : id });
  stop($("advice-body"));
  drawDetail();
  if (kept.view === "advice") drawAdvice();
  if (kept.view === "log") $("log").scrollTop = $("log").scrollHeight;
}

/** A detail is an entry in the browser's history, so that Back closes it and a reload does not. */
function openDetail(detail) {
  history[history.state ? "replaceState" : "pushState"](detail, "");
  keep({ fields: {} });
  drawDetail();
  $("detail-title").focus();
}

function closeDetail() {
  if (!history.state) return;
  history.replaceState(null, "");
  history.back();
  drawDetail();
}

let opener = null;

function drawDetail() {
  const { kind, key, title, line } = history.state ?? {};
  stop($("detail-body"));
  reveal(kind ? "detail" : kept.view);
  if (!kind && opener) (byKey(opener) ?? $("question")).focus();
  opener = key;
  $("detail-title").textContent = title;
  if (kind === "why") answer("why", { name: key }, $("detail-body"), ({ elements }) => elements);
  if (kind === "line") {
    const save = (text) => change("edit", text, { edits: [[line, text]] });
    const remove = button("Delete", () => change("delete", `deleting line ${line}`, { line }));
    fill($("detail-body"), [field(title, state.lines[line - 1], "Save", save, remove)]);
  }
  if (kind === "rename") {
    const rename = (old) => field(old, old, "Rename", (name) => change("rename", name, { old, new: name }));
    fill($("detail-body"), state.players.map(rename));
  }
}

function field(label, value, action, submit, ...more) {
  const input = build(["input", { "aria-label": label, autocomplete: "off", spellcheck: false }]);
  input.value = kept.fields?.[label] ?? value;
  input.oninput = () => keep({ fields: { ...kept.fields, [label]: input.value } });
  const form = build(["form", {}, [input, ["button", { class: "primary" }, [action]], ...more]]);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(input.value);
  };
  return form;
}

function drawAdvice() {
  const select = $("advice-options");
  answer("advice", { name: select.value }, $("advice-body"), ({ notes, moves, measure, options }) => {
    const { value } = select;
    fill(
      select,
      ["All moves", ...options].map((label) => ["option", {}, [label]]),
    );
    Object.assign(select, { value: options.includes(value) ? value : "All moves", hidden: !options.length });
    const buttons = moves.map(({ move, score, reason, likely, due }) => {
      const label = [
        ["b", {}, [move]],
        ["span", {}, [reason]],
        ["small", {}, [`Score ${score.toFixed(2)}. ${likely}`]],
      ].map((node) => build(node));
      return Object.assign(
        button(label, () => play(move), { class: "wide" }),
        { disabled: !due && !kept.supposed },
      );
    });
    const invitation = buttons.some((each) => !each.disabled)
      ? "Tap a move to play it."
      : "It is not your turn to make these.";
    const told = moves.length ? [paragraph(invitation, "dim"), ...buttons, paragraph(`Score: ${measure}.`, "dim")] : [];
    return [...notes.map(([note, move]) => (move ? button(note, () => play(move), { class: "wide" }) : paragraph(note))), ...told];
  });
}

function drawLog() {
  const row = (number, text, onclick) => {
    const parts = [number, text].map((part) => build(["span", {}, [part]]));
    return Object.assign(button(parts, onclick, { "data-key": number }), {
      disabled: Boolean(kept.supposed || state.solo),
    });
  };
  const edit = (line) => () => openDetail({ kind: "line", key: String(line), title: `Line ${line}`, line });
  const rows = state.lines.flatMap((text, at) => (text.trim() ? [row(String(at + 1), text, edit(at + 1))] : []));
  fill($("lines"), [...rows, ...(kept.supposed ?? []).map((text) => row("if", text))]);
  $("story").textContent = state.story ?? "";
  $("rename").hidden = !state.players?.length;
  $("app").classList.toggle("solo", Boolean(state.solo));
}

// The rules

const withoutReturns = (text) => text.replace(/\r\n?/g, "\n");

/** `before` has the files as they were last seen, to tell whether another program has changed this one. */
function drawRules(before = state.rules) {
  const names = Object.keys(state.rules);
  $("rules-tab").hidden = !names.length;
  if (!names.length) return;
  const name = names.includes(kept.file) ? kept.file : names[0];
  const [saved, draft] = [state.rules[name], kept.drafts[name]];
  keep({ file: name });
  fill(
    $("rule-files"),
    names.map((file) => ["option", {}, [file]]),
  );
  $("rule-files").value = name;
  const text = draft?.new ?? withoutReturns(saved);
  if ($("rule-text").value !== text) $("rule-text").value = text;
  markFault(state.fault);
  const settle = (choice) => () => {
    choice();
    drawRules();
  };
  const choices = [
    button(
      "Take theirs",
      settle(() => forgetDraft(name)),
    ),
    button(
      "Go on with mine",
      settle(() => keep({ drafts: { ...kept.drafts, [name]: { ...draft, old: saved } } })),
    ),
  ];
  const news = `Another program has changed ${name}`;
  if (draft && draft.old !== saved)
    fill($("rules-news"), [paragraph(`${news} since you began.`, "yellow bold"), ...choices]);
  else
    fill($("rules-news"), (before[name] ?? saved) === saved ? [] : [paragraph(`${news}; this is its text.`, "yellow")]);
}

function forgetDraft(name) {
  delete kept.drafts[name];
  keep();
}

function editRules() {
  const { file: name, drafts } = kept;
  const draft = { old: state.rules[name], ...drafts[name], new: $("rule-text").value };
  keep({ drafts: { ...drafts, [name]: draft } });
  if (draft.new === withoutReturns(state.rules[name])) forgetDraft(name);
  markFault(null);
}

/** Numbers the lines, and brings the one that an error names into view. */
function markFault(error) {
  const faulty = error?.file === kept.file ? error.line : null;
  const numbers = $("rule-text")
    .value.split("\n")
    .map((_, at) => paragraph(String(at + 1), at + 1 === faulty ? "faulty" : ""));
  fill($("rule-numbers"), numbers);
  const marked = $("rule-numbers").querySelector(".faulty");
  $("rule-text").ariaInvalid = Boolean(marked);
  if (marked) $("rule-text").scrollTop = marked.offsetTop - $("rule-text").clientHeight / 2;
  $("rule-numbers").scrollTop = $("rule-text").scrollTop;
}

const ruleEdit = () => ({ name: kept.file, old: state.rules[kept.file], new: $("rule-text").value });

async function tryRules() {
  if (state.fault)
    return fill($("rules-body"), [paragraph("There is no sheet to compare with. Keep checks your text.")]);
  markFault(await answer("rules", ruleEdit(), $("rules-body"), ({ elements }) => elements));
}

function setHidden(hidden) {
  keep({ hidden });
  $("app").classList.toggle("covered", hidden);
  $("cover").hidden = !hidden;
  $(hidden ? "cover" : "hide").focus();
}

// Events

/**
 * The second tap of two would land on whatever button has taken the place of the first. So it counts only as the same
 * choice again, and only where the same question is asked again, as for the letters of a word.
 */
let lastTap = { timeStamp: -Infinity };
function guardDoubleTap(event) {
  const target = event.target.closest("button");
  if (!event.detail || !target || (step?.repeats && target.matches("#choices *"))) return;
  const { clientX, clientY, timeStamp } = event;
  const near = Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
  if (!near || timeStamp - lastTap.timeStamp >= DOUBLE_TAP.ms) {
    const choice = target.matches("#choices *") && !step.separator ? target.textContent : null;
    lastTap = { clientX, clientY, timeStamp, choice, question: step?.question };
    return;
  }
  event.preventDefault();
  event.stopPropagation();
  lastTap.timeStamp = timeStamp;
  const { choice, question } = lastTap;
  if (kept.picks.length && step.question === question && step.choices.includes(choice)) pick(choice);
}

addEventListener("click", guardDoubleTap, true);
addEventListener("keydown", (event) => event.key === "Escape" && closeDetail());
addEventListener("popstate", () => state.version && drawDetail());
let width = innerWidth;
addEventListener("resize", () => {
  if (width !== innerWidth && state.version && !state.new) {
    drawSheet();
    show(kept.view);
  }
  width = innerWidth;
});
for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => {
    closeDetail();
    show(tab.dataset.view);
  };
}
for (const each of document.querySelectorAll("[data-next]")) {
  each.onclick = () =>
    state.solo ? change("start", "the new game") : advance({ ...NO_ENTRY, next: each.dataset.next });
}
$("sheet").onclick = ({ target }) => target.dataset.state && tapCell(target);
$("sheet").onkeydown = moveInGrid;
$("undo").onclick = undo;
$("redo").onclick = () => change("redo", "redo");
$("rename").onclick = () => openDetail({ kind: "rename", key: "rename", title: "Rename a player" });
$("hide").onclick = () => setHidden(true);
$("cover").onclick = () => setHidden(false);
$("close").onclick = closeDetail;
$("why").onclick = () => openDetail({ kind: "why", ...kept.cell });
$("back").onclick = () => advance({ ...stepBack(), typed: null });
$("suppose").onclick = () => suppose([]);
$("leave").onclick = () => suppose(null);
$("enter-all").onclick = () =>
  kept.supposed.length ? change("add", kept.supposed.join("; "), { lines: kept.supposed }) : suppose(null);
$("type").onclick = () => {
  keep({ byHand: !kept.byHand });
  drawStep();
};
$("typed").oninput = () => {
  keep({ typed: $("typed").value });
  if (settingUp()) keep({ earlier: { ...kept.earlier, [step.question]: kept.typed } });
  markChosen();
};
$("typing").onsubmit = (event) => {
  event.preventDefault();
  if ($("entry").ariaBusy === "true") return;
  if (settingUp() || (!kept.byHand && step.turn)) pick($("typed").value);
  else enter([$("typed").value]);
};
$("advice-options").onchange = drawAdvice;
$("rule-files").onchange = () => {
  keep({ file: $("rule-files").value });
  stop($("rules-body"));
  drawRules();
};
$("rule-text").oninput = editRules;
$("rule-text").onscroll = () => ($("rule-numbers").scrollTop = $("rule-text").scrollTop);
$("try-rules").onclick = tryRules;
$("keep-rules").onclick = () => change("rules", kept.file, { ...ruleEdit(), ...kept.drafts[kept.file] });

if (kept.hidden) setHidden(true);
if (kept.pending) await sendPending();
poll();
