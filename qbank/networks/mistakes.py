"""The named mistakes of a forward pass. The solver makes each where it asks `work.slips(...)`."""

from qbank.maths.work import Mistake

# The weighted sum

BIAS_PER_INPUT = Mistake(
    "bias_per_input",
    "<bias> <added|subtracted> per input",
    "That is what you get if the <bias> is <added|subtracted> for every input. A neuron has one <bias>: "
    "use it once, after summing the products.",
)
BIAS_DROPPED = Mistake(
    "bias_dropped",
    "<bias> left out",
    "That is what you get without the <bias>. <Add|Subtract> it after summing the products.",
    skips=True,
)
BIAS_SUBTRACTED = Mistake(
    "bias_subtracted",
    "<bias> <subtracted|added>",
    "That is what you get if the <bias> is <subtracted|added>. <Add|Subtract> it, with the sign that it has.",
)
BIAS_TWICE = Mistake(
    "bias_twice",
    "<bias> used twice",
    "That is what you get if the <bias> is counted twice. It goes into the sum once.",
)
BIAS_AFTER_ACTIVATION = Mistake(
    "bias_after_activation",
    "<bias> after the activation",
    "That is what you get if the <bias> comes after the activation. It is part of $<z>$, so it comes first.",
)
BIAS_BEFORE_WEIGHTS = Mistake(
    "bias_before_weights",
    "<bias> applied before the weights",
    "That is what you get if each input is shifted by the <bias> before it is weighted. Multiply first.",
)
SIGN_LOST = Mistake(
    "sign_lost",
    "a product's minus sign lost",
    "That is what you get if the first negative product loses its minus sign. Keep negatives in brackets.",
)
DOUBLE_NEGATIVE = Mistake(
    "double_negative",
    "negative times negative kept negative",
    "That is what you get if a negative times a negative stays negative. That product is positive.",
)
WEIGHTS_REVERSED = Mistake(
    "weights_reversed",
    "weights paired in reverse",
    "That is what you get if the weights are paired with the inputs in reverse order. First goes with first.",
)
TERM_LEFT_OUT = Mistake(
    "term_left_out",
    "last product left out",
    "That is what you get without the last product. The sum has one product for each input.",
    skips=True,
)
FIRST_TERM_LEFT_OUT = Mistake(
    "first_term_left_out",
    "first product left out",
    "That is what you get without the first product. The sum has one product for each input.",
    skips=True,
)
ADDED_NOT_MULTIPLIED = Mistake(
    "added_not_multiplied",
    "weights added to the inputs",
    "That is what you get if each weight is added to its input. A weight multiplies its input.",
)
SKIPPED_ACTIVATION = Mistake(
    "skipped_activation",
    "activation skipped",
    "That is $<z>$, the value before the activation. One step remains: apply the activation to it.",
    skips=True,
)
ACTIVATION_PER_PRODUCT = Mistake(
    "activation_per_product",
    "activation applied to each product",
    "That is what you get if the activation is applied to each product. Apply it once, to the whole of $<z>$.",
)

# Layers and networks

TRANSPOSED = Mistake(
    "transposed",
    "$W$ read transposed",
    "That is what you get if the rows and columns of $W$ are swapped. Check which of them holds one neuron's weights.",
)
SHARED_BIAS = Mistake(
    "shared_bias",
    "one <bias> for the whole layer",
    "That is what you get if the first <bias> is used for every neuron. Each neuron has its own.",
)
BIASES_SUMMED = Mistake(
    "biases_summed",
    "every <bias> used in every neuron",
    "That is what you get if each neuron takes the sum of the whole <bias> vector. It takes its own entry only.",
)
Z_PASSED_ON = Mistake(
    "z_passed_on",
    "$<z>$ passed on in place of $<a>$",
    "That is what you get if a hidden layer passes on $<z>$. The next layer receives $<a>$, after the activation.",
    skips=True,
)
HIDDEN_ACTIVATION_REUSED = Mistake(
    "hidden_activation_reused",
    "hidden activation reused at the output",
    "That is what you get if the output layer uses the activation of the layer before. Each layer has its own.",
)
OUTPUT_ACTIVATION_THROUGHOUT = Mistake(
    "output_activation_throughout",
    "output activation used in hidden layers",
    "That is what you get if every layer uses the output layer's activation. Each layer has its own.",
)
STOPPED_EARLY = Mistake(
    "stopped_early",
    "stopped a layer early",
    "That is the output of the layer before the last. It still has to go through the output layer.",
    skips=True,
)
OUTPUT_BIAS_DROPPED = Mistake(
    "output_bias_dropped",
    "last layer's <bias> left out",
    "That is what you get without the <bias> of the last layer. Every layer has its own.",
    skips=True,
)

