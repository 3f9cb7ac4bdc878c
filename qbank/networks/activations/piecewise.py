"""The activations that need no calculator."""

from decimal import Decimal

from msgspec.structs import replace

from qbank.content.language import N_, _
from qbank.core.numbers import ONE, ZERO, plain
from qbank.maths.arrays import Array, array, each
from qbank.maths.notation import Notation
from qbank.maths.terms import maximum, minimum, term
from qbank.maths.work import Mistake, Work, declared, relation
from qbank.networks.activations.base import Activation, Wrong, where
from qbank.networks.names import LayerNames
from qbank.questions.network import Layer

ABSOLUTE_VALUE = Mistake(
    "absolute_value",
    "absolute value taken",
    "That is what you get if the minus sign of $<z>$ is simply dropped. Follow the rule for a negative $<z>$.",
)
SLOPE_IGNORED = Mistake(
    "slope_ignored",
    "leaky slope ignored",
    "That is plain ReLU. Leaky ReLU multiplies a negative $<z>$ by the slope, so it does not reach 0.",
    skips=True,
)
SLOPE_ON_POSITIVE = Mistake(
    "slope_on_positive",
    "leaky slope applied to a positive $<z>$",
    "That is what you get if a positive $<z>$ is multiplied by the slope. Only a negative one is.",
)
SLOPE_SIGN_LOST = Mistake(
    "slope_sign_lost",
    "minus sign lost after the slope",
    "That is what you get if the minus sign is lost. A positive slope times a negative $<z>$ is negative.",
)
AT_ZERO_FLIPPED = Mistake(
    "at_zero_flipped",
    "value at 0 taken the other way",
    "That is what you get if $<z> = 0$ falls on the other side. The question says which side it is on.",
)
CENTRED_RAMP = Mistake(
    "centred_ramp",
    "ramp centred like the sigmoid",
    "That is what you get if the ramp passes 0.5 at $<z> = 0$, as the sigmoid does. It starts from 0 there.",
)
MISTAKES = declared(globals())

# Only a question on the activation alone offers this one.
SIDES_SWAPPED = Mistake(
    "sides_swapped",
    "rules for the two sides swapped",
    "That is what you get if the rules for the two sides are swapped. Check the sign of $<z>$, then pick the rule.",
)


def slope(layer: Layer) -> Decimal:
    return Decimal("0.1") if layer.alpha is None else layer.alpha


def at_zero(layer: Layer) -> Decimal:
    return ONE if layer.at_zero is None else layer.at_zero


def _cases(*rows: str) -> str:
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _begin(title: str, z: Array, work: Work) -> Array:
    """Start the one step that each of these takes, and give z as it is read."""
    work.step(title)
    return abs(z) if min(z.flat) < 0 and work.slips(ABSOLUTE_VALUE) else z


