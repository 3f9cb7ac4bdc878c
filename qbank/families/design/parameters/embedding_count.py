"""How many parameters a text classifier has: a table of embeddings, then dense layers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any, Literal

from msgspec import Struct
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import _, all_of, ngettext
from qbank.core import limits
from qbank.core.numbers import ZERO
from qbank.families.design.parameters import dense_count
from qbank.families.design.parameters._architecture import MOST_UNITS
from qbank.maths.notation import Notation
from qbank.maths.terms import total
from qbank.maths.work import Mistake, Values, Work
from qbank.networks.settings import NEURONS
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.question import AnswerKind, Part
from qbank.questions.settings import Setting
from qbank.questions.spec import Spec

EMBEDDING_BIASES = Mistake(
    "embedding_biases",
    "<biases|thresholds> in the embedding",
    "That is what you get if the embedding has a <bias> for each dimension, like a dense layer. It is only a table.",
)
EMBEDDING_LEFT_OUT = Mistake(
    "embedding_left_out",
    "embedding left out",
    "That is what you get without the table of token vectors. Its entries are learnt too.",
    skips=True,
)
SIZED_BY_LENGTH = Mistake(
    "sized_by_length",
    "table sized by the sequence",
    "That is what you get if the table has a row for each token of a sequence. It has one for the whole vocabulary.",
)
TABLE_PER_POSITION = Mistake(
    "table_per_position",
    "a table for each position",
    "That is what you get if each position has its own table. Every position looks its token up in the same one.",
)
BIAS_PER_TOKEN = Mistake(
    "bias_per_token",
    "a <bias> for each token",
    "That is what you get with a <bias> for each token of the vocabulary. An embedding is only a table.",
)
LENGTH_FOR_DIMENSION = Mistake(
    "length_for_dimension",
    "sequence length used as the dimension",
    "That is what you get if a token's vector is as long as the sequence. Its length is the embedding's dimension.",
)
POSITIONS_LEFT_OUT = Mistake(
    "positions_left_out",
    "position vectors left out",
    "That is what you get without the vectors of the positions. Here they are learnt too.",
    skips=True,
)
ONE_PER_POSITION = Mistake(
    "one_per_position",
    "one number for each position",
    "That is what you get with one number for each position. A position has a vector, as long as a token's.",
)
OTHER_COMBINATION = Mistake(
    "other_combination",
    "averaging and concatenating confused",
    "That is what you get from the other way of combining. Averaging gives $d$ values, and concatenating $Td$.",
)
VOCABULARY_FED = Mistake(
    "vocabulary_fed",
    "dense layer fed by the vocabulary",
    "That is what you get if the first dense layer has an input for each known token. It takes the vectors.",
)
COMBINED_WITHOUT_BIASES = Mistake(
    "combined_without_biases",
    "vectors combined the other way, with no <biases|thresholds>",
    "That is what you get if averaging and concatenating are confused, and the neurons have no <biases|thresholds>.",
)
FED_WITHOUT_BIASES = Mistake(
    "fed_without_biases",
    "dense layer fed by the vocabulary, with no <biases|thresholds>",
    "That is what you get with a dense input for each known token, and with no <biases|thresholds> in the neurons.",
)

VOCABULARY = Setting[int | None]("vocabulary", int, "the tokens that an embedding has", None, (2, MOST_UNITS))
DIMENSION = Setting[int | None]("dimension", int, "the length of a token's vector", None, (2, 4096))
LENGTH = Setting[int | None]("length", int, "the tokens in a sequence", None, (2, 4096))


class Embedded(Struct, frozen=True, omit_defaults=True, gc=False):
    vocabulary: int
    dimension: int
    length: int = 1  # of a sequence
    positions: bool = False  # each has a learnt vector, which is added to the token's
    combine: Literal["concatenate", "average"] = "concatenate"
    neurons: tuple[int, ...] = ()


@dataclass(frozen=True)
class EmbeddingPlan:
    level: str
    sizes: tuple[int | None, ...]  # the vocabulary, the dimension and the length; None for one to draw
    neurons: tuple[int, ...]


class EmbeddingCount(Calculation[EmbeddingPlan, Embedded]):
    variants = ("embedding_count",)
    settings = (VOCABULARY, DIMENSION, LENGTH, NEURONS)
    problem_type = Embedded
    borrows = dense_count.MISTAKES

    def usual(self, spec: Spec) -> Sequence[str]:
        return self.variants if VOCABULARY(spec) or DIMENSION(spec) or LENGTH(spec) else ()

    def takes(self, data: Mapping[str, Any]) -> bool:
        return "vocabulary" in data or "dimension" in data

    def plan(self, spec: Spec, rng: Generator) -> EmbeddingPlan:
        return EmbeddingPlan(spec.level, (VOCABULARY(spec), DIMENSION(spec), LENGTH(spec)), NEURONS(spec))

    def draw(self, plan: EmbeddingPlan, rng: Generator) -> Embedded:
        *drawn, hidden, outputs = rng.integers((101, 11, 4, 11, 3), (1000, 65, 21, 65, 10)).tolist()
        V, d, T = (fixed or each for fixed, each in zip(plan.sizes, drawn, strict=True))
        if d == T and not all(plan.sizes[1:]):
            raise Redraw("the length could pass for the dimension")
        if plan.level == "easy":
            return Embedded(V, d, T, combine="average", neurons=plan.neurons or (outputs,))
        return Embedded(V, d, T, plan.level == "hard", neurons=plan.neurons or (hidden, outputs))

    def believable(self, problem: Embedded, values: Values) -> bool:
        return values["total"][0] > problem.vocabulary * problem.dimension

    def checked(self, problem: Embedded) -> Embedded:
        for name, most in (("vocabulary", MOST_UNITS), ("dimension", 100_000), ("length", 100_000)):
            limits.within(name, getattr(problem, name), 1, most)
        limits.within("the number of dense layers", len(problem.neurons), 0, limits.LAYERS)
        for size in problem.neurons:
            limits.within("neurons", size, 1, MOST_UNITS)
        return problem

    def solve(self, problem: Embedded, work: Work) -> None:
        V, d, T = map(work.number, (problem.vocabulary, problem.dimension, problem.length))
        work.step("The table has a vector for each token of the vocabulary.")
        table = work.unless(
            V * d,
            {
                EMBEDDING_BIASES: lambda: V * d + d,
                BIAS_PER_TOKEN: lambda: V * d + V,
                EMBEDDING_LEFT_OUT: lambda: ZERO,
                SIZED_BY_LENGTH: T > 1 and (lambda: T * d),
                LENGTH_FOR_DIMENSION: T > 1 and (lambda: V * T),
                TABLE_PER_POSITION: T > 1 and (lambda: V * d * T),
            },
        )
        if problem.positions:
            table = work.let(r"N_{\mathrm{tokens}}", table)
            work.step("Add a vector for each position.")
            table += work.unless(T * d, {POSITIONS_LEFT_OUT: lambda: ZERO, ONE_PER_POSITION: lambda: T})
        N = work.result("embedding", work.let(r"N_{\mathrm{embed}}", table))
        if problem.neurons:
            work.step("Find how many values reach the first dense layer.")
            combined, fed = T > 1 and work.slips(COMBINED_WITHOUT_BIASES), work.slips(FED_WITHOUT_BIASES)
            joined = (problem.combine == "concatenate") != ((T > 1 and work.slips(OTHER_COMBINATION)) or combined)
            n = work.let("n", V if work.slips(VOCABULARY_FED) or fed else T * d if joined else d)
            sizes = pairwise((n, *map(work.number, problem.neurons)))
            counts = [dense_count.dense_layer(layer, *pair, work) for layer, pair in enumerate(sizes, 1)]
            if combined or fed:
                counts = [(weights, ZERO) for weights, _biases in counts]
            work.step("Add up the dense layers.")
            N += work.result("dense", work.let(r"N_{\mathrm{dense}}", total(chain(*counts))))
            work.step("Add the embedding.")
        work.result("total", work.let("N", N))

    def parts(self, problem: Embedded, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        embedding = Part(
            "embedding", r"N_{\mathrm{embed}}", _("the number of embedding parameters"), whole=True, share=2
        )
        dense = Part("dense", r"N_{\mathrm{dense}}", _("the number of dense parameters"), whole=True, share=2)
        both = Part("total", "N", _("the total number of parameters"), whole=True)
        return (embedding, dense, both) if problem.neurons and kind != "choice" else (both,)

    def wording(self, problem: Embedded, values: Values, notation: Notation) -> Wording:
        text = [
            _(
                "An embedding layer learns a vector of dimension %(d)s for each token in a vocabulary of size %(V)s.",
                d=problem.dimension,
                V=problem.vocabulary,
            ),
            ngettext("Each input is %(count)s token.", "Each input is a sequence of %(count)s tokens.", problem.length),
        ]
        why = _("A vocabulary of $V$ tokens has vectors of dimension $d$, and a sequence has $T$ tokens.")
        rules = [r"N_{\mathrm{embed}} = Vd" + " + Td" * problem.positions]
        if problem.positions:
            text.append(_("The layer also learns a vector for each position, which it adds to the token's."))
        if problem.neurons:
            if problem.length > 1:
                text.append(
                    _("The vectors are averaged." if problem.combine == "average" else "The vectors are concatenated.")
                )
            text.append(
                ngettext(
                    "The result goes through a dense layer of size %(sizes)s.",
                    "The result goes through dense layers of sizes %(sizes)s.",
                    len(problem.neurons),
                    sizes=all_of(list(map(str, problem.neurons))),
                )
            )
            text.append(notation.say("Every neuron has a <bias>."))
            why += " " + _("A dense layer has $n$ inputs and $m$ neurons.")
            rules.append(f"{' + '.join(dense_count.count_symbols(notation))} = nm + m")
        stem, cue = (Paragraph(" ".join(text)),), notation.cue("One token, one row, and no <bias>.")
        return Wording(stem, stem, (Paragraph(why), Equations(tuple(rules))), cue)
