"""The practice page, in real Chromium."""

import json
import random
import shutil
from decimal import Decimal

import msgspec
import pytest
from axe_playwright_python.sync_playwright import Axe
from drilling import ATTEMPTS, BANK
from hypothesis import given
from playwright.sync_api import expect, sync_playwright
from support import needs, refusal, run

from qbank.api.page import page
from qbank.core.errors import QbankError
from qbank.core.numbers import plain, unit
from qbank.families import FORWARD_PASS, family_names
from qbank.marking.typed import read_answer
from qbank.marking.verdict import explanation
from qbank.practice.progress import Progress
from qbank.practice.prompts import prompts
from qbank.render.html.blocks import Html

in_chromium = needs("chromium")
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
BLOCK_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Two questions at each level of every family."""
    file = tmp_path_factory.mktemp("page") / "practice.html"
    return page(*family_names(), count=6 * len(family_names()), seed=1, output=file)


@pytest.fixture(scope="module")
def neurons(tmp_path_factory):
    return page("neuron", count=30, seed=1, activation="tanh", output=tmp_path_factory.mktemp("page") / "neuron.html")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a page on a phone. Any script error, or request for anything else, fails the test."""
    contexts, faults = [], []

    def opened(built, script="", **options):
        contexts.append(browser.new_context(**PHONE | options))
        tab = contexts[-1].new_page()
        tab.add_init_script(script)
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("request", lambda request: request.url == built.file.as_uri() or faults.append(request.url))
        tab.goto(built.file.as_uri())
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert not faults


def on_show(tab, built):
    fingerprint = tab.evaluate("round.question.id")
    return next(question for question in built.questions if question.fingerprint == fingerprint)


def enter(tab, values):
    for box, value in zip(tab.locator("#fields input").all(), values, strict=True):
        box.fill(plain(value))
    tab.get_by_role("button", name="Check").click()


def solve(tab, built):
    question = on_show(tab, built)
    for prompt in prompts(question):
        if prompt.part and not prompt.part.names:
            enter(tab, question.answer[prompt.part.name])
        else:
            index = int(question.answer[prompt.part.name][0]) if prompt.part else question.options.index(question.key)
            tab.get_by_role("radio").nth(index).check()
            tab.get_by_role("button", name="Check").click()


def bias_per_input(question):
    (layer,), x = question.problem.layers, question.problem.x
    return [sum(w * each + layer.b[0] for w, each in zip(layer.W[0], x, strict=True))]


def test_the_default_page_is_large_enough_and_small_enough(tmp_path):
    usual = page(output=tmp_path / "page.html", seed=987654321)
    assert len({question.fingerprint for question in usual.questions}) >= 300
    assert len({(each.family, each.difficulty) for each in usual.questions}) == 3 * len(FORWARD_PASS)
    assert usual.file.stat().st_size <= 3_000_000
    assert b"987654321" not in usual.file.read_bytes()  # it may be an exam's seed too


def test_a_seed_gives_the_same_page_and_only_a_page_is_replaced(tmp_path):
    file, arguments = tmp_path / "new" / "page.html", ("page", "neuron", "-n", 3, "--seed", 4, "-o")
    run(*arguments, file)
    first = file.read_bytes()
    run(*arguments, file)
    assert file.read_bytes() == first
    file.write_text("my own page", encoding="utf-8")
    assert "--force" in refusal(*arguments, file)
    assert file.read_text(encoding="utf-8") == "my own page"
    run(*arguments, file, "--force")
    assert file.read_bytes() == first
    assert "is a folder" in refusal(*arguments, tmp_path)
    assert "from 1 to 2,000" in refusal("page", "-n", 10**9, "-o", file)
    assert "there are no more" in run("page", "concept", "-n", 500, "-o", file)


@in_chromium
def test_a_slip_is_named_then_tested_and_remembered(visit, neurons):
    tab = visit(neurons)
    tab.get_by_role("textbox").fill("two")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("did not count as a try")
    enter(tab, bias_per_input(on_show(tab, neurons)))
    expect(tab.get_by_role("log")).to_contain_text("if the bias is added for every input")
    solve(tab, neurons)
    tab.get_by_role("button", name="Next question").click()
    expect(tab.locator("#revisits")).to_contain_text("bias added per input")
    for _ in range(2):
        solve(tab, neurons)
        tab.get_by_role("button", name="Next question").click()
    tab.reload()
    expect(tab.get_by_role("heading", level=2)).to_contain_text("Medium")
    tab.get_by_text("Your progress").first.click()
    expect(tab.locator("#progress")).to_contain_text("3 of 3 solved")
    expect(tab.get_by_role("row", name="bias added per input")).to_contain_text("2 to go")


