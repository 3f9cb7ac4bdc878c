"""Logic gates: the truth table of given weights, weights for a given gate, and the decision boundary."""

from typing import Any, cast

from numpy.random import Generator

from qbank.content.text import counted
from qbank.core.errors import QbankError
from qbank.core.numbers import ZERO, decimals, plain
from qbank.families.design import _gate_mistakes as m
from qbank.families.design._boundary import boundary
from qbank.families.design._circuits import MOST_INPUTS, Plan, checked_circuit, draw_circuit
from qbank.families.design._gate import Circuit, neuron_symbols, point, truth_table
from qbank.families.design._gate_weights import answer_name, choose_weights, relation, row_coefficients
from qbank.families.design._gate_wording import boundary_wording, table_wording, unknowns, weights_wording
from qbank.families.design._logic import GATES
from qbank.maths.notation import Notation
from qbank.maths.work import Values, Work
from qbank.networks import forward, sums
from qbank.networks import settings as shared
from qbank.networks.activations import piecewise
from qbank.networks.threshold_wording import step_phrase
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.question import AnswerKind, Condition, Part, Question
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

# Weights, then biases.
WHOLE = Numbers(-9, 9), Numbers(-30, 30, factor=False)
TENTHS = Numbers("-2.9", "2.9", 1), Numbers("-9.9", "9.9", 1)
SOLVERS = {"table": truth_table, "weights": choose_weights, "boundary": boundary}


