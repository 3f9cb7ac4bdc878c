// The page itself: one question at a time, with a log of hints and verdicts.

const $ = (id) => document.getElementById(id);
const titled = (name) => escaped(name[0].toUpperCase() + name.slice(1));
const mistakeNamed = (name) => DATA.mistakes.find((each) => each.name === name);
const inputs = () => [...$("fields").querySelectorAll("input")];

const attempts = new Attempts();
let progress = new Progress(attempts.all());
const tutor = new Tutor(progress);
let number = 1; // of the present question
let round; // the present question and how it is going

function pose() {
  const { question, revisits } = tutor.next(progress, $("topic").value, $("level").value);
  round = { question, waiting: [...question.prompts], made: new Set() };
  $("heading").innerHTML = `${said(WORDS.question, { number })} <span class="tags"><span>${titled(DATA.topics[question.topic])}</span> <span>${titled(WORDS.levels[question.level])}</span></span>`;
  $("revisits").hidden = !revisits;
  $("revisits").innerHTML = revisits ? said(WORDS.revisits, { slip: unpack(mistakeNamed(revisits).label) }) : "";
  $("stem").innerHTML = unpack(question.stem);
  $("log").innerHTML = $("working").innerHTML = "";
  $("form").hidden = $("solution").open = false;
  $("after").hidden = true;
  ask();
}

function ask() {
  const [prompt] = round.waiting;
  round.tries = round.hints = 0;
  const { prompts } = round.question, place = { number: prompts.indexOf(prompt) + 1, total: prompts.length };
  const which = prompts.length > 1 ? ` <span class="quiet">${said(WORDS.which, place)}</span>` : "";
  const legend = prompt.symbol ? said(WORDS.find, { part: unpack(prompt.named) }) + which : said(WORDS.choose);
  $("fields").innerHTML = `<legend>${legend}</legend>${prompt.choices ? choices(prompt) : boxes(prompt)}`;
  $("unreadable").textContent = "";
  $("hint").disabled = !prompt.hints.length;
  [round.box] = inputs();
  letScroll();
}

function choices(prompt) {
  return prompt.choices.map(({ label, text }, index) =>
    `<label class="choice"><input type="radio" name="choice" value="${index}">${label && `<b>${label}</b>`}<span>${unpack(text)}</span></label>`).join("");
}

/** A box for each entry. A phone's decimal keypad may have no minus key, so a button stands in for it. */
function boxes({ name, rows, columns }) {
  const entries = rows * columns, grid = rows > 1 && columns > 1;
  const label = (entry) => (entries === 1 ? name : filled(grid ? WORDS.inRow : WORDS.inList,
    { name, entries, entry: entry + 1, row: Math.floor(entry / columns) + 1, column: (entry % columns) + 1 }));
  const all = Array.from({ length: entries }, (_, entry) =>
    `<input type="text" inputmode="decimal" autocapitalize="off" spellcheck="false" aria-label="${escaped(label(entry))}">`);
  return `<div class="entry"><div class="boxes" style="--columns:${grid ? columns : "auto-fit"}">${all.join("")}</div>` +
    `<button type="button" id="sign" aria-label="${said(WORDS.sign)}">±</button></div>`;
}

function changeSign() {
  const { box } = round, typed = box.value.trim();
  box.value = /^[-−]/.test(typed) ? typed.slice(1) : `-${typed.replace(/^\+/, "")}`;
  box.focus();
}

