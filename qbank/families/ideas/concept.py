"""Questions in words, with model answers. The wrong options are misconceptions.

Practice draws from concepts.toml and exams from exam_concepts.toml, so that practising shows no exam question.
"""

from collections.abc import Container
from functools import cached_property
from importlib.resources import files

import msgspec
from msgspec import Struct
from numpy.random import Generator

from qbank.content.blocks import Block, Paragraph, Picture
from qbank.content.figures import Figure, NeuronDiagram
from qbank.core.numbers import ZERO
from qbank.maths.notation import Notation, notation
from qbank.maths.work import Mistake
from qbank.networks.wording import network_diagram
from qbank.questions.family import Exhausted, Family, RanOut, Unsuited, fingerprint, pick, worded
from qbank.questions.network import Layer, Problem
from qbank.questions.question import LETTERS, Difficulty, Option, Question, Solution
from qbank.questions.spec import Spec


class Misconception(Struct, frozen=True):
    name: str
    option: str
    label: str
    advice: str

    @property
    def mistake(self) -> Mistake:
        return Mistake(self.name, self.label, self.advice)


class Concept(Struct, frozen=True):
    name: str
    difficulty: Difficulty
    prompt: str
    key: str
    answer: str
    cue: str
    misconception: tuple[Misconception, ...]
    diagram: str = ""
    revise: str = ""  # of an exam question: the practice question for a student who gets it wrong

    def shows(self, mistake: str) -> bool:
        return any(wrong.name == mistake for wrong in self.misconception)


def _read(file: str) -> tuple[Concept, ...]:
    text = files(__package__).joinpath(file).read_bytes()
    return msgspec.toml.decode(text, type=dict[str, tuple[Concept, ...]])["concept"]


def _diagram(kind: str, names: Notation) -> Figure:
    if kind == "neuron":
        x, w = (tuple(f"{letter}_{{{i}}}" for i in (1, 2, 3)) for letter in "xw")
        return NeuronDiagram(x, w, names.b, names.z, names.a, "activation")
    sizes = ((3, 2),) if kind == "layer" else ((3, 3), (3, 2))
    layers = tuple(Layer(((ZERO,) * inputs,) * neurons, (), "sigmoid") for inputs, neurons in sizes)
    return network_diagram(Problem((ZERO,) * 3, layers), names)


class Concepts(Family[None]):
    name = "concept"
    summary = "the ideas behind the calculations, in words"
    tags = ("ideas",)
    answers = ("choice", "written")

    @cached_property
    def practice_pool(self) -> tuple[Concept, ...]:
        return _read("concepts.toml")

    @cached_property
    def exam_pool(self) -> tuple[Concept, ...]:
        return _read("exam_concepts.toml")

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:  # type: ignore[override]
        """Of the practice pool alone, since anyone may list these."""
        return tuple(wrong.mistake for concept in self.practice_pool for wrong in concept.misconception)

    def practised_as(self, mistake: str) -> str:
        revise = [concept.revise for concept in self.exam_pool if concept.shows(mistake)]
        return next((each.misconception[0].name for each in self.practice_pool if each.name in revise), mistake)

    def plan(self, spec: Spec, rng: Generator) -> None:
        if self.kind(spec) == "choice" and spec.options > 5:
            raise Unsuited("concept questions have at most 5 options.")

    def question(self, plan: None, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        pool = self.exam_pool if spec.for_exam else self.practice_pool
        if spec.for_exam and spec.shows:  # a misconception names its one question, whichever pool that is in
            pool += self.practice_pool
        level = [concept for concept in pool if concept.difficulty == spec.level]
        if spec.shows:
            level = [concept for concept in level if concept.shows(spec.shows)]
            if not level:
                raise Exhausted(f"no {spec.level} concept question shows the mistake {spec.shows}.")
        fresh = [concept for concept in level if fingerprint(concept.name) not in taken]
        if not fresh:
            raise RanOut(
                f"there are only {len(level)} {spec.level} concept questions. Ask for fewer, or for other levels too."
            )
        concept, names = pick(fresh, rng), notation(spec.conventions)

        wrong = [concept.misconception[index] for index in rng.permutation(len(concept.misconception))]
        options: list[Option] = []
        if self.kind(spec) == "choice":
            wrong = sorted(wrong, key=lambda each: each.name != spec.shows)[: spec.options - 1]
            texts = [(None, concept.key), *((each.name, each.option) for each in wrong)]
            for label, index in zip(LETTERS, rng.permutation(len(texts)), strict=False):
                options.append(Option(label, {}, texts[index][0], names.say(texts[index][1])))
        model: list[Block] = [Paragraph(names.say(concept.answer))]
        if concept.diagram:
            model.append(Picture(_diagram(concept.diagram, names)))
        return Question(
            family=self.name,
            difficulty=spec.level,
            kind=self.kind(spec),
            points=1,
            places=spec.places,
            answer={},
            options=tuple(options),
            stem=(Paragraph(names.say(concept.prompt)),),
            solution=Solution(
                cue=names.cue(concept.cue),
                model_answer=tuple(model),
                final=names.say(concept.key),
            ),
            fingerprint=fingerprint(concept.name),
            mistakes={each.name: worded(each.mistake, names) for each in wrong},
        )


FAMILY = Concepts()