class Gate(Calculation[Plan, Circuit]):
    name = "gate"
    summary = "logic gates: truth tables, choosing weights, the decision boundary"
    settings = (shared.ACTIVATION, shared.INPUTS, *shared.OF_WEIGHTS)
    tags = ("design",)
    variants = ("table", "weights", "given_bias", "boundary")
    problem_type = Circuit
    mistakes = (
        piecewise.AT_ZERO_FLIPPED,
        m.SLOPE_SIGN_LOST,
        m.INTERCEPT_SIGN_LOST,
        m.BOTH_SIGNS_LOST,
        m.SLOPE_INVERTED,
        sums.BIAS_SUBTRACTED,
        sums.BIAS_DROPPED,
        sums.BIAS_PER_INPUT,
        m.AND_OR_CONFUSED,
        piecewise.SIDES_SWAPPED,
        sums.WEIGHTS_REVERSED,
        sums.TRANSPOSED,
        forward.Z_PASSED_ON,
        m.ROWS_REVERSED,
        m.OTHER_LOGIC_LEVELS,
        m.WEIGHT_SIGNS_LOST,
        m.WEIGHTS_IGNORED,
        m.HIDDEN_SWAPPED,
        m.INPUTS_FOR_HIDDEN,
        m.BIAS_SIGN_CONFUSED,
        m.TIE_ON_WRONG_SIDE,
        m.FIRES_TOO_EASILY,
        m.FIRES_TOO_RARELY,
        m.OPPOSITE_GATE,
        m.NEGATION_IGNORED,
        m.UNIT_WEIGHTS,
        m.WEIGHTS_TOO_LARGE,
        m.WEIGHTS_TOO_SMALL,
        m.WEIGHT_SIGNS_REVERSED,
        m.FIRST_SIGN_REVERSED,
        m.LAST_SIGN_REVERSED,
        m.WEIGHTS_SWAPPED,
        m.INPUT_IGNORED,
        m.SLOPE_OF_WEIGHTS,
        m.INTERCEPTS_SWAPPED,
        m.INTERCEPT_INVERTED,
        m.NOT_DIVIDED,
        m.INTERCEPT_NOT_DIVIDED,
        m.MULTIPLIED_NOT_DIVIDED,
        m.BOUNDARY_AT_HALF,
        m.BOUNDARY_AT_ONE,
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        steps = [name for name in shared.ACTIVATION(spec) if name in ("step", "sign")]
        if shared.ACTIVATION(spec) and not steps:
            raise Unsuited("a gate's activation is step or sign.")
        # There are too few gates for a class to get one each, so `weights` comes only when it is asked for.
        usual = ["table", "weights" if steps == ["sign"] else "given_bias", "boundary"]
        variant = self.variant(spec, usual if shared.INPUTS(spec) in (None, 2) else usual[:2], rng)
        if variant == "given_bias" and steps == ["sign"]:
            raise Unsuited("given_bias questions use the step function. For sign, use the weights variant.")
        inputs = shared.INPUTS(spec) or (3 if variant in ("weights", "given_bias") and spec.level != "easy" else 2)
        if not 2 <= inputs <= (2 if variant == "boundary" else MOST_INPUTS):
            raise Unsuited(f"a gate has 2 to {MOST_INPUTS} inputs, and just 2 where its boundary is drawn.")
        bipolar = variant == "boundary" and spec.level == "hard"
        activation = "step" if variant == "given_bias" else pick(steps or ["sign" if bipolar else "step"], rng)
        if activation == "sign":
            empty = Circuit(activation="sign", at_zero=1 if spec.conventions.at_zero else -1)
        else:
            empty = Circuit(at_zero=spec.conventions.at_zero)
        whole = shared.WEIGHT_DECIMALS(spec) == 0 or (spec.level == "easy" and variant != "given_bias")
        w, b = WHOLE if whole else TENTHS
        w = w.overridden("weights", shared.WEIGHT_RANGE(spec), shared.WEIGHT_DECIMALS(spec))
        b = b.overridden("biases", shared.BIAS_RANGE(spec), shared.WEIGHT_DECIMALS(spec))
        return Plan(variant, spec.level, inputs, w, b, empty)

    def draw(self, plan: Plan, rng: Generator) -> Circuit:
        return draw_circuit(plan, rng)

    def checked(self, problem: Circuit) -> Circuit:
        return checked_circuit(problem)

    def solve(self, problem: Circuit, work: Work) -> None:
        SOLVERS[problem.find or "table"](problem, work)

    def vet(self, problem: Circuit, values: Values, places: int) -> None:
        if any(decimals(value) > places for value in values.get("w", ())):
            raise Redraw(f"the weights need more than {counted(places, 'place')}")

    def pose(self, problem: Circuit, spec: Spec, rng: Generator | None = None) -> Question:
        question = super().pose(problem, spec, rng)
        if any(part.conditions and part.rounded for part in question.parts):
            raise QbankError(f"the weights need more than {counted(spec.places, 'place')}. Ask for more --places.")
        return question

    def believable(self, problem: Circuit, values: Values) -> bool:
        """A weight or an intercept of 0 would stand out."""
        name = answer_name(problem) if problem.find == "weights" else "intercept"
        return all(values.get(name, ())[: problem.width])

    def parts(self, problem: Circuit, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        if problem.find == "weights":
            return (_weights_part(problem, notation),)
        if problem.find == "boundary":
            line = (Part("slope", "m", "the slope"), Part("intercept", "c", "the intercept")) if problem.w[1] else ()
            crossing = (Part("x1_intercept", "p", "the $x_{1}$-intercept"),) if problem.w[0] else ()
            return line if kind == "choice" and line else line + crossing
        z_name, a_name = neuron_symbols(problem, notation)
        z, gate = (
            Part("z", z_name, "the column", share=4),
            Part("gate", r"\text{gate}", "the name of the", whole=True, names=GATES),
        )
        if kind == "choice":
            return z, gate
        hidden = [
            Part(f"h{j}", neuron_symbols(problem, notation, j)[1], "the column", whole=True)
            for j in range(1, len(problem.w) + 1 if problem.hidden else 0)
        ]
        return *(hidden or [z]), Part("a", a_name, "the column", whole=True), gate

    def wording(self, problem: Circuit, values: Values, notation: Notation) -> Wording:
        step = step_phrase(problem.activation, problem.at_zero, notation)
        if problem.find == "weights":
            return weights_wording(problem, step, notation)
        if problem.find == "boundary":
            return boundary_wording(problem, step, notation)
        return table_wording(problem, step, notation)


def _weights_part(problem: Circuit, notation: Notation) -> Part:
    conditions = []
    for row, target in zip(problem.x, problem.target, strict=True):
        failure = (
            f"For the inputs ${point(row)}$ that neuron gives ${plain(problem.low + 1 - target)}$, "
            f"but the gate needs ${plain(target)}$."
        )
        compared = cast(Any, relation(target == 1, problem, notation))
        conditions.append(Condition(row_coefficients(row, problem, notation), compared, failure, problem.b or ZERO))
    return Part(
        answer_name(problem), unknowns(problem, notation), "the values", whole=True, conditions=tuple(conditions)
    )


FAMILY = Gate()
