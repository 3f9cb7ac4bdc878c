// The server writes every view. This sends the keys to it, and keeps what is typed until it is saved.

const main = document.querySelector("main");
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...main.querySelectorAll(selector)];
const isBusy = () => main.ariaBusy === "true";
const isText = (element) => element.matches("textarea, select, input:not([type=checkbox])");

const GONE = "Not saved: the desk has stopped. Run qbank review again, and use its new address. All that was saved is safe.";
const SLOW = 400; // milliseconds before a wait is worth a word

const tab = (sessionStorage.tab ??= crypto.randomUUID());
const LATER = 250; // milliseconds before the maths that is out of view is laid out
let at = "";
let shown; // the view, as it came
let later;
let recalled = -1; // which earlier comment the box shows
let ahead; // what saving the item in view will show, with its pictures decoded
let saving; // a promise, while the item before this one is being saved
let unsaved; // that item and its fault, if it was refused and the marker has not been taken back yet
let typedIn; // the id of the box that was last typed in, on this item
let isBegun = false; // whether the marker may have started on the item in view

// Talking to the server

async function fetched(address, form) {
  const post = form && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ...form, tab }) };
  try {
    const response = await fetch(address, post);
    if (response.headers.get("Content-Type") === "application/json") {
      return { ...(await response.json()), outdated: response.status === 409 };
    }
    return { fault: response.status === 403 ? GONE : `Not saved: the desk failed (${response.status} ${response.statusText}).` };
  } catch {
    return { fault: GONE };
  }
}

const viewAt = (place, step = 0) => `view?${new URLSearchParams({ at: place, step, tab })}`;

// Keys wait while it is busy, so that none falls on an item that has not been seen.
async function ask(address, form) {
  if (isBusy() && at) return;
  main.ariaBusy = "true";
  const slow = setTimeout(() => (one("#said").textContent = "Working…"), SLOW);
  await saving;
  let answer;
  const box = unsaved ? unsaved.typedIn : typedIn;
  if (unsaved) answer = { ...unsaved, ...(await fetched(viewAt(unsaved.at))), fault: unsaved.fault };
  else {
    answer = await fetched(address, form);
    if (form?.at && !answer.fault) sessionStorage.removeItem(form.at);
    if (answer.outdated) answer = { ...(await fetched(viewAt(at))), fault: answer.fault };
  }
  unsaved = undefined;
  clearTimeout(slow);
  one("#said").textContent = answer.said ?? "";
  one("#fault").textContent = answer.fault ?? "";
  if (answer.bar) one("#bar").innerHTML = answer.bar;
  if (answer.view) {
    show(await prepared(answer));
    lookAhead();
  }
  if (answer.fault && box) typeAgain(box);
  main.ariaBusy = "false";
}

// What was refused is typed again in its box. Anywhere else, its digits and letters would award steps.
function typeAgain(id) {
  typedIn = id;
  const box = document.getElementById(id);
  box?.focus();
  if (id === "text") box?.select();
}

const go = (place, step) => ask(viewAt(place, step));

function parsed(view) {
  return Object.assign(document.createElement("div"), { innerHTML: view });
}

async function prepared({ at, view }) {
  const holder = parsed(view);
  await Promise.allSettled([...holder.querySelectorAll("img[src]")].map((image) => image.decode()));
  return { at, view, holder };
}

async function lookAhead() {
  const from = shown;
  if (!one("[data-action=settle]")) return;
  const answer = await fetched(`ahead?${new URLSearchParams({ at })}`);
  const next = answer.view && (await prepared(answer));
  if (from === shown) ahead = next;
}

// The next item is shown while this one is saved. Nothing more is asked of the server until it has answered, and a
// refusal brings the marker back: at once, or with their next command if keys may be on their way to the new item.
async function saveBehind(form) {
  const left = { at, view: shown.view, typedIn };
  one("#said").textContent = "Saving…";
  one("#fault").textContent = "";
  main.dataset.saving = "";
  show(ahead);
  const slow = setTimeout(() => (isBegun = true), SLOW);
  const answer = await fetched("settle", form);
  clearTimeout(slow);
  const isFree = !isBegun && !isBusy();
  one("#said").textContent = one("#said").textContent.replace("Saving…", answer.said ?? "");
  if (answer.fault) {
    unsaved = { ...left, fault: answer.fault };
    one("#fault").textContent = `The item before this one is not saved, and Enter goes back to it. ${answer.fault}`;
    if (isFree) go(left.at);
  } else {
    sessionStorage.removeItem(left.at);
    one("#bar").innerHTML = answer.bar;
    const fresh = parsed(answer.view);
    const seenIn = (view) => view.querySelector("[data-seen]")?.dataset.seen;
    if (answer.at === at && seenIn(fresh) === seenIn(main)) {
      one("#earlier")?.replaceWith(fresh.querySelector("#earlier"));
      lookAhead();
    } else if (isFree) go(answer.at); // something else has changed the one in view
  }
  saving = undefined;
  delete main.dataset.saving;
}