# Activations

EXPONENT_SIGN = Mistake(
    "exponent_sign",
    "sign lost in $e^{-<z>}$",
    "That is what you get with $e^{<z>}$ in place of $e^{-<z>}$. Change the sign of $<z>$ first.",
)
BASE_TEN = Mistake(
    "base_ten",
    "power of 10 in place of $e$",
    r"That is what you get with a power of 10. The base is $e \approx 2.718$: use the $e^{x}$ key.",
)
RECIPROCAL_SKIPPED = Mistake(
    "reciprocal_skipped",
    "stopped at the denominator",
    "That is the denominator, $1 + e^{-<z>}$. One step remains: divide by it.",
    skips=True,
)
STOPPED_AT_EXPONENTIAL = Mistake(
    "stopped_at_exponential",
    "stopped at $e^{-<z>}$",
    "That is $e^{-<z>}$. Two steps remain: add 1, then divide by the result.",
    skips=True,
)
ONE_NOT_ADDED = Mistake(
    "one_not_added",
    "1 left out of the denominator",
    "That is what you get if the denominator is $e^{-<z>}$ alone. It is $1 + e^{-<z>}$.",
    skips=True,
)
EXPONENTIAL_SKIPPED = Mistake(
    "exponential_skipped",
    "exponential left out",
    "That is what you get with $-<z>$ in place of $e^{-<z>}$. Raise $e$ to that power before adding 1.",
    skips=True,
)
SLOPE_USED = Mistake(
    "derivative_used",
    "derivative in place of the function",
    "That is the derivative $f'(<z>)$, which training uses. The output is $f(<z>)$ itself.",
)
SHIFT_LEFT_OUT = Mistake(
    "shift_left_out",
    "final $-1$ left out",
    "That is what you get without the last step. After dividing 2 by the denominator, subtract 1.",
    skips=True,
)
FACTOR_LEFT_OUT = Mistake(
    "factor_left_out",
    "1 in place of 2 on top",
    "That is what you get with 1 on top of the fraction. The bipolar sigmoid has 2 there.",
)
SIGN_FLIPPED = Mistake(
    "sign_flipped",
    "sign of $<z>$ reversed",
    "That is the activation of $-<z>$. Put $<z>$ in with the sign that it has.",
)
TAN_USED = Mistake(
    "tan_used",
    r"$\tan$ in place of $\tanh$",
    r"That is $\tan(<z>)$, in radians. You need the hyperbolic tangent, $\tanh$.",
)
SINH_USED = Mistake(
    "sinh_used",
    r"$\sinh$ in place of $\tanh$",
    r"That is $\sinh(<z>)$. For $\tanh$, divide $e^{<z>} - e^{-<z>}$ by $e^{<z>} + e^{-<z>}$, not by 2.",
)
ABSOLUTE_VALUE = Mistake(
    "absolute_value",
    "absolute value taken",
    "That is what you get if the minus sign of $<z>$ is simply dropped. Follow the rule for a negative $<z>$.",
)
SIDES_SWAPPED = Mistake(
    "sides_swapped",
    "rules for the two sides swapped",
    "That is what you get if the rules for the two sides are swapped. Check the sign of $<z>$, then pick the rule.",
)
SLOPE_ON_POSITIVE = Mistake(
    "slope_on_positive",
    "leaky slope applied to a positive $<z>$",
    "That is what you get if a positive $<z>$ is multiplied by the slope. Only a negative one is.",
)
SLOPE_IGNORED = Mistake(
    "slope_ignored",
    "leaky slope ignored",
    "That is plain ReLU. Leaky ReLU multiplies a negative $<z>$ by the slope, so it does not reach 0.",
    skips=True,
)
SLOPE_SIGN_LOST = Mistake(
    "slope_sign_lost",
    "minus sign lost after the slope",
    "That is what you get if the minus sign is lost. A positive slope times a negative $<z>$ is negative.",
)
SLOPE_AS_FLOOR = Mistake(
    "slope_as_floor",
    "slope used as the output",
    "That is what you get if a negative $<z>$ is replaced by the slope. Multiply the two.",
)
NO_LOWER_LIMIT = Mistake(
    "no_lower_limit",
    "not clipped at 0",
    "That is what you get if values are clipped at 1 only. A negative $<z>$ gives 0.",
)
AT_ZERO_FLIPPED = Mistake(
    "at_zero_flipped",
    "value at 0 taken the other way",
    "That is what you get if $<z> = 0$ falls on the other side. The question says which side it is on.",
)
JUMP_AT_HALF = Mistake(
    "jump_at_half",
    "jump placed at 0.5",
    "That is what you get if the jump is at 0.5, as when a probability is rounded. It is at $<z> = 0$.",
)
JUMP_AT_ONE = Mistake(
    "jump_at_one",
    "jump placed at 1",
    "That is what you get if $<z>$ has to pass 1. The jump is at $<z> = 0$; 1 is only the output.",
)
MEAN_SUBTRACTED = Mistake(
    "mean_subtracted",
    "entries measured from their mean",
    "That is what you get if each entry is measured from the mean of them all. Take each as it is.",
)
ONE_ADDED = Mistake(
    "one_added",
    "1 added to $<z>$",
    "That is what you get if the constant input, 1, is added to $<z>$. The <bias> is already part of $<z>$.",
)
FLOOR_AT_ONE = Mistake(
    "floor_at_one",
    "compared with 1, not 0",
    r"That is $\max(1, <z>)$. ReLU compares with 0.",
)
ZERO_OUTSIDE = Mistake(
    "zero_outside",
    "values above 1 set to 0",
    "That is what you get if a value above 1 is switched off. It is held at 1.",
)
LIMITS_SWAPPED = Mistake(
    "limits_swapped",
    "the two limits swapped",
    "That is what you get if low values go to 1 and high ones to 0. Each goes to the nearer limit.",
)
CENTRED_RAMP = Mistake(
    "centred_ramp",
    "ramp centred like the sigmoid",
    "That is what you get if the ramp passes 0.5 at $<z> = 0$, as the sigmoid does. It starts from 0 there.",
)
LARGEST_ONLY = Mistake(
    "largest_only",
    "only the largest entry kept",
    "That is what you get if the largest entry wins and the rest are switched off. Every entry gets its own value.",
)
RUNNING_TOTAL = Mistake(
    "running_total",
    "entries added up on the way",
    "That is what you get if each entry is added to those before it. The activation takes each entry alone.",
)
NOT_NORMALISED = Mistake(
    "not_normalised",
    "softmax not normalised",
    "Those are the exponentials. Divide each by their sum, so that the outputs add up to 1.",
    skips=True,
)
NO_EXPONENTIALS = Mistake(
    "no_exponentials",
    "softmax without exponentials",
    "That is what you get if each entry is divided by the sum of the entries. Take exponentials first.",
    skips=True,
)
NEGATED_LOGITS = Mistake(
    "negated_logits",
    "$e^{-<z>}$ used in softmax",
    "That is what you get with the sigmoid's $e^{-<z>}$. Softmax uses $e^{<z>}$, so the largest entry wins.",
)
SIGMOIDS_NORMALISED = Mistake(
    "sigmoids_normalised",
    "sigmoids normalised",
    "That is what you get if each entry's sigmoid is divided by their sum. Softmax normalises exponentials.",
)
SQUARES_NORMALISED = Mistake(
    "squares_normalised",
    "squares in place of exponentials",
    "That is what you get if the entries are squared. Softmax raises $e$ to the power of each entry.",
)
RELU_BEFORE_SOFTMAX = Mistake(
    "relu_before_softmax",
    "negative entries zeroed before softmax",
    "That is what you get if negative entries are set to 0 first. Softmax takes them as they are.",
)


def _used(name: str, title: str) -> Mistake:
    return Mistake(
        f"{name}_used",
        f"{title} used instead",
        f"That is what {title} gives. The question names another activation: read it again.",
    )


# Another activation in place of the stated one, by the name of the other.
OTHER_ACTIVATION = {
    "relu": _used("relu", "ReLU"),
    "leaky_relu": _used("leaky_relu", "leaky ReLU"),
    "sigmoid": _used("sigmoid", "the sigmoid"),
    "tanh": _used("tanh", "tanh"),
    "bipolar_sigmoid": _used("bipolar_sigmoid", "the bipolar sigmoid"),
    "satlin": _used("satlin", "clipping to 0 and 1"),
    "step": _used("step", "the step function"),
    "sign": _used("sign", "the sign function"),
}
