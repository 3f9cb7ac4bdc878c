"""What every own question has, whatever its kind."""

from abc import abstractmethod
from collections.abc import Container
from functools import cached_property
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from qbank.bank.entries import QuestionEntry, checked_name
from qbank.bank.images import image_path, read_image
from qbank.bank.prose import Prose, checked_blocks, checked_text, in_one_line
from qbank.content.blocks import Image
from qbank.core import limits
from qbank.core.errors import QbankError, at
from qbank.core.numbers import decimals, plain
from qbank.questions.family import Family, PlanT, RanOut, fingerprint
from qbank.questions.question import AnswerKind, Question, Solution
from qbank.questions.spec import Spec

OTHERWISE_ASKED = "its text, its parts, its points or its kind of answer would change"
_COMMON_KEYS = ("name", "tags", "practice", "difficulty", "answer", "points", "text", "solution", "cue")
_IMAGE_KEYS = ("image", "alt", "image_width")
_NOT_GIVEN: tuple[object, ...] = (None, UNSET, "", (), {})


class Reprints(Exception):
    """A question cannot take its corrected key and stay as it was printed. The message says why."""


class OwnQuestion(Family[PlanT]):
    form: str  # which kind of own question it is
    keys: tuple[str, ...]  # those that it takes besides the common ones
    fixed = True  # the same in every version

    def __init__(self, entry: QuestionEntry, file: Path) -> None:
        for key in QuestionEntry.__struct_fields__:
            if key not in (*_COMMON_KEYS, *_IMAGE_KEYS, *self.keys) and getattr(entry, key) not in _NOT_GIVEN:
                raise QbankError(f"a {self.form} question does not take '{key}'. Leave it out.")
        if not 0 < entry.points <= limits.POINTS:
            raise QbankError(f"points must be above 0 and at most {limits.POINTS:,}, not {plain(entry.points)}.")
        self.entry, self.file = entry, file
        self.name = self.family = checked_name(entry.name)  # `family` is what its questions carry
        self.tags = tuple(dict.fromkeys(map(checked_name, entry.tags)))
        self.difficulty, self.practice = entry.difficulty, entry.practice is True
        self.settled(Spec())  # refuses places or options that are out of range
        with at("text"):
            self.text = self.blocks(entry.text)
        self.summary = " ".join(map(in_one_line, self.text))
        with at("solution"):
            self.explanation = self.blocks(entry.solution)
        with at("cue"):
            self.cue = checked_text(entry.cue)
        with at("image"):
            self._image_path = image_path(file.parent, entry.image) if entry.image else None

    @cached_property
    def image(self) -> tuple[Image, ...]:
        """Decoded on first use, so that a large bank opens quickly."""
        with at(f"{self.file}: {self.name}: image"):
            path = self._image_path
            return () if path is None else (read_image(path, self.entry.alt, self.entry.image_width),)

    @property
    def revision(self) -> str:
        """A digest that changes when the question is edited, though not when it is only tagged or marked anew."""
        return fingerprint((replace(self.entry, tags=(), practice=UNSET), self.image))  # JSON omits UNSET

    @abstractmethod
    def asked_again(self, old: Question, plan: PlanT, spec: Spec) -> Question:
        """A recorded question's numbers and options, with the key that the file now gives."""

    def signed(self, question: Question) -> Question:
        points = self.entry.points
        return replace(question, source=self.name, points=float(points) if decimals(points) else int(points))

    def unchanging(self, kind: AnswerKind, places: int, final: str = "") -> Question:
        """Its text and solution as a question with no numbers of its own."""
        return Question(
            family=self.name,
            difficulty=self.difficulty,
            kind=kind,
            points=1,
            places=places,
            answer={},
            options=(),
            stem=(*self.text, *self.image),
            solution=Solution(cue=self.cue, model_answer=self.explanation, final=final),
            fingerprint=fingerprint(("own", self.name)),
        )

    def once(self, question: Question, taken: Container[str]) -> Question:
        if question.fingerprint in taken:
            raise RanOut(f"'{self.name}' is a fixed question, so a paper can ask it only once.")
        return question

    def blocks(self, text: str) -> tuple[Prose, ...]:
        return checked_blocks(text)

    def offer(self, *answers: AnswerKind) -> None:
        """Set the kinds of answer that it can take, with the file's choice as the default."""
        if self.entry.answer not in (None, *answers):
            raise QbankError(f"this question cannot take a {self.entry.answer} answer. Use {' or '.join(answers)}.")
        self.answers = tuple(sorted(answers, key=lambda kind: kind != self.entry.answer))

    def settled(self, spec: Spec) -> Spec:
        """The spec with what the question's own file fixes."""
        return replace(
            spec,
            difficulty=self.difficulty,
            places=spec.places if self.entry.places is None else self.entry.places,
            options=spec.options if self.entry.options is None else self.entry.options,
        )
