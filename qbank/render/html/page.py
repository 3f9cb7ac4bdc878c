"""The practice page: questions, solutions and accepted ranges as data, for the scripts in templates/html/practice."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from hashlib import blake2b
from itertools import accumulate, count
from typing import Any

import msgspec
from markupsafe import Markup as Safe

from qbank.content.blocks import Block, Paragraph
from qbank.content.language import _
from qbank.content.text import literal
from qbank.core import limits
from qbank.core.numbers import Vector, plain
from qbank.documents.parts import field_words, illustrated_stem
from qbank.documents.solutions import solution_blocks
from qbank.exams.showing import one_by_one
from qbank.marking.reworking import NEAR
from qbank.marking.typed import ANOTHER_EQUATION, percentage
from qbank.marking.verdict import Verdict, explanation, tick_remark
from qbank.maths.work import Mistake
from qbank.practice import history, progress, tutor
from qbank.practice.formulas import Formulas
from qbank.practice.hints import Hint
from qbank.practice.prompts import TRIES, Prompt, prompts
from qbank.practice.sentences import too_few_places
from qbank.practice.topics import Topic
from qbank.questions.fields import AnswerField
from qbank.questions.question import DIFFICULTIES, Part, Question, level_name, topic_name
from qbank.questions.slips import LAST_DIGIT, is_class
from qbank.questions.ticks import NO, UNSAID, YES, share_earned
from qbank.render.html.blocks import Html, script_data
from qbank.render.html.page_words import page_words
from qbank.render.terminal.blocks import sentence

SIGNATURE = '<meta name="generator" content="qbank page">'

RULES = {
    "format": history.FORMAT,
    "levels": DIFFICULTIES,
    "tries": TRIES,
    "streak": progress.STREAK,
    "gaps": progress.GAPS,
    "retryGap": progress.RETRY_GAP,
    "run": tutor.RUN,
    "remembered": tutor.REMEMBERED,
    "near": NEAR,
    "lastDigit": LAST_DIGIT,
    "anotherEquation": ANOTHER_EQUATION,
    "wholeDigits": limits.WHOLE_DIGITS,
    "decimals": limits.DECIMALS,
}

# A number or a drawn path, or the markup from one to the next.
_PIECE = re.compile(r'((?<=<mn>)[^<]+|(?<= d=")[^"]+|<p(?=[ >]))')

Packed = list[int]


def practice_page(title: str, topics: Sequence[Topic], stock: Mapping[str, Sequence[Question]]) -> str:
    packer = _Packer()
    questions = [packer.question(topic, question) for topic in topics for question in stock.get(topic.name, ())]
    names = {topic.name: topic_name(topic.name) for topic in topics if topic.name in stock}
    data = {
        "rules": RULES,
        "words": page_words(),
        "topics": names,
        "mistakes": [
            {
                "name": each.name,
                "words": each.label,
                "label": packer.text(each.label),
                "advice": packer.text(each.advice),
                **({"apart": packer.apart[each]} if each in packer.apart else {}),
            }
            for each in packer.mistakes
        ],
        "questions": questions,
        "pieces": list(packer.pieces),
    }
    data["id"] = blake2b(msgspec.json.encode(data), digest_size=8).hexdigest()  # a stored place fits this page alone
    present = {question["level"] for question in questions}
    return packer.html.render(
        "page.html.j2",
        signature=Safe(SIGNATURE),
        title=title,
        topics=names,
        levels={level: level_name(level) for level in DIFFICULTIES if level in present},
        count=len(questions),
        data=script_data(data),
    )


class _Packer:
    """MathML repeats itself, so HTML is stored as a list of numbered pieces."""

    def __init__(self) -> None:
        self.html = Html()
        self.pieces: dict[str, int] = defaultdict(count().__next__)
        self.mistakes: dict[Mistake, int] = defaultdict(count().__next__)
        self.apart: dict[Mistake, list[int]] = {}  # of two slips at once, the number of each

    def text(self, text: str) -> Packed:
        return [self.pieces[str(self.html.text(text))]]

    def blocks(self, blocks: Iterable[Block]) -> Packed:
        return list(map(self.pieces.__getitem__, filter(None, _PIECE.split(str(self.html.blocks(blocks))))))

    def question(self, topic: Topic, question: Question) -> dict[str, Any]:
        for name, mistake in question.mistakes.items():
            if len(slips := one_by_one(question, name, topic.spec.conventions)) > 1:
                self.apart[mistake] = [self.mistakes[each] for each in slips]
        asked = prompts(question)
        firsts = accumulate((prompt.field.size if prompt.part else 0 for prompt in asked), initial=0)
        return {
            "id": question.fingerprint,
            "topic": topic.name,
            "level": question.difficulty,
            "stem": self.blocks(illustrated_stem(question)),
            "solution": self.blocks(solution_blocks(question)),
            "shows": [self.mistakes[mistake] for mistake in question.mistakes.values()],
            "prompts": [self._prompt(prompt) | {"first": first} for prompt, first in zip(asked, firsts, strict=False)],
            "places": question.places,
            "formulas": Formulas(question, topic.spec.conventions).traced() if asked[1:] and question.parts else None,
        }

    def _prompt(self, prompt: Prompt) -> dict[str, Any]:
        question, part = prompt.question, prompt.part
        packed: dict[str, Any] = {
            "answer": self.text(prompt.answer),
            "hints": [self._hint(question, hint) for hint in prompt.hints],
        }
        field = prompt.field
        if asked := field_words(field):
            packed["asked"] = self.blocks(asked)
        if prompt.why:
            packed["why"] = self.blocks(prompt.why)
        if field.kind == "mark":
            return packed | {
                "written": True,
                "legend": _("Answer this on paper, then check it against the model answer."),
            }
        if field.ticked:
            legend = _("Select all that apply") if field.kind == "select" else _("True or false?")
            return packed | {"ticks": self._ticks(question, field), "legend": legend}
        if part is None:
            choices = [(each.label, question.option_text(each), prompt.judge_option(each)) for each in field.choices]
            return packed | {"choices": [self._choice(question, *choice) for choice in choices]}
        packed |= {"named": self.text(part.named), "symbol": self.text(f"${part.symbol}$")}
        if part.names:
            named = [(literal(name), prompt.judge(part, (Decimal(index),))) for index, name in enumerate(part.names)]
            packed["choices"] = [self._choice(question, "", *choice) for choice in named]
        return packed | self._numbers(prompt, part)

    def _hint(self, question: Question, hint: Hint) -> dict[str, Any]:
        if not hint.step:
            return {"cue": self.blocks((Paragraph(question.solution.cue),))}
        return {name: value for name, value in vars(hint).items() if value}

    def _choice(self, question: Question, label: str, text: str, verdict: Verdict) -> dict[str, Any]:
        packed: dict[str, Any] = {"label": label, "text": self.text(text), "right": verdict.right}
        if not verdict.right:
            packed["diagnosis"] = self.text(explanation(question, verdict))
            packed["slips"] = [self.mistakes[question.mistakes[slip.mistake]] for slip in verdict.slips]
        return packed

    def _ticks(self, question: Question, field: AnswerField) -> dict[str, Any]:
        """An answer that is not the key earns the sum of its entries, each times its weight, but at least `least`."""
        entries = (YES, UNSAID) if field.kind == "select" else (YES, NO, UNSAID)
        options = []
        for option, key in zip(field.choices, field.key, strict=True):
            alone = tuple(YES if each is option else UNSAID for each in field.choices)
            remarks = {
                int(each): self.text(tick_remark(question, field, option, each)) for each in entries if each != key
            }
            options.append(
                {
                    "label": option.label,
                    "text": self.text(option.text),
                    "key": int(key),
                    "weight": float(share_earned("balanced", field.key, alone)) * (field.rule != "all_or_nothing"),
                    "mistake": self.mistakes[question.mistakes[option.mistake or ""]],
                    "remarks": remarks,
                }
            )
        return {"several": field.kind == "select", "options": options, "least": -(field.rule == "balanced")}

    def _numbers(self, prompt: Prompt, part: Part) -> dict[str, Any]:
        question, field, key = prompt.question, prompt.field, prompt.field.key

        def ranges(values: Vector, tolerances: Vector) -> str:
            pairs = zip(values, tolerances, strict=True)
            return " ".join(f"{plain(value - tolerance)}:{plain(value + tolerance)}" for value, tolerance in pairs)

        return {
            "name": sentence(f"${part.symbol}$"),
            "rows": field.rows,
            "columns": field.columns,
            "countedFrom": field.counted_from,
            "computed": not (part.conditions or is_class(part, key)),
            "whole": part.whole,
            "rounded": part.rounded,
            "fewPlaces": self.text(too_few_places(question.places)),
            "percentage": percentage(question, part),
            "ranges": ranges(key, field.tolerances),
            "conditions": [
                [[*map(plain, each.coefficients)], plain(each.constant), each.relation, self.text(each.failure)]
                for each in part.conditions
            ],
            "slips": [
                [
                    self.mistakes[question.mistakes[slip.mistake]],
                    ranges(slip.values[part.name], part.tolerances(slip.values[part.name], question.places)),
                    int(prompt.is_new(slip)),
                ]
                for slip in question.slips
                if part.conditions or slip.values[part.name] != key
            ],
        }
