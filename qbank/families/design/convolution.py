"""Convolution and pooling: the size of the output, and its values on a small input."""

from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Block, Equations, Paragraph
from qbank.content.text import listed, matrix_tex
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import Matrix, plain
from qbank.families.design._convolution import Scan, scan
from qbank.maths.notation import Notation
from qbank.maths.work import Values, Work
from qbank.networks import convolution_mistakes as m
from qbank.networks import settings as shared
from qbank.networks import sums
from qbank.networks.window_wording import MOST_SIDE, WHOLE_WINDOWS, a_by, check_window, movement
from qbank.networks.windows import FORMULA
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import pick
from qbank.questions.question import AnswerKind, Difficulty, Part
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

MOST_ROWS = 10  # and columns, of an input whose values are given
MOST_OUTPUT_ROWS = 6
MOST_WINDOW_ROWS = 5


@dataclass(frozen=True)
class Plan:
    empty: Scan  # with sizes in place of its numbers
    x: Numbers
    kernel: Numbers | None = None
    b: Numbers | None = None


KERNEL, BIAS = Numbers(-3, 4), Numbers(-9, 9, factor=False)
CONVOLUTIONS: dict[Difficulty, Plan] = {
    "easy": Plan(Scan(size=(3,), kernel_size=(2,)), Numbers(2, 7), KERNEL),
    "medium": Plan(Scan(size=(4,), kernel_size=(2,), stride=2), Numbers(-4, 6), KERNEL, BIAS),
    "hard": Plan(Scan(size=(4,), kernel_size=(3,), stride=2, padding=1), Numbers(-4, 6), KERNEL, BIAS),
}
POOLINGS: dict[Difficulty, Plan] = {
    "easy": Plan(Scan(size=(4,), kernel_size=(2,), stride=2), Numbers(1, 30, factor=False)),
    "medium": Plan(Scan(size=(4,), kernel_size=(2,), stride=2), Numbers(-12, 15, factor=False)),
    "hard": Plan(Scan(size=(5,), kernel_size=(2,), stride=2), Numbers(-40, 40, factor=False)),
}