@in_chromium
def test_hints_come_one_step_at_a_time(visit, neurons):
    tab = visit(neurons)
    steps = on_show(tab, neurons).solution.steps
    for number in range(4):
        tab.get_by_role("button", name="Hint").click()
        expect(tab.locator("#log li")).to_have_count(number + 1)
        expect(tab.locator("#log li").last).to_contain_text(steps[number].title)
    expect(tab.locator("#log li").last.locator("math")).to_have_count(0)
    tab.get_by_role("button", name="Solution").click()
    expect(tab.locator("#working .steps > li").last).to_be_visible()
    expect(tab.locator("#working .steps > li")).to_have_count(len(steps))


@in_chromium
def test_a_minus_sign_can_be_entered_without_a_minus_key(visit, built):
    tab = visit(built)
    tab.get_by_label("Topic").select_option("layer")
    box, sign = tab.get_by_role("textbox").nth(1), tab.get_by_role("button", name="change the sign")
    expect(box).to_have_attribute("inputmode", "decimal")
    box.tap()
    sign.tap()
    tab.keyboard.type("0,5")
    expect(box).to_have_value("-0,5")
    sign.tap()
    expect(box).to_have_value("0,5")
    expect(box).to_be_focused()


@in_chromium
def test_by_keyboard_alone(visit, neurons):
    tab = visit(neurons, is_mobile=False, has_touch=False)
    for tabs in (3, 1):  # past the topic and the level at first; after that, from the new question's heading
        for _ in range(tabs):
            tab.keyboard.press("Tab")
        for (value,) in on_show(tab, neurons).answer.values():
            tab.keyboard.type(f"{value}\n")
        expect(tab.get_by_role("button", name="Next question")).to_be_focused()
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("heading", level=2)).to_be_focused()
    expect(tab.locator("#tally")).to_have_text("2 of 2 solved")


@in_chromium
def test_where_storage_is_blocked(visit, neurons):
    tab = visit(neurons, BLOCK_STORAGE)
    for _ in range(2):
        solve(tab, neurons)
        tab.get_by_role("button", name="Next question").click()
    expect(tab.get_by_role("heading", level=2)).to_contain_text("Medium")
    expect(tab.locator("#kept")).to_contain_text("until you close it")


@in_chromium
def test_two_tabs_share_progress_and_damage_is_set_aside(visit, neurons):
    tab = visit(neurons)
    other = tab.context.new_page()
    other.goto(tab.url)
    solve(other, neurons)
    tab.wait_for_function("() => localStorage.length")
    damaged = tab.evaluate(r"localStorage['qbank-history'] += '\n{oops\nnull'")
    solve(tab, neurons)
    expect(tab.locator("#tally")).to_have_text("2 of 2 solved")
    aside = tab.evaluate("Object.entries(localStorage).filter(([key]) => key.includes('damaged'))")
    assert len(aside) == 1 and aside[0][1].startswith(damaged)


@in_chromium
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible(visit, built, scheme):
    tab = visit(built, color_scheme=scheme)

    def check():
        report = Axe().run(tab)
        assert not report.violations_count, report.generate_report()

    tab.get_by_label("Topic").select_option("neuron")
    tab.get_by_text("Your progress").first.click()
    expect(tab.get_by_role("img", name="A neuron. Inputs")).to_be_visible()
    enter(tab, bias_per_input(on_show(tab, built)))
    tab.get_by_role("button", name="Hint").click()
    solve(tab, built)
    tab.get_by_text("Worked solution").click()
    check()
    tab.get_by_label("Topic").select_option("concept" if scheme == "dark" else "network")
    tab.get_by_label("Level").select_option("hard")
    tab.get_by_role("button", name="Check").click()
    check()
    brightness = tab.evaluate(r"Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0])")
    assert (brightness < 64) == (scheme == "dark")


@in_chromium
def test_every_family_can_be_answered(visit, built):
    tab = visit(built)
    for family in family_names():
        tab.get_by_label("Topic").select_option(family)
        solve(tab, built)
    expect(tab.locator("#tally")).to_have_text(f"{len(family_names())} of {len(family_names())} solved")