function show(next) {
  shown = next;
  at = next.at;
  ahead = undefined;
  isBegun = false;
  typedIn = undefined;
  recalled = -1;
  history.replaceState(null, "", `#${at}`);
  main.replaceChildren(...next.holder.childNodes);
  scrollTo(0, 0);
  layOutMaths();
  restoreDraft();
  const first = one("[data-first]");
  first?.focus({ preventScroll: true });
  first?.select?.();
  // A wide table or formula can then be scrolled by keyboard.
  for (const wide of all(".table, .formulas")) if (wide.scrollWidth > wide.clientWidth) wide.tabIndex = 0;
  if (one("[data-again]")) setTimeout(again, 500);
}

// A long solution has thousands of symbols. Those in view come first, so that the next answer appears at once.
function layOutMaths() {
  const unwrap = (maths) => (maths.outerHTML = maths.text);
  for (const pane of all(".pane")) {
    for (const maths of pane.querySelectorAll("script")) {
      const bottom = Math.min(innerHeight, pane.getBoundingClientRect().bottom);
      if (maths.parentElement.getBoundingClientRect().top > bottom) break;
      unwrap(maths);
    }
  }
  clearTimeout(later);
  later = setTimeout(() => all("script").forEach(unwrap), LATER);
}

function again() {
  if (!one("[data-again]")) return;
  if (isBusy()) setTimeout(again, 500);
  else go(at);
}

function valuesOf(form) {
  const data = new FormData(form);
  return { ...Object.fromEntries(data), steps: data.getAll("steps").map(Number) };
}

function save(form) {
  const { action, at = "", seen = "" } = form.dataset;
  const values = { ...valuesOf(form), at, seen };
  if (action !== "settle" || !ahead || isBusy() || !values.text.trim()) return ask(action, values);
  keepDraft();
  saving = saveBehind(values);
}

async function undo() {
  await saving; // until then, the bar has the decision before
  if (one("#undo") || unsaved) ask("undo", { decision: Number(one("#undo")?.dataset.decision) });
}

// What is typed but not yet saved outlasts a reload, and a look at another item.

function keepDraft() {
  const form = one("[data-action=settle]");
  if (form) sessionStorage.setItem(at, JSON.stringify({ ...valuesOf(form), typedIn }));
}

function restoreDraft() {
  const draft = JSON.parse(sessionStorage.getItem(at));
  if (!draft) return;
  typedIn = draft.typedIn;
  for (const field of all("[name]")) {
    if (field.type === "checkbox") field.checked = [draft[field.name]].flat().map(String).includes(field.value);
    else field.value = draft[field.name] ?? "";
  }
  one("#said").textContent += " What you entered here is not saved yet.";
}

// Steps and slips

function setMark(mark) {
  one("#text").value = mark;
  if (typedIn === "text") typedIn = undefined;
}

function addSteps() {
  const sum = all("[name=steps]:checked").reduce((total, step) => total + Number(step.dataset.marks), 0);
  setMark(Number(sum.toFixed(6)));
}

function nameSlip(slip) {
  for (const other of all("[name=slip]")) other.checked &&= other === slip;
  const steps = all("[name=steps]");
  const isUnmarked = ["", "blank"].includes(one("#text").value);
  // Work that follows from a slip keeps its marks.
  const spoilt = steps.find((step) => Number(step.value) >= Number(slip.dataset.atStep));
  if (slip.checked && isUnmarked && spoilt) {
    for (const step of steps) step.checked = step !== spoilt;
    addSteps();
  }
}

function give(isFull) {
  for (const step of all("[name=steps]")) step.checked = isFull;
  if (isFull) for (const slip of all("[name=slip]")) slip.checked = false;
  setMark(isFull ? one("[data-marks]").dataset.marks : 0);
  keepDraft();
}

function saveAs(word) {
  for (const box of all("[type=checkbox]")) box.checked = false;
  setMark(word);
  save(one("form"));
}