/** The verdict on what is entered, with that as HTML. Null if it cannot be read, which costs no try. */
function entered(prompt) {
  if (prompt.choices) {
    const input = inputs().find((each) => each.checked);
    if (!input) return unreadable(inputs().find((each) => !each.disabled), WORDS.chooseFirst);
    const { label, text, right, slips = [], diagnosis = [] } = prompt.choices[input.value];
    Object.assign(input, { disabled: true, checked: false });
    return { right, slips, diagnosis: unpack(diagnosis), shown: label ? `(${label})${right ? ` ${unpack(text)}` : ""}` : unpack(text) };
  }
  const typed = inputs().map((box) => box.value.trim()), values = typed.map((each) => readNumber(each, prompt));
  const bad = values.indexOf(null);
  inputs().forEach((box, entry) => box.setAttribute("aria-invalid", entry === bad));
  if (bad >= 0) {
    const why = typed[bad] ? filled(WORDS.notANumber, { typed: typed[bad].slice(0, 40) }) : WORDS.typeEach;
    return unreadable(inputs()[bad], typed[bad] || typed.length > 1 ? why : WORDS.typeFirst);
  }
  const list = escaped(typed.map((each) => each.split(/[=≈]/).pop()).join(typed.some((each) => each.includes(",")) ? "; " : ", ").replaceAll("-", "−"));
  return { ...judge(prompt, values), shown: `${unpack(prompt.symbol)} = ${typed.length > 1 ? `[${list}]` : list}` };
}

function unreadable(input, message) {
  $("unreadable").textContent = message;
  input.focus();
  return null;
}

function check() {
  const [prompt] = round.waiting, verdict = entered(prompt);
  if (!verdict) return;
  $("unreadable").textContent = "";
  if (verdict.right) {
    log("right", `<p><strong>${said(WORDS.right)}</strong> ${verdict.shown}</p>`);
  } else {
    const again = ++round.tries < RULES.tries;
    round.erred = true;
    if (verdict.slips.length) round.made.add(DATA.mistakes[verdict.slips[0]]);
    log("wrong", `<p><strong>${said(WORDS.wrong)}</strong> ${verdict.shown}</p><p>${verdict.diagnosis}${again ? ` ${said(WORDS.again)}` : ""}</p>`);
    if (again) return focusAnswer();
    round.failed = true;
    const unseen = prompt.hints.slice(round.hints).filter(([step, worked]) => step && worked);
    log("hint", `${unseen.map(hintHtml).join("")}<p><strong>${unpack(prompt.answer)}</strong></p>`);
  }
  round.waiting.shift();
  if (!round.waiting.length) return finish();
  ask();
  focusAnswer();
}

function focusAnswer() {
  const input = inputs().find((each) => !each.disabled);
  input.focus();
  input.select();
}

/** A step is taken from the worked solution. Step 0 is the memory cue, and brings its own text. */
function hintHtml([step, worked]) {
  if (!step) return unpack(worked);
  const solution = document.createElement("template");
  solution.innerHTML = unpack(round.question.solution);
  const item = solution.content.querySelectorAll(".steps > li")[step - 1];
  return `<ol class="steps" start="${step}"><li>${worked ? item.innerHTML : said(WORDS.yourTurn, { step: item.firstElementChild.innerHTML })}</li></ol>`;
}

function hint() {
  const { hints } = round.waiting[0];
  round.helped = true;
  log("hint", hintHtml(hints[round.hints++]));
  $("hint").disabled = round.hints === hints.length;
  if ($("hint").disabled) focusAnswer();
}

function log(kind, html) {
  $("log").insertAdjacentHTML("beforeend", `<div class="note ${kind}">${html}</div>`);
  letScroll();
  $("log").lastElementChild.scrollIntoView({ block: "nearest" });
}

function finish() {
  const { topic } = round.question, before = progress.standing(topic).level, due = progress.due();
  record();
  const { level } = progress.standing(topic);
  if (level !== before && !$("level").value && DATA.questions.some((each) => each.topic === topic && each.level === level)) {
    log("news", `<p><strong>${said((rank(level) > rank(before) ? WORDS.up : WORDS.down)[level], { topic: escaped(DATA.topics[topic]) })}</strong></p>`);
  }
  for (const name of due.filter((each) => mistakeNamed(each) && progress.mistakes.has(each) && progress.cleared(each))) {
    log("news", `<p>${said(WORDS.stopped, { slip: unpack(mistakeNamed(name).label) })}</p>`);
  }
  $("working").innerHTML = unpack(round.question.solution);
  $("form").hidden = true;
  $("after").hidden = false;
  $("next").focus();
}

function giveUp() {
  round.failed = true;
  finish();
  $("solution").open = true;
  $("solution").firstElementChild.focus();
}