@in_chromium
def test_no_question_hint_or_solution_widens_a_small_phone(visit, built):
    tab = visit(built, viewport={"width": 320, "height": 600})
    too_wide = tab.evaluate("""() => DATA.questions.filter((question) => {
        tutor.next = () => ({ question });
        pose();
        while (!$("hint").disabled) hint();
        const asked = document.documentElement.scrollWidth;
        giveUp();
        return Math.max(asked, document.documentElement.scrollWidth) > 320;
    }).map((question) => [question.topic, question.level])""")
    assert too_wide == []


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
    for answer in (*[question.answer] * 12, *(slip.values for slip in question.slips for _ in range(3))):
        values = answer[part.name]
        texts, odd = [plain(value) for value in values], rng.randrange(len(values))
        texts[odd] = spelt(values[odd] + rng.choice(nudges), rng)
        yield texts
    for _ in range(60 if part.conditions else 0):  # small halves often land exactly on a condition's edge
        yield [str(rng.randint(-4, 4) / 2) for _ in question.answer[part.name]]


def python_verdict(prompt, texts, html):
    question, part = prompt.question, prompt.part
    # Each box holds one number.
    single = question if len(texts) == 1 else msgspec.structs.replace(question, answer={part.name: (Decimal(0),)})
    box = part if len(texts) == 1 else msgspec.structs.replace(part, whole=False)
    try:
        verdict = prompt.judge(part, tuple(read_answer(text, single, box)[0] for text in texts))
    except QbankError:
        return "unreadable"
    return "right" if verdict.right else str(html.text(explanation(question, verdict)))


@in_chromium
def test_the_script_gives_pythons_verdicts(visit, built):
    rng, html, cases, expected = random.Random(1), Html(), [], []
    for number, question in enumerate(built.questions):
        for index, prompt in enumerate(prompts(question)):
            for texts in typed_answers(question, prompt.part, rng) if prompt.part and not prompt.part.names else ():
                cases.append((number, index, texts))
                expected.append(python_verdict(prompt, texts, html))
    verdicts = visit(built).evaluate(
        """(cases) => JSON.stringify(JSON.parse(cases).map(([number, index, texts]) => {
            const prompt = DATA.questions[number].prompts[index];
            const values = texts.map((each) => readNumber(each, prompt));
            return values.includes(null) ? "unreadable" : judge(prompt, values).diagnosis ?? "right";
        }))""",
        json.dumps(cases),
    )

    def words(verdict):
        return verdict.replace('<span class="unbroken">', "").replace("</span>", "")

    compared = zip(cases, json.loads(verdicts), expected, strict=True)
    assert [(case, got, wanted) for case, got, wanted in compared if words(got) != words(wanted)] == []
    assert min(expected.count("right"), expected.count("unreadable"), len(set(expected))) > 100


@in_chromium
def test_the_script_takes_a_per_cent_sign_for_the_unit_of_a_key_in_per_cent(visit, neurons):
    read = "(percentage) => String(readNumber('75 %', {count: null, percentage}) * 100n / ONE)"
    tab = visit(neurons)
    assert [tab.evaluate(read, key) for key in ("75", "0.75", "0", None)] == ["7500", "75", "75", "75"]


@in_chromium
def test_the_script_follows_pythons_rules_of_progress(visit, neurons):
    tab = visit(neurons)

    @given(ATTEMPTS)
    def compare(attempts):
        progress = Progress.of(attempts)
        assert tab.evaluate(
            """(attempts) => {
                const folded = new Progress(JSON.parse(attempts));
                const habits = [...folded.mistakes].map(([name, its]) => [name, its.made, its.avoided, its.due]);
                return [Object.fromEntries(folded.topics), habits, folded.due()];
            }""",
            msgspec.json.encode(attempts).decode(),
        ) == [
            msgspec.to_builtins(progress.topics),
            [[name, its.made, its.avoided, its.due] for name, its in progress.mistakes.items()],
            progress.due(),
        ]

    compare()


@in_chromium
def test_an_instructors_words_stay_words(visit, tmp_path):
    (tmp_path / "own.toml").write_text(BANK, encoding="utf-8")
    title = "</title><i>Week $3$ & more"
    own = page(bank=tmp_path / "own.toml", title=title, difficulty="easy", output=tmp_path / "own.html")
    assert sorted(question.source for question in own.questions) == ["depth", "xor"]
    tab = visit(own)
    expect(tab.get_by_role("heading", level=1)).to_have_text(title)
    if on_show(tab, own).source != "xor":
        tab.get_by_role("button", name="Skip").click()
    expect(tab.locator("#stem")).to_contain_text("</script><script>window.ran = 1</script> <!-- &")
    tab.get_by_label("Yes <b>always</b>").check()
    tab.get_by_role("button", name="Check").click()
    expect(tab.get_by_role("log")).to_contain_text("No line parts the corners.")
    assert tab.evaluate("window.ran") is None