function recall(box, step) {
  const earlier = JSON.parse(one("#earlier").dataset.earlier);
  if (box.value !== (earlier[recalled] ?? "")) return false;
  recalled = Math.max(-1, Math.min(earlier.length - 1, recalled + step));
  box.value = earlier[recalled] ?? "";
  keepDraft();
  return true;
}

// The whole page

function turnTo(step) {
  const pages = all("dialog figure");
  const next = pages.at((pages.findIndex((page) => !page.hidden) + step) % pages.length);
  for (const page of pages) page.hidden = page !== next;
  next.querySelector("img").src = next.querySelector("img").dataset.src;
}

function openPage() {
  if (!one("dialog")) return;
  turnTo(0);
  one("dialog").showModal();
  one("dialog").focus();
}

// Keys. Each of these gives true if it has used the key.

function inDialog({ key, target }) {
  if (key === "ArrowRight" || key === "ArrowLeft") turnTo(key === "ArrowRight" ? 1 : -1);
  else if (key.toLowerCase() === "p" || (key === " " && !target.matches("button"))) one("dialog").close();
  else return false;
  return true;
}

function anywhere(event) {
  const { key, target } = event;
  const isEdited = isText(target) && target.value !== target.defaultValue;
  const step = { PageDown: 1, PageUp: -1 }[key] ?? (isText(target) ? 0 : { ArrowRight: 1, ArrowLeft: -1 }[key]);
  if (event.ctrlKey || event.metaKey) {
    if (key.toLowerCase() !== "z" || event.shiftKey || isEdited) return false;
    if (!event.repeat) undo();
  } else if (event.altKey) {
    if (event.code !== "KeyP") return false;
    openPage();
  } else if (step && one("[data-step]")) go(at, step);
  else if (key === "Escape" && isText(target) && target.closest("[data-marks]")) one(".scheme").focus({ preventScroll: true });
  else if (key === "Escape") go("overview");
  else if (key === "Enter" && !event.shiftKey && !target.matches("a, button") && (target.form || one("[data-step]"))) {
    if (!event.repeat) save(target.form ?? one("form"));
  } else return false;
  return true;
}

function inText({ key, target }) {
  const step = { ArrowUp: 1, ArrowDown: -1 }[key];
  if (step && target.id === "comment") return recall(target, step);
  if (!target.matches(".cell #text")) return false;
  if (step) go(at, -step);
  else if (key === " " && target.selectionEnd - target.selectionStart === target.value.length) openPage();
  else return false;
  return true;
}

function scrolled({ key, shiftKey, target }) {
  const way = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (way && target.matches(".scheme")) one(shiftKey ? "#slips" : "#steps")?.scrollBy(0, 120 * way);
  return false;
}

function shortcut({ key, ctrlKey, metaKey, altKey }) {
  const control = all("[data-key]").find((each) => each.dataset.key === key.toLowerCase());
  if (!control || ctrlKey || metaKey || altKey) return false;
  if (!isText(control)) control.click();
  else control.focus();
  if (control.id === "text") control.select();
  if (control.type === "checkbox") control.scrollIntoView({ block: "nearest" });
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const isBrowsers = event.ctrlKey || event.metaKey || /^F\d/.test(event.key);
  let used;
  isBegun = true;
  if (isBusy() || (event.repeat && ["enter", "x", "b"].includes(event.key.toLowerCase()) && !isText(event.target))) used = !isBrowsers;
  else if (one("dialog[open]")) used = inDialog(event);
  else used = anywhere(event) || (isText(event.target) ? inText(event) : scrolled(event) || shortcut(event));
  if (used) event.preventDefault();
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-go], button[type=button]");
  if (!control) return;
  event.preventDefault();
  const { go: place, step, give: marks, save: word } = control.dataset;
  if (isBusy()) return;
  if (place) go(place);
  else if (step) go(at, step);
  else if (marks) give(marks === "all");
  else if (word) saveAs(word);
  else ({ undo, whole: openPage, turn: () => turnTo(1), close: () => one("dialog").close() })[control.id]();
  if (marks) one(".scheme").focus({ preventScroll: true }); // so that Enter saves
});

addEventListener("pointerdown", () => (isBegun = true));
addEventListener("beforeunload", (event) => (saving || unsaved) && event.preventDefault());

main.addEventListener("input", ({ target }) => {
  if (isText(target)) typedIn = target.id;
  if (target.name === "steps") addSteps();
  if (target.name === "slip") nameSlip(target);
  keepDraft();
});

main.addEventListener("submit", (event) => {
  event.preventDefault();
  save(event.target);
});

addEventListener("hashchange", () => go(location.hash.slice(1)));
go(location.hash.slice(1));
