// One question from its first prompt to its outcome. The rules are those of qbank/practice/round.py.
// It touches no element, and follows wholly from its moves, so a reload plays them again.

class Round {
  moves = []; // each a method's name and its argument
  notes = []; // what has been said, for notes.js to write
  made = new Set();
  hints = 0; // given for the present prompt
  tries = []; // the wrong answers to it
  wrongEntries = []; // of the last of them
  earlier = new Map(); // the wrong answers to each earlier prompt

  constructor(question, moves = []) {
    this.question = question;
    this.waiting = [...question.prompts];
    this.introduce();
    for (const move of moves) this.play(...move);
  }

  get prompt() {
    return this.waiting[0];
  }

  get outcome() {
    const unfinished = this.waiting.some((each) => !each.written);
    if (this.failed || (unfinished && this.erred)) return "wrong";
    return unfinished ? "skipped" : this.helped || this.erred ? "helped" : "right";
  }

  play(...move) {
    this.moves.push(move);
    this[move[0]](move[1]);
  }

  hint() {
    const { prompt } = this, hint = prompt.hints[this.hints++];
    this.helped = true;
    this.failed ||= hint.tells;
    this.notes.push({ kind: "hint", prompt, hint, last: prompt.hints[this.hints]?.tells });
  }

  giveUp() {
    this.failed = true;
    this.waiting = [];
  }

  /** The text of each box, all of which can be read. */
  type(typed) {
    const values = this.read(typed);
    this.mark(values, judge(this.prompt, values, this.isCarried(values)), { typed });
  }

  choose(index) {
    const choice = this.prompt.choices[index], values = [BigInt(index) * ONE];
    const { right, slips, diagnosis } = choice;
    const carried = !right && this.isCarried(values);
    const verdict = carried ? { slips: [], diagnosis: said(WORDS.carried) } : { right, slips, diagnosis: unpack(diagnosis ?? []) };
    this.mark(values, verdict, { choice });
  }

  tick(entries) {
    this.mark(entries, judgeTicks(this.prompt.ticks, entries), { ticked: entries });
  }

  /** A written part is not marked. */
  reveal() {
    this.notes.push({ kind: "working", prompt: this.prompt, hints: [] });
    this.moveOn();
  }

  introduce() {
    if (this.prompt?.asked) this.notes.push({ kind: "asked", prompt: this.prompt });
  }

  /** Null for a box that cannot be read. */
  read(typed) {
    return typed.map((each, entry) => readNumber(each, this.prompt, entry));
  }

  wasTried(values) {
    return this.tries.some((tried) => tried.every((value, entry) => value === values[entry]));
  }

  isCarried(values) {
    return this.earlier.size > 0 && isCarried(this.question, this.prompt, values, this.earlier);
  }

  mark(values, { right, entries = [], slips, diagnosis }, given) {
    const { prompt } = this;
    if (right) {
      this.notes.push({ kind: "right", prompt, ...given, copied: prompt.hints[this.hints - 1]?.tells });
      return this.moveOn();
    }
    const again = this.tries.push(values) < (prompt.ticks ? 1 : RULES.tries);
    this.erred = true;
    this.wrongEntries = entries;
    for (const slip of prompt.ticks ? slips : slips.slice(0, 1)) this.made.add(DATA.mistakes[slip]);
    this.notes.push({ kind: "wrong", prompt, ...given, diagnosis, again });
    if (again) return;
    this.failed = true;
    this.notes.push({ kind: "working", prompt, hints: prompt.hints.slice(this.hints).filter(isWorked) });
    this.moveOn();
  }

  moveOn() {
    const prompt = this.waiting.shift();
    if (this.tries.length) this.earlier.set(prompt, this.tries);
    Object.assign(this, { hints: 0, tries: [], wrongEntries: [] });
    if (prompt.why) this.notes.push({ kind: "why", prompt });
    this.introduce();
  }
}

const isWorked = ({ lines, blocks }) => Boolean(lines?.length || blocks);
