"""The page's scripts, held to the terminal's verdicts, progress and choice of question."""

import json
import random
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import product

import msgspec
import pytest
from drilling import ATTEMPTS, attempt, carried_errors, every_question
from equations import TWO_ANSWERS, WORKINGS
from hypothesis import given, settings

from qbank.api.page import page
from qbank.core.errors import QbankError
from qbank.core.numbers import plain, rounded, unit
from qbank.marking.reworking import Reworking
from qbank.marking.typed import read_answer
from qbank.maths.notation import Conventions
from qbank.practice.carrying import is_carried
from qbank.practice.diagnosis import diagnosis
from qbank.practice.history import History
from qbank.practice.progress import Progress
from qbank.practice.prompts import prompts
from qbank.practice.topics import Topic, chosen_topics
from qbank.practice.tutor import Tutor
from qbank.questions.family import RanOut
from qbank.questions.spec import Spec
from qbank.render.html.blocks import Html

SPELLINGS = [
    *("{}", "{}", "{}", " {} ", "a = {}", "≈{}", "({})", "[{}]^T", "{},", "{}/1", "{} / 1.0", "{}e0", "{}0E-1", "+{}"),
    *(
        "{}00",
        "{}.",
        "'{}",
        "- {}",
        "{} 1",
        *("{}%", "{}e2 %", "{}e2％", "{}%%", "%{}"),
        *("{}*10^0", "{}e1*10^-1", "{} × 10⁰", "{}x10^(-0)", "{}·10**0", "{} X 10^{{ −1 }}", "{}×10⁻¹", "{}*10^"),
        *("{}/10^0", "{}/1*10^0", "{}/(1*10^0)", "{}10^0", "{} 10^0", "10^{}", "{}²", "{}*10^0.5", "{}*10⁰0"),
        "{}/0",
        "{}/3",
        "{}/-7",
        "{}e400",
        "{}e-30",
        "0x{}",
        "{}/1/1",
        "{},000",
        ",{}",
        "{}.667",
    ),
]


def spelt(value, rng):
    text = rng.choice(SPELLINGS).format(f"{value:,f}" if rng.random() < 0.2 else plain(value))
    for old, new in ((".", ","), ("-", "−"), ("0.", "."), (".", "。")):
        text = text.replace(old, new) if rng.random() < 0.15 else text
    return text.translate({code: code + 0xFEE0 for code in range(33, 127)}) if rng.random() < 0.1 else text


def typed_answers(question, part, rng):
    """On and just beyond the ends of each range, and anywhere near; one entry is spelt in some odd way."""
    step = unit(question.places)
    nudges = [0, 0, 0, step, -step, step + Decimal("1e-20"), -step - Decimal("1e-20"), 2 * step, Decimal("0.5"), -1]
    for answer in (*[question.answer] * 4, *(slip.values for slip in question.slips)):
        values = answer[part.name]
        texts, odd = [plain(value) for value in values], rng.randrange(len(values))
        texts[odd] = spelt(values[odd] + rng.choice(nudges), rng)
        yield texts
    for places in range(question.places):
        yield [plain(rounded(value, places)) for value in question.answer[part.name]]
        yield [plain(value)[: places - question.places] or "0" for value in question.answer[part.name]]
    for _ in range(60 if part.conditions else 0):  # small halves often land exactly on a condition's edge
        yield [str(rng.randint(-4, 4) / 2) for _ in question.answer[part.name]]


def python_verdict(prompt, texts, html):
    question, part = prompt.question, prompt.part
    # Each box holds one number.
    boxes = [msgspec.structs.replace(question, answer={part.name: (key,)}) for key in question.answer[part.name]]
    entry = part if len(texts) == 1 else msgspec.structs.replace(part, whole=False)
    try:
        values = tuple(read_answer(text, box, entry)[0] for text, box in zip(texts, boxes, strict=True))
    except QbankError:
        return "unreadable"
    verdict = prompt.judge(part, values)
    return "right" if verdict.right else str(html.text(diagnosis(question, prompt.field, values, verdict)))


@cache
def python_verdicts():
    rng, html = random.Random(1), Html()
    return [
        ((number, index, texts), python_verdict(prompt, texts, html))
        for number, question in enumerate(every_question())
        for index, prompt in enumerate(prompts(question))
        if prompt.field.kind == "numbers"
        for texts in typed_answers(question, prompt.part, rng)
    ]