class Linear(Activation):
    name, aliases = "linear", ("identity", "purelin", "none")
    title, phrase = N_("linear"), N_("the identity, $%(formula)s$")
    why = N_("A linear activation passes $<z>$ on unchanged.")
    cue = N_("Linear: what goes in comes out.")
    formula, derivative_formula = "f(<z>) = <z>", "f'(<z>) = 1"
    confused_with = ("relu", "sigmoid", "step", "sign", "satlin")

    def value(self, z: Array, layer: Layer) -> Array:
        return z

    def derivative(self, z: Array, a: Array, layer: Layer) -> Array:
        return array([ONE] * len(z))

    def passes(self, z: Decimal) -> bool:
        return True

    def worked(self, z: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
        return work.let(names.a, _begin(N_("Apply the identity."), z, work))


class ReLU(Activation):
    name, aliases = "relu", ("poslin", "rectifier", "rectified_linear")
    title = phrase = N_("ReLU")
    why = N_("ReLU keeps a positive $<z>$ and turns a negative one into 0.")
    cue = N_("ReLU: positives pass, negatives become 0.")
    formula = r"f(<z>) = \max(0, <z>)"
    derivative_formula = "f'(<z>) = " + _cases("1 & <if> <z> > 0", "0 & <otherwise>")
    confused_with = ("leaky_relu", "sigmoid", "step", "satlin")
    low = 0
    corners, at_corner = (0,), N_("The slope of a ReLU at 0 is taken to be 0.")

    def value(self, z: Array, layer: Layer) -> Array:
        return each(lambda z: maximum(ZERO, z), z)

    def derivative(self, z: Array, a: Array, layer: Layer) -> Array:
        return where(z > 0, ONE, ZERO)

    def passes(self, z: Decimal) -> bool:
        return z >= 0

    def worked(self, z: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
        z = _begin(N_("Apply ReLU."), z, work)
        return work.let(names.a, minimum(0, z) if work.slips(SIDES_SWAPPED) else self.value(z, layer))


class LeakyReLU(Activation):
    name, aliases = "leaky_relu", ("leakyrelu", "lrelu", "leaky")
    title = N_("leaky ReLU")
    why = N_("Leaky ReLU keeps a positive $<z>$ and multiplies a negative one by the slope.")
    cue = N_("Leaky ReLU: positives pass, negatives shrink.")
    formula = "f(<z>) = " + _cases(r"<z> & <if> <z> \ge 0", r"<alpha>\,<z> & <if> <z> < 0")
    derivative_formula = "f'(<z>) = " + _cases("1 & <if> <z> > 0", "<alpha> & <otherwise>")
    corners, at_corner = (0,), N_("The slope of a leaky ReLU at 0 is taken to be $%(slope)s$.")

    def value(self, z: Array, layer: Layer) -> Array:
        return each(lambda z: z if z >= 0 else slope(layer) * z, z)

    def derivative(self, z: Array, a: Array, layer: Layer) -> Array:
        return where(z > 0, ONE, slope(layer))

    def passes(self, z: Decimal) -> bool:
        return z >= 0

    def worked(self, z: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
        z = _begin(N_("Apply leaky ReLU: the slope acts only on a negative value."), z, work)
        alpha, negative = slope(layer), min(z.flat) < 0
        wrong: Wrong = {
            SLOPE_IGNORED: negative and (lambda: maximum(0, z)),
            SLOPE_ON_POSITIVE: max(z.flat) >= 0 and (lambda: alpha * z),
            SLOPE_SIGN_LOST: negative and (lambda: where(z >= 0, z, -alpha * z)),
            SIDES_SWAPPED: len(z) > 1 and (lambda: where(z >= 0, alpha * z, z)),
        }
        return work.let(names.a, work.unless(self.value(z, layer), wrong))

    def phrase_for(self, layer: Layer, notation: Notation) -> str:
        return _("leaky ReLU with slope $%(slope)s$", slope=plain(slope(layer)))


class Satlin(Activation):
    name, aliases = "satlin", ("saturating_linear", "ramp")
    title, phrase = N_("satlin"), N_("satlin, $%(formula)s$")
    why = N_("The saturating linear function keeps $<z>$ between 0 and 1 and clips it outside them.")
    cue = N_("Satlin: a floor at 0, a ceiling at 1.")
    formula = r"f(<z>) = \min(1, \max(0, <z>))"
    derivative_formula = "f'(<z>) = " + _cases("1 & <if> 0 < <z> < 1", "0 & <otherwise>")
    confused_with = ("relu", "step", "sigmoid")
    low, high = 0, 1
    corners, at_corner = (0, 1), N_("The slope of satlin at %(z)s is taken to be 0.")

    def value(self, z: Array, layer: Layer) -> Array:
        return minimum(1, maximum(0, z))

    def derivative(self, z: Array, a: Array, layer: Layer) -> Array:
        return where((z > 0) & (z < 1), ONE, ZERO)

    def passes(self, z: Decimal) -> bool:
        return 0 <= z <= 1

    def worked(self, z: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
        z = _begin(N_("Clip to the range from 0 to 1."), z, work)
        return work.let(names.a, self.value(z + Decimal("0.5") if work.slips(CENTRED_RAMP) else z, layer))


class Jump(Activation):
    """1 above 0 and `low` below it. The layer gives the value at 0."""

    low: int
    high, discrete = 1, True

    def value(self, z: Array, layer: Layer) -> Array:
        return each(lambda z: ONE if z > 0 else self.off if z < 0 else at_zero(layer), z)

    def worked(self, z: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
        z = _begin(N_("Compare $<z>$ with 0 to choose the output."), z, work)
        work.state(lambda: map(_compared, names.z, z))
        if not all(z.flat) and work.slips(AT_ZERO_FLIPPED):
            layer = replace(layer, at_zero=self.off if at_zero(layer) == 1 else ONE)
        return work.let(names.a, self.value(z, layer))

    def _rule(self, layer: Layer) -> dict[str, str]:
        """Each output, from the highest z down, and where it is given."""
        edge = at_zero(layer)
        above = {"1": r"<z> \ge 0" if edge == 1 else "<z> > 0"}
        below = {str(self.low): r"<z> \le 0" if edge == self.low else "<z> < 0"}
        return above | ({} if edge in (1, self.low) else {plain(edge): "<z> = 0"}) | below

    def formula_for(self, layer: Layer) -> str:
        return "f(<z>) = " + _cases(*(f"{a} & <if> {side}" for a, side in self._rule(layer).items()))

    def phrase_for(self, layer: Layer, notation: Notation) -> str:
        rule = (
            _("%(output)s if $%(side)s$", output=a if a == "1" else f"${a}$", side=notation.write(side))
            for a, side in self._rule(layer).items()
        )
        return _(self.phrase, rule=", ".join(rule))


def _compared(name: str, z: Decimal) -> str:
    return f"{name} {relation(term(z).exact)} {plain(z)}" + (" > 0" if z > 0 else " < 0" if z < 0 else "")


class UnitStep(Jump):
    name, aliases = "step", ("hardlim", "hard_limit", "heaviside", "threshold", "binary_step", "unit_step")
    title, phrase = N_("step"), N_("the step function (%(rule)s)")
    why = N_("The step function depends only on whether $<z>$ is above or below 0.")
    cue = N_("Step: only the sign counts; the output is 0 or 1.")
    confused_with = ("sign", "relu")
    low = 0


class Sign(Jump):
    name, aliases = "sign", ("hardlims", "symmetric_hard_limit", "signum", "sgn", "bipolar_step")
    title, phrase = N_("sign"), N_("the sign function (%(rule)s)")
    why = N_("The sign function depends only on whether $<z>$ is above or below 0.")
    cue = N_("Sign: only the sign counts; the output is $-1$ or 1.")
    confused_with = ("step",)
    low = -1
