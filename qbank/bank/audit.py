"""Drawing a question many times, to find its collisions, its repeats and how far it can be guessed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from qbank.bank.guessing import best_rule
from qbank.bank.in_parts import InParts
from qbank.bank.leaks import leaks
from qbank.bank.own import OwnQuestion
from qbank.content.text import counted, text_width
from qbank.core.errors import QbankError
from qbank.core.numbers import read_number
from qbank.questions.question import Option, Question

# What is worth a warning.
OFTEN = 0.25  # the share of draws in which a mistake goes unseen, or two mistakes agree
REPEATS = 0.25  # the share of draws that repeat an earlier one
SAME_ANSWER = 0.35  # the share of draws that have the commonest answer
ABOVE_CHANCE = 0.10  # a blind rule's lead, beyond what luck explains
LONGER = 1.5  # how much longer than every wrong option a key in words is
ONE_SIDED, FEWEST_STATEMENTS = 2 / 3, 4  # the share of a file's lone statements that are true, or are false

_NAMES_LETTERS = re.compile(r"\(?\b[A-F]\)? (?:and|or) \(?[A-F]\b|\b[Oo]ption \(?[A-F]\b")


class Collision(Struct, frozen=True):
    mistake: str
    other: str | None  # None where the mistake gives the key, or no answer at all
    share: float


class Guess(Struct, frozen=True):
    rule: str
    score: float
    chance: float


def uneven_statements(questions: Iterable[OwnQuestion[Any]]) -> dict[str, list[str]]:
    """No rule for one statement keeps "always true" from paying where most are. A file's last one gets the warning."""
    by_file: dict[Path, list[tuple[str, bool]]] = defaultdict(list)
    for question in (each for each in questions if isinstance(each, InParts)):
        lone = (task for task in question.tasks if len(task.options) == 1)
        by_file[question.file] += [(question.name, task.options[0].holds) for task in lone]
    found = {}
    for statements in (each for each in by_file.values() if len(each) >= FEWEST_STATEMENTS):
        ((holds, count),) = Counter(holds for _name, holds in statements).most_common(1)
        if count > ONE_SIDED * len(statements):
            found[statements[-1][0]] = [
                f"{count} of this file's {len(statements)} lone statements are {str(holds).lower()}, so always "
                "answering that pays. Turn some round."
            ]
    return found


class Audit(Struct, kw_only=True):
    name: str
    form: str
    error: str = ""  # why it cannot be asked
    draws: int = 0
    problems: int = 0  # different ones among the draws
    answers: int = 0
    collisions: list[Collision] = []
    guess: Guess | None = None
    warnings: list[str] = []

    def count_repeats(self, questions: Sequence[Question]) -> None:
        # The final answer of a question in parts has letters too, which differ on every draw.
        answers = Counter(str(each.answer) if each.tasks else each.solution.final for each in questions)
        self.draws, self.answers = len(questions), len(answers)
        self.problems = len({question.fingerprint for question in questions})
        if self.problems < (1 - REPEATS) * self.draws:
            self.warnings.append(
                f"{self.draws} draws gave only {counted(self.problems, 'different problem')}, so students in a "
                "large class will share numbers. Widen the ranges or add decimals."
            )
        ((_, commonest),) = answers.most_common(1)
        if commonest > max(1, SAME_ANSWER * self.draws):
            self.warnings.append(
                f"{commonest / self.draws:.0%} of draws have the same answer. Change the ranges or add a condition."
            )

    def find_collisions(self, questions: Sequence[Question], always: Sequence[str]) -> None:
        """In questions with a number answer, which keep every slip. `always` should show in each of them.

        Only those are warned of: a family has many mistakes, and some agree for one activation or another.
        """
        found = Counter[tuple[str, str | None]]()
        for question in questions:
            shown = {slip.mistake for slip in question.slips}
            found.update((name, None) for name in always if name not in shown)
            for one, other in combinations(question.slips, 2):
                if all(p.matches(one.values[p.name], other.values[p.name], question.places) for p in question.parts):
                    found[one.mistake, other.mistake] += 1
        self.collisions = [Collision(*pair, count / len(questions)) for pair, count in found.most_common()]
        for each in (each for each in self.collisions if each.share > OFTEN and each.mistake in always):
            what = f"and {each.other} give the same answer" if each.other else "gives the right answer, or none,"
            self.warnings.append(
                f"{each.mistake} {what} in {each.share:.0%} of draws. Change the formula or add a condition."
            )

    def try_guessing(self, questions: Sequence[Question], warn: bool) -> None:
        chance = sum(1 / len(question.options) for question in questions) / len(questions)
        self.guess = guess = Guess(*best_rule(questions), chance)
        luck = 2.5 * (chance * (1 - chance) / len(questions)) ** 0.5  # what the best of many rules gains by it
        if warn and guess.score > chance + ABOVE_CHANCE + luck:
            self.warnings.append(
                f"the options give the key away: '{guess.rule}' is right in {guess.score:.0%} of draws. "
                "Add mistakes that land on the other side of the key, or ask for a number."
            )

    def read_options(self, options: Sequence[Option]) -> None:
        """Of a fixed choice or a select-all in words, where there is nothing to count."""
        right = [text_width(option.text) for option in options if option.holds or option.mistake is None]
        wrong = [text_width(option.text) for option in options if option.mistake and not option.holds]
        if min(right) > LONGER * max(wrong) + 10:
            which = (
                "options are much the longest, which gives them"
                if right[1:]
                else "option is much the longest, which gives it"
            )
            self.warnings.append(f"the right {which} away. Even them up.")
        for one, other in combinations(sorted(option.text for option in options), 2):
            if _meaning(one) == _meaning(other):
                self.warnings.append(f"the options '{one}' and '{other}' are the same. Change one.")
        if any(_NAMES_LETTERS.search(option.text) for option in options):
            self.warnings.append("an option names others by letter, but each version has its own order. Reword it.")

    def read_parts(self, questions: Sequence[Question]) -> None:
        """Each part's options, and whether any part prints the answer to another."""
        for place, task in enumerate(questions[0].tasks):
            earlier = len(self.warnings)
            if task.options and task.options[0].values:
                choices = [replace(each, options=each.tasks[place].options) for each in questions]
                self.try_guessing(choices, warn=True)
            elif task.options[1:]:
                self.read_options(task.options)
            if task.letter:
                self.warnings[earlier:] = [f"in part ({task.letter}), {each}" for each in self.warnings[earlier:]]
        self.warnings += leaks(questions)


def _meaning(option: str) -> Decimal | str:
    bare = option.replace("$", "")
    with suppress(QbankError):
        return bare if "," in bare else read_number(bare)  # 1,000 need not be 1
    return "".join(bare.split())
