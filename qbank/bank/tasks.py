"""One part of an own question, checked when its file is read and worded for each draw."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from numpy.random import Generator

from qbank.bank.entries import PartEntry, WrongOption
from qbank.bank.own import Reprints
from qbank.bank.prose import checked_blocks, checked_text
from qbank.bank.variables import PLACEHOLDER, filled, placeholders
from qbank.content.language import _
from qbank.content.text import unstyled
from qbank.core import limits
from qbank.core.errors import QbankError, at
from qbank.core.numbers import decimals, plain
from qbank.core.reading import convert
from qbank.maths.work import Mistake
from qbank.questions.question import LETTERS, Option, Rule, Task, TaskKind

MOST_STATEMENTS = len(LETTERS)  # or options of a select-all

_STAYS_LAST = re.compile(r"(all|none|both|neither) of (the above|these|the others)\b", re.IGNORECASE)
_TAKES: dict[TaskKind, tuple[str, ...]] = {
    "number": ("find",),
    "choice": ("find", "right", "wrong"),
    "select_all": ("right", "wrong", "rule"),
    "true_false": ("right", "true", "false", "rule"),
    "written": ("find", "right"),
}


def shuffled(options: Sequence[Option], rng: Generator) -> tuple[Option, ...]:
    """With their letters. "None of the above" stays last."""
    order = [options[index] for index in rng.permutation(len(options))]
    order.sort(key=lambda option: _lateness(option.text))
    return tuple(replace(each, label=label) for label, each in zip(LETTERS, order, strict=False))


def as_printed(options: Sequence[Option], printed: Sequence[Option]) -> tuple[Option, ...]:
    """In the order and with the letters that they have on a paper."""
    by_text = {each.text: each for each in options}
    if sorted(each.text for each in options) != sorted(each.text for each in printed):
        raise Reprints("its options would not be the ones that were printed")
    return tuple(replace(by_text[each.text], label=each.label) for each in printed)


def _lateness(option: str) -> int:
    """Above 0 if it speaks of the other options. "All of the above" must not take in "None of the above"."""
    found = _STAYS_LAST.match(unstyled(option))
    return 0 if not found else 1 if found[1].lower() in ("all", "both") else 2


def kind_of(entry: PartEntry) -> TaskKind:
    """The one that it names, or else the one that its keys imply."""
    if entry.answer:
        return entry.answer
    if entry.true or entry.false or isinstance(entry.right, bool):
        return "true_false"
    if isinstance(entry.right, list):
        return "select_all"
    return "choice" if entry.wrong else "number" if entry.find else "written"


class OwnTask:
    """Its texts are kept as typed, since each draw puts its own numbers in them."""

    def __init__(self, entry: PartEntry, letter: str, variables: Collection[str], rule: Rule) -> None:
        self.entry, self.letter, self.variables = entry, letter, variables
        self.kind, self.find, self.rule = kind_of(entry), entry.find.strip(), entry.rule or rule
        self.options: list[Option] = []
        self.mistakes: list[Mistake] = []
        self.final = ""
        for key in ("find", "right", "wrong", "true", "false", "rule"):
            if key not in _TAKES[self.kind] and getattr(entry, key) not in (None, "", ()):
                raise QbankError(f"a {self.kind} answer does not take '{key}'. Leave it out, or change 'answer'.")
        if not 0 < entry.points <= limits.POINTS or decimals(entry.points) > 2:
            raise QbankError(f"points must be from 0.01 to {limits.POINTS:,} in hundredths, not {plain(entry.points)}.")
        for key, text in (("text", entry.text), ("solution", entry.solution)):
            with at(key):
                checked_blocks(self._dotted(text))
        if self.find and (entry.right != "" or entry.wrong):
            raise QbankError("'find' takes the answer from a step, so leave out 'right' and 'wrong'.")
        if self.kind == "number" and not self.find:
            raise QbankError('name the step that it asks for, as in find = "recall".')
        if not self.find:
            readers = {"choice": self._choice, "select_all": self._select_all, "true_false": self._true_false}
            readers.get(self.kind, self._written)()
        if self.kind != "choice" and self.rule != "all_or_nothing":
            for option in (each for each in self.options if _lateness(checked_text(self._dotted(each.text)))):
                raise QbankError(
                    f"with '{option.text[:40]}', selecting all the other options would earn part marks. Leave it out, "
                    'or set rule = "all_or_nothing".'
                )

    @property
    def shown(self) -> tuple[str, ...]:
        """All of it that students read, as typed."""
        return (self.entry.text, *(option.text for option in self.options))

    def task(self, values: Mapping[str, Any], rng: Generator) -> Task:
        """All that does not come from a step."""
        options = [replace(each, text=checked_text(filled(each.text, values))) for each in self.options]
        return Task(
            kind=self.kind,
            letter=self.letter,
            text=checked_blocks(filled(self.entry.text, values)),
            share=int(100 * self.entry.points),
            options=shuffled(options, rng),
            rule=self.rule,
            model_answer=checked_blocks(filled(self.entry.solution, values)),
            final=checked_text(filled(self.final, values)),
        )

    def _written(self) -> None:
        self.final = self._right() if self.entry.right != "" or not self.entry.solution else _("See the model answer.")

    def _choice(self) -> None:
        right = self._right()
        limits.within("the number of wrong options", len(self.entry.wrong), 1, limits.OPTIONS - 1)
        self.options.append(Option("", {}, None, right))
        said = _("The right answer is: %(answer)s", answer=checked_text(self._dotted(right)))
        self._add("wrong", self.entry.wrong, False, _("This option is wrong.") if PLACEHOLDER.search(right) else said)

    def _select_all(self) -> None:
        right, wrong = self.entry.right, self.entry.wrong
        if right in ("", []) or not wrong:
            raise QbankError(
                "a select-all needs at least one option under 'right' and one under 'wrong', or selecting all or "
                "none would earn its marks."
            )
        right = right if isinstance(right, list) else [right]
        limits.within("the number of options", len(right) + len(wrong), 2, MOST_STATEMENTS)
        self._add("right", right, True, _("This option is right."))
        self._add("wrong", wrong, False, _("This option is wrong."))

    def _true_false(self) -> None:
        right, true, false = self.entry.right, self.entry.true, self.entry.false
        if true and false and right == "":
            limits.within("the number of statements", len(true) + len(false), 2, MOST_STATEMENTS)
            self._add("true", true, True, _("This statement is true."))
            self._add("false", false, False, _("This statement is false."))
        elif not true and not false and str(right).lower() in ("true", "false"):
            holds = str(right).lower() == "true"
            label = _("called a true statement false") if holds else _("called a false statement true")
            advice = _("This statement is true.") if holds else _("This statement is false.")
            self.mistakes.append(Mistake(self._named("misjudged"), label, advice))
            self.options.append(Option("", {}, self.mistakes[0].name, holds=holds))
        else:
            raise QbankError(
                "for one statement, give it as 'text', with right = true or right = false. For a list, give at least "
                "one statement under 'true' and one under 'false', or calling them all the same would earn its marks."
            )

    def _right(self) -> str:
        if type(self.entry.right) not in (str, int):
            raise QbankError(f"a {self.kind} answer has one text as 'right'. Put it in quotes, or change 'answer'.")
        with at("right"):
            if not checked_text(self._dotted(right := str(self.entry.right))):
                raise QbankError("give the right answer.")
        return right

    def _add(self, key: str, typed: Sequence[Any], holds: bool, advice: str) -> None:
        for number, each in enumerate(typed, 1):
            with at(f"{key} {number}"):
                option = convert(each if isinstance(each, dict) else {"text": each}, WrongOption)
                words = checked_text(self._dotted(option.text))
                if not words or any(option.text.split() == other.text.split() for other in self.options):
                    raise QbankError("this option is empty, or is the same as another. Change it or leave it out.")
                if PLACEHOLDER.search(f"{option.label} {option.advice}"):
                    raise QbankError("a label or advice cannot show a variable. Use its symbol there.")
                label = checked_text(option.label) or _usual_label(key, words)
                mistake = Mistake(self._named(f"{key}_{number}"), label, checked_text(option.advice) or advice)
            self.mistakes.append(mistake)
            self.options.append(Option("", {}, mistake.name, option.text, holds))

    def _named(self, name: str) -> str:
        return f"{self.letter}_{name}".lstrip("_")

    def _dotted(self, text: str) -> str:
        """With dots for the numbers, which is enough to check it."""
        placeholders(text, self.variables)
        return PLACEHOLDER.sub("…", text)


def _usual_label(key: str, option: str) -> str:
    return {
        "right": _("missed “%(option)s”", option=option),
        "wrong": _("chose “%(option)s”", option=option),
        "true": _("called “%(option)s” false", option=option),
        "false": _("called “%(option)s” true", option=option),
    }[key]