def test_the_script_gives_pythons_verdicts(tab, everything):
    cases, expected = zip(*python_verdicts(), strict=True)
    verdicts = tab.visit(everything).js(
        """JSON.stringify(JSON.parse(arguments[0]).map(([number, index, texts]) => {
            const prompt = DATA.questions[number].prompts[index];
            const values = texts.map((each, entry) => readNumber(each, prompt, entry));
            return values.includes(null) ? "unreadable" : judge(prompt, values).diagnosis ?? "right";
        }))""",
        json.dumps(cases),
    )

    def words(verdict):
        return verdict.replace('<span class="unbroken">', "").replace("</span>", "")

    compared = zip(cases, json.loads(verdicts), expected, strict=True)
    assert [(case, got, wanted) for case, got, wanted in compared if words(got) != words(wanted)] == []
    assert min(expected.count("right"), expected.count("unreadable"), len(set(expected))) > 100
    assert sum("too few decimal places" in each for each in expected) > 100


def gates_named_from_every_table():
    """Every wrong gate after every wrong column of outputs, in the form of `carried_errors`."""
    for number, question in enumerate(every_question()):
        if question.options or [part.name for part in question.parts[-2:]] != ["a", "gate"]:
            continue
        reworking, gate, last = Reworking(question, Conventions()), question.parts[-1], len(question.parts) - 1
        for column in product(set(question.answer["a"]), repeat=len(question.answer["a"])):
            for named in ((Decimal(place),) for place in range(len(gate.names))):
                if column != question.answer["a"] and named != question.answer["gate"]:
                    yield number, last - 1, column, last, named, is_carried(reworking, gate, named, {"a": [column]})


def test_the_script_follows_a_carried_error_as_the_solver_does(tab, everything):
    cases = [*carried_errors(), *gates_named_from_every_table()]
    found = tab.visit(everything).js(
        """JSON.parse(arguments[0]).map(([number, earlier, wrong, index, typed]) => {
            const question = DATA.questions[number];
            const tries = new Map([[question.prompts[earlier], [wrong.map(decimal)]]]);
            return isCarried(question, question.prompts[index], typed.map(decimal), tries);
        })""",
        msgspec.json.encode([case[:-1] for case in cases]).decode(),
    )
    told = [
        (every_question()[case[0]], case) for case, is_found in zip(cases, found, strict=True) if is_found != case[-1]
    ]
    assert [(question.family, question.parts[case[3]].symbol, case) for question, case in told] == []


def test_the_script_takes_a_per_cent_sign_for_the_unit_of_a_key_in_per_cent(tab, neurons):
    read = "String(readNumber('75 %', { percentage: arguments[0] }) * 100n / ONE)"
    tab.visit(neurons)
    assert [tab.js(read, key) for key in ("75", "0.75", "0", None)] == ["7500", "75", "75", "75"]


def test_the_script_reads_working_and_refuses_two_answers(tab, neurons):
    read = "arguments[0].map((typed) => readNumber(typed, {}, 0)).map((value) => String(value && value * 10n / ONE))"
    tab.visit(neurons)
    assert tab.js(read, [*WORKINGS, *TWO_ANSWERS]) == ["18"] * len(WORKINGS) + ["null"] * len(TWO_ANSWERS)


def test_the_script_reads_thousands_by_each_entrys_key_and_the_language(tab, neurons):
    read = """(WORDS.decimalSign = arguments[0], arguments[1].map((typed) =>
        [0, 1].map((entry) => String(readNumber(typed, { ranges: "11:12 -11520:-11520" }, entry) * 100n / ONE))))"""
    typed = ["-11,520", "11.520", "11,520.5"]
    tab.visit(neurons)
    assert tab.js(read, ".", typed) == [["-1152", "-1152000"], ["1152", "1152"], ["1152050", "1152050"]]
    slip = """String(readNumber("1,625", { ranges: "104:104", slips: [[0, "1.625:1.625"]] }, 0) * 1000n / ONE)"""
    assert tab.js(slip) == "1625"
    assert tab.js(read, ",", typed[:2]) == [["-1152", "-1152"], ["1152", "1152000"]]


