"""Normalising with the data's own statistics: each feature over a batch, or each example over a layer."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import _, ngettext
from qbank.content.text import matrix_tex, row_tex
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import ONE, Matrix, Vector
from qbank.core.reading import slug
from qbank.families import _checks as check
from qbank.families._course import FollowsCourse
from qbank.families._symbols import entries, whole
from qbank.families.training.normalisation import _scaling as scaling
from qbank.maths.arrays import Array, entry_symbols
from qbank.maths.notation import Notation
from qbank.maths.terms import mean
from qbank.maths.work import Mistake, Values, Work
from qbank.networks import settings as shared
from qbank.questions.calculation import Redraw, Wording
from qbank.questions.family import Unsuited
from qbank.questions.question import AnswerKind, Part
from qbank.questions.sampling import Numbers
from qbank.questions.settings import Setting
from qbank.questions.spec import Spec

OTHER_AXIS = Mistake(
    "other_axis",
    "rows and columns confused",
    "Batch normalisation takes each feature over the examples. Layer normalisation takes each example's features.",
)
POOLED = Mistake("all_values_pooled", "all the values pooled", "Do not take one mean and variance of the whole matrix.")

FEATURES = Setting[int | None]("features", int, "the features of each example", None, (1, 6))
Divisor = Literal["population", "sample"]

# The groups that are normalised apart, and the values in each.
LEVELS = {"easy": (1, 4), "medium": (2, 3), "hard": (3, 3)}


class Activations(Struct, frozen=True, kw_only=True):
    x: Matrix  # a row for each example
    over: Literal["batch", "layer"] = "batch"
    epsilon: Decimal = scaling.USUAL_EPSILON
    gamma: Vector = ()  # an entry for each feature, as has the next
    beta: Vector = ()
    variance: Divisor | None = None
    entry: tuple[int, int] | None = None  # the row and column of the one output that is wanted, from 1


@dataclass(frozen=True)
class Plan:
    over: Any
    groups: int
    length: int
    x: Numbers
    epsilon: Decimal
    variance: Divisor
    shared_scale: bool
    one_entry: bool  # whole outputs would show their mean and spread, and so give the key away among options


def symbols(name: str, problem: Activations) -> Any:
    """For each entry of the outputs that are wanted."""
    rows, columns = len(problem.x), len(problem.x[0])
    listed = entry_symbols(name, (rows, columns) if min(rows, columns) > 1 else (rows * columns,))
    table = np.array(listed, dtype=object).reshape(rows, columns)
    return [[table[problem.entry[0] - 1, problem.entry[1] - 1]]] if problem.entry else table.tolist()


class Standardisation(FollowsCourse[Plan, Activations]):
    problem_type = Activations
    follows = (("variance", "variance"),)
    variants = ("batch", "layer")
    settings = (scaling.BATCH, FEATURES, shared.EPSILON, *shared.OF_INPUTS)
    borrows = scaling.MISTAKES
    constants = ("epsilon",)

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        over, (groups, length) = self.variant(spec, self.variants, rng), LEVELS[spec.level]
        if over == "batch":
            groups, length = FEATURES(spec) or groups, scaling.BATCH(spec) or length
        else:
            groups, length = scaling.BATCH(spec) or groups, FEATURES(spec) or length
            if length < 3:
                raise Unsuited("layer normalisation needs 3 features or more: with fewer, the inputs hardly matter.")
        x = shared.as_inputs(Numbers(-9 if spec.level == "hard" else -4, 12, factor=False), spec)
        epsilon, variance = scaling.planned_epsilon(spec), spec.conventions.variance
        return Plan(over, groups, length, x, epsilon, variance, spec.level != "hard", self.kind(spec) == "choice")

    def draw(self, plan: Plan, rng: Generator) -> Activations:
        groups = tuple(scaling.with_neat_mean(plan.x, plan.length, rng) for _ in range(plan.groups))
        x = tuple(zip(*groups, strict=True)) if plan.over == "batch" else groups
        rows, features = len(x), len(x[0])
        drawn = 1 if plan.shared_scale else features
        gamma, beta = (each.draw(drawn, rng) * (features // drawn) for each in (scaling.GAMMAS, scaling.BETAS))
        entry = (int(rng.integers(rows)) + 1, int(rng.integers(features)) + 1) if plan.one_entry else None
        return Activations(
            x=x, over=plan.over, epsilon=plan.epsilon, gamma=gamma, beta=beta, variance=plan.variance, entry=entry
        )

    def vet(self, problem: Activations, values: Values, places: int) -> None:
        if 1 in values["variance"] or not all(values["y"]):
            raise Redraw("a variance is 1 already, or an output is 0")
        if problem.entry and not self.believable(problem, values):
            raise Redraw("the output is close to 0 or to the shift")

    def believable(self, problem: Activations, values: Values) -> bool:
        if not problem.entry:
            return True
        (y,), feature = values["y"], problem.entry[1] - 1
        n = len(problem.x) if problem.over == "batch" else len(problem.x[0])
        square = ((y - problem.beta[feature]) / problem.gamma[feature]) ** 2
        return abs(y) >= Decimal("0.1") and Decimal("0.01") <= square <= n - 1  # no value can lie further out

    def solve(self, problem: Activations, work: Work) -> None:
        X, gamma, beta = work.array(problem.x), work.array(problem.gamma), work.array(problem.beta)
        is_table = min(X.shape) > 1
        can_turn = is_table and (problem.entry or X.shape[0] == X.shape[1])
        by_column = (problem.over == "batch") != bool(can_turn and work.slips(OTHER_AXIS, ahead=1))
        x, groups = X, X.T if by_column else X
        if problem.entry:
            row, column = (slice(each - 1, each) for each in problem.entry)
            x, groups, gamma, beta = X[row, column], groups[column if by_column else row], gamma[column], beta[column]
        if is_table and work.slips(POOLED, ahead=1):
            groups = np.tile(X.ravel(), (len(groups), 1))

        if len(groups) == 1:
            work.step("Find the mean of the values that are normalised together.")
        else:
            work.step("Find the mean of each column." if by_column else "Find the mean of each row.")
        mu = work.result("mean", work.let(entries(r"\mu", len(groups)), mean(groups, 1)))

        work.step("Find the variance from the squared deviations.")
        variance = scaling.variances(groups, mu, problem.variance == "sample", work)
        variance = work.result("variance", work.let([f"{s}^{{2}}" for s in entries(r"\sigma", len(groups))], variance))

        work.step("Subtract the mean, and divide by the square root.")
        mu, variance = (mu, variance) if by_column else (mu[:, None], variance[:, None])
        x_hat: Array = scaling.normalised(symbols(r"\hat{x}", problem), x, mu, variance, problem.epsilon, work)

        work.step("Scale and shift.")
        scaling.scaled(symbols("y", problem), x_hat, gamma, beta, work)

    def parts(self, problem: Activations, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        rows, columns = (1, 1) if problem.entry else (len(problem.x), len(problem.x[0]))
        groups = columns if problem.over == "batch" else rows
        if problem.entry:
            y = Part("y", symbols("y", problem)[0][0], _("the output"), share=2)
        elif min(rows, columns) > 1:
            y = Part("y", "Y", _("the outputs"), columns=columns, share=3)
        else:
            y = Part("y", whole("y", rows * columns), _("the outputs"), share=3)
        mu = Part("mean", whole(r"\mu", groups), ngettext("the mean", "the means", groups))
        sigma = whole(r"\sigma", groups) + "^{2}"
        variance = Part("variance", sigma, ngettext("the variance", "the variances", groups), share=2)
        return (y,) if kind == "choice" else (mu, variance, y)

    def wording(self, problem: Activations, values: Values, notation: Notation) -> Wording:
        is_table, flat = min(len(problem.x), len(problem.x[0])) > 1, sum(problem.x, ())
        if is_table or len(flat) != (len(problem.x) if problem.over == "batch" else len(problem.x[0])):
            data = f"X = {matrix_tex(problem.x)}"
            sentences = [
                _("Batch normalisation is applied in training to $X$, which has a row for each example.")
                if problem.over == "batch"
                else _("Layer normalisation is applied to $X$, which has a row for each example.")
            ]
        else:
            data = rf"\mathbf{{x}} = {row_tex(flat)}"
            sentences = [
                _("Batch normalisation is applied in training to one feature, whose values over the batch are below.")
                if problem.over == "batch"
                else _("Layer normalisation is applied to one example, whose features are below.")
            ]
        sample = problem.variance == "sample"
        sentences.append(
            _("The variance of $n$ values is found by dividing by $n - 1$.")
            if sample
            else _("The variance of $n$ values is found by dividing by $n$.")
        )
        if len(set(problem.gamma)) > 1 or len(set(problem.beta)) > 1:
            sentences.append(_("Each feature has its own scale and shift."))
        given = Equations((data, *scaling.parameters(problem.gamma, problem.beta, problem.epsilon)))
        statistics = (
            r"\mu = \frac{1}{n}\sum x",
            rf"\sigma^{{2}} = \frac{{1}}{{{'n - 1' if sample else 'n'}}}\sum (x - \mu)^{{2}}",
        )
        cue = notation.cue("Batch runs down a feature; layer runs along an example.")
        stem = (Paragraph(" ".join(sentences)), Equations(scaling.RULE), given)
        return Wording(stem, (given,), (Equations((*statistics, *scaling.RULE)),), cue)

    def read(self, data: Mapping[str, Any]) -> Activations:
        """One example is no batch, so there a plain list is one feature."""
        problem = super().read(data)
        x = next(value for key, value in data.items() if slug(key) == "x")
        is_plain = isinstance(x, list | tuple) and not any(isinstance(row, list | tuple) for row in x)
        return (
            replace(problem, x=tuple(zip(*problem.x, strict=True))) if is_plain and problem.over == "batch" else problem
        )

    def checked(self, problem: Activations) -> Activations:
        x = problem.x
        rows, features = check.shape("x", x)
        if problem.over == "batch" and rows == 1:
            raise QbankError(
                "x has a row for each example, and batch normalisation needs two or more. For one feature, "
                'give a plain list like x = [1, 2, 3]. To normalise one example, give over = "layer".'
            )
        groups = list(zip(*x, strict=True)) if problem.over == "batch" else x
        if len(groups[0]) < 2:
            raise QbankError(f"{problem.over} normalisation needs two or more values to take a variance of.")
        if not check.not_negative("epsilon", problem.epsilon) and any(len(set(each)) == 1 for each in groups):
            raise QbankError("a variance is 0, so there is nothing to divide by. Give an epsilon above 0.")
        if problem.entry:
            limits.within("the row of entry", problem.entry[0], 1, rows)
            limits.within("the column of entry", problem.entry[1], 1, features)
        gamma = check.one_each("gamma", problem.gamma, features, "feature", ONE)
        return replace(problem, gamma=gamma, beta=check.one_each("beta", problem.beta, features, "feature"))
