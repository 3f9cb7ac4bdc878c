// A student's attempts, and what follows from them. The rules are those of qbank/practice/progress.py.

const STORE = "qbank-history";
const OUTCOMES = ["right", "helped", "wrong", "skipped"];
const rank = (level) => RULES.levels.indexOf(level);

/** Attempts in the browser's storage, one to a line. Where that is blocked, they last until the page closes. */
class Attempts {
  unsaved = [];
  blocked = false;

  /** Read afresh each time, since another tab may have added some. */
  all() {
    try {
      const stored = localStorage.getItem(STORE) ?? "";
      const lines = stored.split("\n").filter(Boolean);
      const sound = lines.filter(Attempts.isSound);
      if (sound.length < lines.length) {
        localStorage.setItem(`${STORE}-damaged-${Date.now()}`, stored);
        localStorage.setItem(STORE, sound.join("\n"));
      }
      return [...sound.map((line) => JSON.parse(line)).filter((each) => each.format <= RULES.format), ...this.unsaved];
    } catch {
      this.blocked = true;
      return this.unsaved;
    }
  }

  add(attempt) {
    try {
      localStorage.setItem(STORE, `${localStorage.getItem(STORE) ?? ""}\n${JSON.stringify(attempt)}`);
    } catch {
      this.blocked = true;
      this.unsaved.push(attempt);
    }
  }

  forget() {
    this.unsaved = [];
    try {
      localStorage.removeItem(STORE);
    } catch {
      this.blocked = true;
    }
  }

  static isSound(line) {
    try {
      const { format, topic, level, outcome, made, tested } = JSON.parse(line);
      const whole = typeof topic === "string" && rank(level) >= 0 && OUTCOMES.includes(outcome);
      return format > RULES.format || (format === RULES.format && whole && made.constructor === Object && Array.isArray(tested));
    } catch {
      return false;
    }
  }
}

class Progress {
  attempts = 0;
  topics = new Map();
  mistakes = new Map(); // the last made comes last
  lastSeen = new Map(); // by question

  constructor(attempts) {
    for (const attempt of attempts) this.add(attempt);
  }

  standing(topic) {
    return this.topics.get(topic) ?? { level: RULES.levels[0], right: 0, helped: 0, wrong: 0, skipped: 0, streak: 0 };
  }

  answered(topic) {
    const { right, helped, wrong } = this.standing(topic);
    return right + helped + wrong;
  }

  cleared(name) {
    return this.mistakes.get(name).avoided === RULES.gaps.length;
  }

  /** The mistakes to bring back now, the latest first. */
  due() {
    return [...this.mistakes.keys()].reverse().filter((name) => !this.cleared(name) && this.mistakes.get(name).due <= this.attempts);
  }

  add({ topic, level, question, outcome, made, tested }) {
    const returned = tested.length ? this.due().filter((name) => tested.includes(name)) : [];
    this.lastSeen.set(question, ++this.attempts);
    this.topics.set(topic, Progress.moved(this.standing(topic), level, outcome));
    for (const name of returned) {
      const habit = this.mistakes.get(name), passed = outcome === "right";
      habit.avoided += passed;
      habit.due = this.attempts + (passed && !this.cleared(name) ? RULES.gaps[habit.avoided] : RULES.retryGap);
    }
    for (const name of Object.keys(made)) {
      const times = (this.mistakes.get(name)?.made ?? 0) + 1;
      this.mistakes.delete(name);
      this.mistakes.set(name, { topic, made: times, avoided: 0, due: this.attempts + RULES.gaps[0] });
    }
  }

  static moved(standing, asked, outcome) {
    let { level, streak } = standing;
    if (outcome === "right" && rank(asked) >= rank(level)) streak = Math.max(streak, 0) + 1;
    else if (outcome === "wrong" && rank(asked) <= rank(level)) streak = Math.min(streak, 0) - 1;
    else if (outcome === "helped" || outcome === "wrong") streak = 0;
    if (Math.abs(streak) === RULES.streak) [level, streak] = [RULES.levels[rank(level) + Math.sign(streak)] ?? level, 0];
    return { ...standing, level, streak, [outcome]: standing[outcome] + 1 };
  }
}

/** Picks from the embedded questions as the terminal's tutor draws them. */
class Tutor {
  asked = [];
  fresh = 0; // how many of them revisited nothing

  constructor(progress) {
    const runs = (topic) => Math.floor(progress.answered(topic) / RULES.run);
    this.topics = [...new Set(DATA.questions.map((each) => each.topic))].sort((a, b) => runs(a) - runs(b));
  }

  /** An empty topic or level leaves the choice to the tutor. */
  next(progress, topic, level) {
    const distance = (question) => Math.abs(rank(question.level) - rank(level || progress.standing(question.topic).level));
    const recency = [(question) => this.asked.lastIndexOf(question), (question) => progress.lastSeen.get(question.id) ?? 0];
    const turn = this.revision(progress, topic, level, [distance, ...recency]) ?? this.ordinary(topic, distance, recency);
    this.asked.push(turn.question);
    return turn;
  }

  revision(progress, topic, level, costs) {
    const recent = this.asked.slice(-RULES.run);
    const allowed = DATA.questions.filter((each) => [each.topic, ""].includes(topic) && [each.level, ""].includes(level) && !recent.includes(each));
    for (const name of progress.due()) {
      const showing = allowed.filter((each) => each.shows.some((mistake) => DATA.mistakes[mistake].name === name));
      const elsewhere = (question) => question.topic !== progress.mistakes.get(name).topic;
      if (showing.length) return { question: cheapest(showing, [elsewhere, ...costs]), revisits: name };
    }
    return null;
  }

  ordinary(topic, distance, recency) {
    topic ||= this.topics[Math.floor(this.fresh++ / RULES.run) % this.topics.length];
    const justAsked = (question) => question === this.asked.at(-1);
    return { question: cheapest(DATA.questions.filter((each) => each.topic === topic), [justAsked, distance, ...recency]) };
  }
}

/** Any one of the questions that are least by each cost in turn. */
function cheapest(questions, costs) {
  for (const cost of costs) {
    const least = Math.min(...questions.map(cost));
    questions = questions.filter((each) => Number(cost(each)) === least);
  }
  return questions[Math.floor(Math.random() * questions.length)];
}
