// Finds students, lays out their answers when asked, and opens everything for printing.
(() => {
  "use strict";
  const { scripts, made, pieces } = JSON.parse(document.getElementById("data").textContent);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const search = document.getElementById("search");
  const folded = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
  const people = all(".person").map((element) => {
    const [id, name] = [".id", ".name"].map((part) => element.querySelector(part).textContent);
    return { element, id, name, words: folded(`${id} ${name}`) };
  });
  const listed = () => people.filter(({ element }) => !element.hidden);

  // A number is a piece of our own HTML. A string may be anything that was typed, so it is only ever text.
  function addCell(row, content, className) {
    const cell = row.insertCell();
    cell.className = className;
    if (typeof content === "number") cell.innerHTML = pieces[content];
    else cell.textContent = content;
    return cell;
  }

  function scriptTable(questions) {
    const table = document.getElementById("script").content.firstElementChild.cloneNode(true);
    questions.forEach(([item, marks, lost, answers], index) => {
      const body = table.createTBody();
      body.className = lost ? "lost" : "";
      answers.forEach(([asked, given, key, reason], part) => {
        const row = body.insertRow();
        const addForAllParts = (content, className) => {
          if (!part) addCell(row, content, className).rowSpan = answers.length;
        };
        addForAllParts(String(index + 1), "own");
        addForAllParts(item, "exam");
        addForAllParts(marks, "marks");
        addCell(row, asked, "asked");
        addCell(row, given, "given");
        addCell(row, key, "key");
        addCell(row, reason, "reason");
      });
    });
    return table;
  }

  function personLink(row) {
    const link = Object.assign(document.createElement("a"), { href: `#student-${row}`, dir: "auto" });
    link.textContent = `${people[row].id} ${people[row].name}`.trim();
    const entry = document.createElement("li");
    entry.append(link);
    return entry;
  }

  function fill(details) {
    const place = details.querySelector(":scope > * > [data-script], :scope > * > [data-made]");
    if (!place || place.firstChild) return;
    if (place.dataset.script) place.append(scriptTable(scripts[place.dataset.script]));
    else place.append(...made[place.dataset.made].map(personLink));
  }

  function open(details) {
    fill(details);
    details.open = true;
  }

  function filter() {
    const words = folded(search.value).split(/[\s,]+/).filter(Boolean);
    for (const person of people) person.element.hidden = !words.every((word) => person.words.includes(word));
    const found = listed();
    const count = found.length ? `${found.length} of ${people.length} students` : "No student has that name or id.";
    document.getElementById("found").textContent = words.length ? count : "";
    if (words.length && found.length === 1) open(found[0].element);
  }

  function show(target) {
    if (target.hidden) {
      search.value = "";
      filter();
    }
    for (let each = target.closest("details"); each; each = each.parentElement.closest("details")) open(each);
    target.scrollIntoView();
    target.querySelector(":scope > summary, #search")?.focus({ preventScroll: true });
  }

  function follow(hash) {
    const target = document.getElementById(hash.slice(1));
    if (target) show(target);
  }

  search.addEventListener("input", filter);
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // or the same key would close the entry that it moves to
    const found = listed();
    const best = found.find(({ id }) => folded(id) === folded(search.value.trim())) ?? found[0];
    if (best) show(best.element);
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    follow("#students");
    search.select();
  });
  addEventListener("toggle", (event) => event.target.open && fill(event.target), true);
  addEventListener("hashchange", () => follow(location.hash));
  addEventListener("click", (event) => {
    // A link to where the address already points changes nothing, so there is no hashchange.
    if (event.target.closest("a")?.hash !== location.hash) return;
    event.preventDefault();
    follow(location.hash);
  });

  let opened = [];
  addEventListener("beforeprint", () => {
    const students = document.getElementById("print-scripts").checked ? ", .person:not([hidden])" : "";
    const closed = all(`details:not(.person)${students}`).filter((details) => !details.open);
    closed.forEach(open);
    opened.push(...closed);
  });
  addEventListener("afterprint", () => {
    for (const details of opened) details.open = false;
    opened = [];
  });

  if (search.value) filter();
  follow(location.hash);
})();