def test_the_script_follows_pythons_rules_of_progress(tab, neurons):
    tab.visit(neurons)

    @settings(max_examples=30)
    @given(ATTEMPTS)
    def compare(attempts):
        progress = Progress.of(attempts)
        assert tab.js(
            """((folded) => [
                Object.fromEntries(folded.topics),
                [...folded.mistakes].map(([name, its]) => [name, its.level, its.made, its.avoided, its.due]),
                folded.due(),
            ])(new Progress(JSON.parse(arguments[0])))""",
            msgspec.json.encode(attempts).decode(),
        ) == [
            msgspec.to_builtins(progress.topics),
            [[name, its.level, its.made, its.avoided, its.due] for name, its in progress.mistakes.items()],
            progress.due(),
        ]

    compare()


@dataclass(frozen=True)
class Stocked(Topic):
    """A topic that has only the page's questions. Of those that would do, it draws the one that the page chose."""

    questions: list
    chosen: list

    def draw(self, level, taken, *slot, mistake=None):
        able = [each for each in self.questions if each.difficulty == level and each.fingerprint not in taken]
        able = [each for each in able if mistake is None or mistake in each.mistakes]
        if not able:
            raise RanOut("none is left")
        return max(able, key=lambda each: each.fingerprint == self.chosen[-1])

    def knows(self, mistake):
        return any(mistake in each.mistakes for each in self.questions)

    def showing(self, mistake, level, taken, *slot):
        for near in self.levels_near(level):
            with suppress(RanOut):
                return self.draw(near, taken, mistake=mistake)
        return None


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Few enough questions that they run out."""
    return page("neuron", "layer", "concept", count=36, seed=2, output=tmp_path_factory.mktemp("page") / "small.html")


# A student who is right more often than not, skips some, and makes slips.
SITTING = """Array.from({ length: 70 }, (_, turn) => {
    const { question } = round, roll = arguments[0][turn], seen = [question.id, place.revisits];
    Object.assign(round, { waiting: roll < 0.1 ? round.waiting : [], erred: roll > 0.65, failed: roll > 0.8 });
    if (round.erred) round.made.add(DATA.mistakes[question.shows[turn % question.shows.length]]);
    record();
    tutor = Object.assign(new Tutor(progress), JSON.parse(JSON.stringify(tutor)));
    const next = tutor.next(progress, place.topic, place.level);
    round = new Round(next.question);
    Object.assign(place, { revisits: next.revisits, begun: "9" });
    return seen;
})"""


@pytest.mark.parametrize(("topic", "level"), [("", ""), ("layer", ""), ("", "hard")])
def test_the_script_chooses_the_question_that_the_terminal_would(tab, small, topic, level, tmp_path):
    earlier = [attempt("right")] * 3 + [attempt("wrong", "medium", made=["bias_per_input"])]
    lines = b"\n".join(map(msgspec.json.encode, earlier)).decode()
    (tmp_path / "earlier.jsonl").write_text(lines, encoding="utf-8")
    tab.visit(small, script=f"localStorage['qbank-history'] = {json.dumps(lines)}")
    tab.js("($('topic').value = arguments[0], $('level').value = arguments[1], start())", topic, level)
    rng = random.Random(topic + level)
    turns = tab.js(SITTING, [rng.random() for _ in range(70)])

    chosen, topics = [], []
    for each in chosen_topics([topic] if topic else ["neuron", "layer", "concept"], Spec(difficulty=level or None)):
        own = [one for one in small.questions if one.family == each.name and one.difficulty in each.families]
        topics.append(Stocked(each.name, each.spec, each.families, own, chosen))
    tutor, stored = Tutor(topics, History(tmp_path), 1), tab.history[len(earlier) :]
    for (question, revisits), line in zip(turns, stored, strict=True):
        chosen.append(question)
        turn = tutor.next()
        assert (turn.question.fingerprint, turn.revisits) == (question, revisits), len(chosen)
        tutor.record(turn, line["outcome"], list(line["made"]))
    assert [list(each.tested) for each in History(tmp_path).read()[len(earlier) :]] == [
        each["tested"] for each in stored
    ]
    assert 5 < sum(bool(revisits) for _, revisits in turns) < 65
