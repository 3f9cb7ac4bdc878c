"""The named mistakes in computing a loss."""

from qbank.maths.work import Mistake

# Any loss

HALF_ADDED = Mistake(
    "half_added",
    "a half added to the loss",
    r"That is what you get with a factor of $\frac{1}{2}$, which this loss does not have. Follow the stated formula.",
)
MEAN_FOR_SUM = Mistake(
    "mean_for_sum",
    "mean in place of the sum",
    "That is what you get if the sum is divided by the number of outputs. This loss is a sum, not a mean.",
)
LAST_OUTPUT_LEFT_OUT = Mistake(
    "last_output_left_out",
    "last output left out",
    "That is what you get without the last output. The loss has a term for each output.",
    skips=True,
)
TARGETS_REVERSED = Mistake(
    "targets_reversed",
    "targets paired in reverse",
    "That is what you get if the targets are paired with the outputs in reverse order. First goes with first.",
)

# Squared errors

HALF_LOST = Mistake(
    "half_lost",
    "the half left out of the loss",
    r"That is what you get without the $\frac{1}{2}$. It halves the loss, and cancels the 2 in the derivative.",
    skips=True,
)
HALF_SQUARED_TOO = Mistake(
    "half_squared_too",
    "the half squared as well",
    "That is what you get if each error is halved before it is squared. Square first, and halve last.",
)
SUM_FOR_MEAN = Mistake(
    "sum_for_mean",
    "sum in place of the mean",
    "That is the sum of the squares. One step remains: divide it by the number of outputs.",
)
ONE_FEWER = Mistake(
    "one_fewer",
    "divided by one fewer than the outputs",
    "That is what you get if you divide by one fewer, as for a sample variance. Divide by the number of outputs.",
)
NOT_SQUARED = Mistake(
    "not_squared",
    "errors not squared",
    "That is what you get from the sizes of the errors. Square each error before adding.",
    skips=True,
)
DOUBLED_NOT_SQUARED = Mistake(
    "doubled_not_squared",
    "errors doubled in place of squared",
    "That is what you get if each error is doubled. Squaring multiplies it by itself.",
)
SQUARED_AFTER_ADDING = Mistake(
    "squared_after_adding",
    "errors added, then squared",
    "That is what you get if the errors are added first. Square each one, so that they cannot cancel.",
)
SQUARES_SUBTRACTED = Mistake(
    "squares_subtracted",
    "squared before subtracting",
    "That is what you get from $<a>^{2} - <y>^{2}$. Subtract first, then square the difference.",
)
NEGATIVE_SQUARE = Mistake(
    "negative_square",
    "a square kept negative",
    "That is what you get if the square of a negative error stays negative. No square is negative.",
)
TARGET_ADDED = Mistake(
    "target_added",
    "target added to the output",
    "That is what you get if the target is added to the output. The error is their difference.",
)
ROOT_TAKEN = Mistake(
    "root_taken",
    "square root taken",
    "That is the square root of the loss. The stated formula has no root.",
)

# Cross-entropies

LOG_TEN = Mistake(
    "log_ten",
    "logarithm to base 10",
    r"That is what you get with the $\log$ key, which is base 10. Use the natural logarithm, $\ln$.",
)
LOG_TWO = Mistake(
    "log_two",
    "logarithm to base 2",
    r"That is the loss in bits, with logarithms to base 2. Use the natural logarithm, $\ln$.",
)
MINUS_LOST = Mistake(
    "minus_lost",
    "the minus sign in front lost",
    "That is what you get without the minus sign in front. It turns negative logarithms into a positive loss.",
)
LOG_SKIPPED = Mistake(
    "log_skipped",
    "logarithm skipped",
    "That is what you get from the probabilities themselves. Take the logarithm of each one that counts.",
    skips=True,
)
TARGETS_IGNORED = Mistake(
    "targets_ignored",
    "every output taken as a true class",
    r"That is what you get from $\ln(<a>)$ of every output. The targets decide which terms count.",
)
LABELS_SWAPPED = Mistake(
    "labels_swapped",
    "$<a>$ and $1 - <a>$ swapped",
    r"That is what you get if $<a>$ and $1 - <a>$ change places. A target of 1 goes with $\ln(<a>)$.",
)
WRONG_CLASS = Mistake(
    "wrong_class",
    "the likeliest wrong class used",
    "That is what you get from the likeliest of the other classes. Use the class whose target is 1.",
)
BINARY_USED = Mistake(
    "binary_used",
    "binary cross-entropy used instead",
    r"That is the binary cross-entropy. With one true class there are no $\ln(1 - <a>)$ terms.",
)
ZEROS_LEFT_OUT = Mistake(
    "zeros_left_out",
    "outputs with target 0 left out",
    r"That is what you get if a target of 0 costs nothing. In the binary loss it costs $-\ln(1 - <a>)$.",
    skips=True,
)
ONES_LEFT_OUT = Mistake(
    "ones_left_out",
    "outputs with target 1 left out",
    r"That is what you get if a target of 1 costs nothing. It costs $-\ln(<a>)$.",
    skips=True,
)
SQUARED_ERROR_USED = Mistake(
    "squared_error_used",
    "squared error used instead",
    "That is the sum of the squared errors. The question names another loss: read it again.",
)
