// Where a prompt is answered: its boxes or its choices.

const inputs = () => [...$("fields").querySelectorAll("input")];
let lastBox; // the one that the sign button acts on

function showFields({ question: { prompts }, prompt }) {
  const place = { number: prompts.indexOf(prompt) + 1, total: prompts.length };
  const which = prompts.length > 1 ? ` <span class="quiet">${said(WORDS.which, place)}</span>` : "";
  const legend = prompt.symbol ? said(WORDS.find, { part: unpack(prompt.named) }) : said(prompt.legend ?? WORDS.choose);
  const fields = prompt.written ? "" : prompt.ticks ? tickBoxes(prompt.ticks) : prompt.choices ? choices(prompt) : boxes(prompt);
  $("fields").innerHTML = `<legend>${legend}${which}</legend>${fields}`;
  [lastBox] = inputs();
}

function choices(prompt) {
  return prompt.choices.map(({ label, text }) =>
    `<label class="choice"><input type="radio" name="choice">${label && `<b>${label}</b>`}<span>${unpack(text)}</span></label>`).join("");
}

/** A box for each entry. A phone's decimal keypad may have no minus key, so a button stands in for it. */
function boxes({ name, rows, columns, countedFrom }) {
  const entries = rows * columns, grid = rows > 1 && columns > 1;
  const label = (entry) => (entries === 1 ? name : filled(grid ? WORDS.inRow : WORDS.inList,
    { name, entries, entry: entry + countedFrom, ...cellOf(entry, columns, countedFrom) }));
  const all = Array.from({ length: entries }, (_, entry) =>
    `<input type="text" inputmode="decimal" enterkeyhint="${entry + 1 < entries ? "next" : "go"}" autocapitalize="off" ` +
    `spellcheck="false" aria-label="${escaped(label(entry))}">`);
  return `<div class="entry"><div class="boxes${grid ? " grid" : ""}" style="--columns:${columns}">${all.join("")}</div>` +
    `<button type="button" id="sign" aria-label="${said(WORDS.sign)}">±</button></div>`;
}

/** Strikes out the choices that were tried, or outlines the boxes that were wrong and still hold the same number. */
function markFields(round) {
  inputs().forEach((input, at) => {
    if (input.type === "text") {
      input.setAttribute("aria-invalid", round.wrongEntries.includes(at) && readNumber(input.value, round.prompt, at) === round.tries.at(-1)[at]);
    } else if (round.wasTried([BigInt(at) * ONE])) {
      Object.assign(input, { disabled: true, checked: false });
    }
  });
}

/** What is in the fields, checked or not. */
const draft = () => inputs().map((input) => (input.type === "text" ? input.value : input.checked));

function restoreDraft(values) {
  inputs().forEach((input, at) => {
    if (at in values) input[input.type === "text" ? "value" : "checked"] = values[at];
  });
}

/** The move that the fields hold. Null if it cannot be read or was tried already, which costs no try. */
function entered(round) {
  if (round.prompt.written) return ["reveal"];
  if (round.prompt.ticks) {
    const entries = tickEntries(round.prompt.ticks, draft());
    return entries.some(Boolean) ? ["tick", entries] : refuse(firstToAnswer(), WORDS.chooseFirst);
  }
  if (round.prompt.choices) {
    const index = draft().indexOf(true);
    return index < 0 ? refuse(firstToAnswer(), WORDS.chooseFirst) : ["choose", index];
  }
  const typed = draft().map((each) => each.trim()), values = round.read(typed), bad = values.indexOf(null);
  if (bad < 0) return round.wasTried(values) ? refuse(firstToAnswer(), WORDS.unchanged) : ["type", typed];
  inputs()[bad].setAttribute("aria-invalid", true);
  if (typed[bad]) return refuse(inputs()[bad], filled(WORDS.notANumber, { typed: typed[bad].slice(0, 40) }));
  return refuse(inputs()[bad], typed.length > 1 ? WORDS.typeEach : WORDS.typeFirst);
}

function refuse(input, message) {
  $("unreadable").textContent = message;
  input.focus();
  return null;
}

const firstToAnswer = () => $("fields").querySelector('[aria-invalid="true"]') ?? inputs().find((each) => !each.disabled) ?? $("check");

function enterBox(input, options) {
  input.focus(options);
  if (input.type === "text") input.setSelectionRange(0, input.value.length);
}

function changeSign() {
  const typed = lastBox.value.trim();
  lastBox.value = /^[-−]/.test(typed) ? typed.slice(1) : `-${typed.replace(/^\+/, "")}`;
  lastBox.focus();
  lastBox.dispatchEvent(new Event("input", { bubbles: true }));
}

$("fields").addEventListener("focusin", ({ target }) => {
  if (target.type === "text") lastBox = target;
});
$("fields").onclick = ({ target }) => {
  if (target.id === "sign") changeSign();
};
$("fields").onmousedown = (event) => {
  if (event.target.id === "sign") event.preventDefault(); // the box keeps the focus, so the keypad stays up
};
// Only the last box checks, since on a second try the others are full of the first.
$("fields").onkeydown = (event) => {
  const following = inputs()[inputs().indexOf(event.target) + 1];
  if (event.key === "Enter" && event.target.type === "text" && following) {
    event.preventDefault();
    enterBox(following);
  }
};