class Convolution(Calculation[Plan | Difficulty, Scan]):
    name = "convolution"
    summary = "output sizes, and the values of a small convolution or pooling"
    settings = (*shared.OF_INPUTS, *shared.OF_WEIGHTS)
    tags = ("design",)
    variants = ("size", "values", "pooling")
    problem_type = Scan
    mistakes = (
        m.NOT_FLOORED,
        m.STRIDE_IGNORED,
        m.ONE_SIDE_PADDED,
        m.KERNEL_FLIPPED,
        m.OTHER_POOLING,
        m.FIRST_POSITION_MISSED,
        m.ROUNDED_UP,
        m.PADDING_IGNORED,
        m.DILATION_IGNORED,
        m.DILATION_TIMES_KERNEL,
        m.ONE_ADDED_BEFORE_DIVIDING,
        m.PADDING_AFTER_STRIDE,
        m.KERNEL_IGNORED,
        m.FOUR_SIDES_PADDED,
        m.PADDING_SUBTRACTED,
        m.KERNEL_ADDED,
        m.KERNEL_TWICE,
        m.DIVIDED_BY_KERNEL,
        sums.BIAS_DROPPED,
        sums.BIAS_PER_INPUT,
        sums.BIAS_SUBTRACTED,
        m.KERNEL_TRANSPOSED,
        m.KERNEL_SIGNS_LOST,
        m.KERNEL_MIRRORED,
        m.KERNEL_UPSIDE_DOWN,
        m.PADDED_WITH_EDGE,
        m.PRODUCTS_AVERAGED,
        m.OUTPUTS_ACCUMULATED,
        m.WINDOW_SUMMED,
        m.SIGNS_IGNORED,
        m.DIVIDED_BY_SIDE,
        m.OUTPUT_TRANSPOSED,
        m.SMALLEST_TAKEN,
        m.CORNER_TAKEN,
        m.ROWS_POOLED,
        m.COLUMNS_POOLED,
        m.WINDOW_TOO_WIDE,
        m.LAST_ROW_LEFT_OUT,
        m.LAST_COLUMN_LEFT_OUT,
        m.RANGE_MIDPOINT,
        m.DIVIDED_BY_INPUT,
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan | Difficulty:
        """A size question has nothing to plan but its level."""
        variant = self.variant(spec, self.variants, rng)
        if variant == "size":
            return spec.level
        level = (CONVOLUTIONS if variant == "values" else POOLINGS)[spec.level]
        empty = level.empty
        if variant == "pooling":
            empty = replace(empty, pool="max" if spec.level == "easy" or rng.integers(2) else "average")
        return Plan(
            empty,
            level.x.overridden("inputs", shared.INPUT_RANGE(spec), shared.INPUT_DECIMALS(spec)),
            level.kernel
            and level.kernel.overridden("weights", shared.WEIGHT_RANGE(spec), shared.WEIGHT_DECIMALS(spec)),
            level.b and level.b.overridden("biases", shared.BIAS_RANGE(spec), shared.WEIGHT_DECIMALS(spec)),
        )

    def draw(self, plan: Plan | Difficulty, rng: Generator) -> Scan:
        if not isinstance(plan, Plan):
            return _draw_sizes(plan, rng)
        problem = replace(plan.empty, x=_square(plan.x, plan.empty.size[0], rng), size=())
        if plan.kernel is None:
            return problem
        kernel = _square(plan.kernel, problem.kernel_size[0], rng)
        if kernel in (tuple(zip(*kernel, strict=True)), tuple(row[::-1] for row in kernel[::-1])):
            raise Redraw("the kernel is symmetric")
        return replace(problem, kernel=kernel, kernel_size=(), b=plan.b.draw(1, rng)[0] if plan.b else None)

    def vet(self, problem: Scan, values: Values, places: int) -> None:
        if problem.x and (len(set(values["y"])) < 4 or not all(values["y"])):
            raise Redraw("the outputs repeat or come to 0")

    def featured(self, problem: Scan) -> dict[str, float]:
        shares = {m.STRIDE_IGNORED: 0.2, m.ONE_SIDE_PADDED: 0.1, m.KERNEL_FLIPPED: 0.3, m.DIVIDED_BY_SIDE: 0.2}
        return {mistake.name: share for mistake, share in shares.items()}

    def believable(self, problem: Scan, values: Values) -> bool:
        if not problem.x:
            return not any(side % 1 for side in values["size"])
        x = set(chain.from_iterable(problem.x))
        if problem.pool == "average":
            return min(x) <= min(values["y"]) and max(values["y"]) <= max(x) and not set(values["y"]) <= x
        return set(values["y"]) <= x if problem.pool else not (_whole(problem) and any(y % 1 for y in values["y"]))

    def checked(self, problem: Scan) -> Scan:
        _check_keys(problem)
        for name, matrix in (("x", problem.x), ("kernel", problem.kernel)):
            if len(set(map(len, matrix))) > 1:
                raise QbankError(f"the rows of {name} differ in length.")
            for side in (len(matrix), len(matrix[0])) if matrix else ():
                limits.within(f"the number of rows and of columns in {name}", side, 1, MOST_ROWS)
        for name, sides in (("size", problem.size), ("kernel_size", problem.kernel_size)):
            if len(sides) > 2:
                raise QbankError(f"{name} is one number, or the height and the width. Leave out the channels.")
        for side in problem.size:
            limits.within("size", side, 1, MOST_SIDE)
        if problem.pool and problem.stride is None and len(set(problem.kernel_size)) > 1:
            raise QbankError("give the stride of a pooling window that is not square.")
        check_window(problem.window, problem.shape, problem.stride)
        if problem.x:
            limits.within("with x, the window's height and width", max(problem.window.size), 1, MOST_WINDOW_ROWS)
            limits.within("with x, padding", problem.padding, 0, MOST_WINDOW_ROWS - 1)
            limits.within("with x, the output's height and width", max(map(len, problem.starts)), 1, MOST_OUTPUT_ROWS)
        return problem

    def solve(self, problem: Scan, work: Work) -> None:
        scan(problem, work)

    def parts(self, problem: Scan, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        if problem.x:
            return (Part("y", "Y", "the output", whole=_whole(problem), columns=len(problem.starts[1])),)
        if problem.square:
            return (Part("size", r"n_{\mathrm{out}}", "the output's side length", whole=True),)
        return (Part("size", r"[H_{\mathrm{out}}, W_{\mathrm{out}}]", "the output's height and width", whole=True),)

    def wording(self, problem: Scan, values: Values, notation: Notation) -> Wording:
        window = problem.window
        layer = f"{problem.pool.capitalize()} pooling" if problem.pool else "A convolution"
        moves = listed(movement(window))
        if not problem.x:
            slides = f"{layer} slides {a_by(window.size)} {'window' if problem.pool else 'kernel'}"
            stem: tuple[Block, ...] = (Paragraph(f"{slides} over {a_by(problem.shape)} input, with {moves}."),)
            why = "Count the places where the whole window fits: the first, and one more for each full stride."
            rules = [FORMULA]
            if window.dilation > 1:
                why += " With dilation $d$, use the kernel's span in place of $k$."
                rules.append(r"n_{\mathrm{span}} = d(k - 1) + 1")
            cue = notation.cue(
                "Pad twice, take off the kernel, divide, round down, add one.",
            )
        elif problem.pool:
            sentence = f"{layer} slides {a_by(window.size)} window over the input $X$, with {moves}. {WHOLE_WINDOWS}"
            stem = (Paragraph(sentence), Equations((f"X = {matrix_tex(problem.x)}",)))
            kept = "its largest entry" if problem.pool == "max" else "the mean of its entries"
            why, rules = f"Pooling has no weights. Each window is replaced by {kept}.", [FORMULA]
            cue = notation.cue("One window, one number.")
        else:
            numbers = [f"X = {matrix_tex(problem.x)}", f"K = {matrix_tex(problem.kernel)}"]
            bias, last = "", f"There is no {notation.bias} or activation."
            if problem.b is not None:
                numbers.append(f"{notation.b} = {plain(notation.shown_bias(problem.b))}")
                bias = f" {notation.plus} {notation.b}"
                last = notation.write(f"It <adds|subtracts> the <bias> ${notation.b}$ and has no activation.")
            sentence = f"{layer} slides the kernel $K$, without flipping it, over the input $X$, with {moves}. {last}"
            stem = (Paragraph(sentence), Equations(tuple(numbers)))
            why = "Lay the kernel on a window, multiply the entries that meet, and add. Then move by the stride."
            rules = [FORMULA, rf"y = \sum_{{u,v}} \mathrm{{window}}_{{uv}}K_{{uv}}{bias}"]
            cue = notation.cue("Lay, multiply, add, slide.")
        return Wording(stem=stem, given=stem, formula=(Paragraph(why), Equations(tuple(rules))), cue=cue)


def _draw_sizes(level: Difficulty, rng: Generator) -> Scan:
    """Not square: a mistake of method then spoils both sides, where one of arithmetic spoils one."""
    size = tuple(rng.integers(36, 130, 2).tolist())
    kernel = pick((3, 5, 7, 9, 11), rng)
    problem = Scan(
        size=size,
        kernel_size=(kernel,),
        stride=1 if level == "easy" else pick((2, 3), rng),
        padding=int(rng.integers(1, kernel // 2 + 1)),
        dilation=pick((2, 3), rng) if level == "hard" else 1,
    )
    window = problem.window
    if len(set(size)) < len(size):
        raise Redraw("the input is square")
    if tuple(map(len, problem.starts)) == size:
        raise Redraw("the output is the size of the input, which could be copied")
    if level != "easy" and not all((side + 2 * window.padding - window.span(0)) % window.stride for side in size):
        raise Redraw("the stride divides exactly, which hides the rounding")
    return problem


def _square(numbers: Numbers, side: int, rng: Generator) -> Matrix:
    entries = numbers.draw(side * side, rng)
    return tuple(entries[start : start + side] for start in range(0, len(entries), side))


def _whole(problem: Scan) -> bool:
    """Whether every output is bound to be a whole number."""
    numbers = chain(*problem.x, *problem.kernel, (problem.b or 0,))
    return problem.pool != "average" and all(value == int(value) for value in numbers)


def _check_keys(problem: Scan) -> None:
    if bool(problem.x) == bool(problem.size):
        raise QbankError("give x for the output's values, or size for its size alone, but not both.")
    if problem.x and not problem.pool:
        if not problem.kernel or problem.kernel_size:
            raise QbankError('with x, give the kernel\'s values as kernel, or give pool = "max" with kernel_size.')
    elif problem.kernel or problem.b is not None or not problem.kernel_size:
        raise QbankError(f"with {'pool' if problem.pool else 'size'}, give kernel_size, and neither kernel nor b.")
    if problem.x and problem.pool and problem.padding:
        raise QbankError("libraries differ on the values of padded pooling. Write the padding into x instead.")


FAMILY = Convolution()