function record() {
  if (round.recorded) return;
  round.recorded = true;
  number++;
  const { question, waiting, failed, erred, helped, made } = round;
  attempts.add({
    format: RULES.format,
    time: new Date().toISOString(),
    topic: question.topic,
    level: question.level,
    question: question.id,
    outcome: failed || (waiting.length && erred) ? "wrong" : waiting.length ? "skipped" : helped || erred ? "helped" : "right",
    made: Object.fromEntries([...made].map(({ name, words }) => [name, words])),
    tested: progress.due().filter((name) => question.shows.some((mistake) => DATA.mistakes[mistake].name === name)),
  });
  showProgress();
}

function showProgress() {
  progress = new Progress(attempts.all());
  const topics = [...$("topic").options].map((option) => option.value).filter((topic) => progress.answered(topic));
  const total = (count) => topics.reduce((sum, topic) => sum + count(topic), 0);
  const solved = (topic) => progress.standing(topic).right + progress.standing(topic).helped;
  const table = (header, rows) => !rows.length ? "" :
    `<table><tr>${header.map((cell) => `<th scope="col">${said(cell)}</th>`).join("")}</tr>${rows.map((row) => `<tr><td>${row.join("</td><td>")}</td></tr>`).join("")}</table>`;
  const standings = topics.map((topic) => [titled(DATA.topics[topic]), titled(WORDS.levels[progress.standing(topic).level]),
    said(WORDS.solved, { solved: solved(topic), answered: progress.answered(topic) })]);
  const habits = [...progress.mistakes].filter(([name]) => mistakeNamed(name))
    .sort(([a, first], [b, second]) => progress.cleared(a) - progress.cleared(b) || second.made - first.made)
    .map(([name, { made, avoided }]) => [unpack(mistakeNamed(name).label), made, said(progress.cleared(name) ? WORDS.cleared : WORDS.toGo[RULES.gaps.length - avoided])]);
  $("tally").textContent = topics.length ? filled(WORDS.tally, { solved: total(solved), answered: total((topic) => progress.answered(topic)) }) : "";
  $("standings").innerHTML = table(WORDS.standings, standings) + table(WORDS.habits, habits) || `<p>${said(WORDS.nothing)}</p>`;
  $("kept").textContent = attempts.blocked ? WORDS.blocked : WORDS.kept;
}

/** What is too wide for the screen scrolls, and a keyboard must be able to reach it. */
function letScroll() {
  for (const wide of document.querySelectorAll(".formulas, .line, .table")) {
    if (wide.scrollWidth > wide.clientWidth) wide.tabIndex = 0;
  }
}

function moveOn() {
  record();
  pose();
  $("heading").focus({ preventScroll: true });
  $("question").scrollIntoView({ block: $("question").getBoundingClientRect().top < 0 ? "start" : "nearest" });
}

$("form").onsubmit = (event) => {
  event.preventDefault();
  check();
};
$("fields").addEventListener("focusin", ({ target }) => {
  if (target.type === "text") round.box = target;
});
$("fields").onclick = ({ target }) => {
  if (target.id === "sign") changeSign();
};
$("fields").onmousedown = (event) => {
  if (event.target.id === "sign") event.preventDefault(); // the box keeps the focus, so the keypad stays up
};
$("fields").onkeydown = (event) => {
  const following = inputs()[inputs().indexOf(event.target) + 1];
  if (event.key === "Enter" && event.target.type === "text" && following?.value === "") {
    event.preventDefault();
    following.focus();
  }
};
$("hint").onclick = hint;
$("give-up").onclick = giveUp;
$("skip").onclick = $("next").onclick = moveOn;
$("topic").onchange = $("level").onchange = () => {
  if (round.erred) record();
  pose();
};
$("forget").onclick = () => {
  if (confirm(WORDS.forget)) attempts.forget();
  showProgress();
};
$("solution").ontoggle = window.onresize = letScroll;
window.onpagehide = () => {
  if (round.erred) record();
};

$("no-script").remove();
$("question").hidden = $("progress").hidden = false;
showProgress();
pose();
