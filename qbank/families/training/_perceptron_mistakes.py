"""The named mistakes of the perceptron and delta rules."""

from qbank.maths.work import Mistake

# The output and the error

OLD_WEIGHTS = Mistake(
    "old_weights",
    "starting weights used for every example",
    "That is what you get if every output is worked out from the starting weights. Each example uses the weights that"
    " the one before it left.",
)
STEP_SKIPPED = Mistake(
    "step_skipped",
    "error taken from $<z>$",
    "That is what you get if the error is $t - <z>$, as in the delta rule. The perceptron rule first turns $<z>$ into"
    " a class.",
)
OUTPUT_THRESHOLDED = Mistake(
    "output_thresholded",
    "error taken from the sign of $<z>$",
    "That is what you get if the output is cut to $1$ or $-1$, as in the perceptron rule. The delta rule compares the"
    " target with $<z>$ itself.",
)
UPDATE_WHEN_RIGHT = Mistake(
    "update_when_right",
    "update on a correct example",
    "That is what you get if the weights also move towards an example that was classified correctly. Its error is 0, "
    "so nothing changes.",
)
ERROR_REVERSED = Mistake(
    "error_reversed",
    "error taken as $<a> - t$",
    "That is what you get if the error is $<a> - t$. It is the target minus the output.",
)
ERROR_SIGN_LOST = Mistake(
    "error_sign_lost",
    "an error's minus sign lost",
    "That is what you get if a negative error is used as a positive one. An output that is too high must be pushed "
    "down.",
)
TARGET_FOR_ERROR = Mistake(
    "target_for_error",
    "target used in place of the error",
    "That is what you get if the update uses $t$ in place of the error. The change is in proportion to $e = t - <a>$.",
)
ERROR_SIZE_IGNORED = Mistake(
    "error_size_ignored",
    "only the error's sign used",
    "That is what you get if the error counts only as $1$ or $-1$. Use its whole value, $t - <a>$.",
)
ERROR_DOUBLED = Mistake(
    "error_doubled",
    "change doubled",
    "That is what you get if each change is doubled, as in a rule with a factor of 2. The rule in the question has "
    "none.",
)

# The update

FIXED_CHANGE = Mistake(
    "fixed_change",
    "a fixed 1 in place of the input",
    "That is what you get if every weight moves by the same amount. Each weight's change is multiplied by its own "
    "input.",
)
RATE_LEFT_OUT = Mistake(
    "rate_left_out",
    "learning rate left out",
    r"That is what you get without the learning rate. Multiply every change by $\eta$.",
    skips=True,
)
INPUT_SIGN_LOST = Mistake(
    "input_sign_lost",
    "an input's minus sign lost in the update",
    "That is what you get if the update ignores the minus sign of an input. A negative input moves its weight the "
    "other way.",
)
WEIGHTS_REPLACED = Mistake(
    "weights_replaced",
    "old weights not kept",
    "That is what you get if the change replaces the old value. Add the change to it.",
)
BIAS_NOT_UPDATED = Mistake(
    "bias_not_updated",
    "<bias> not updated",
    "That is what you get if the <bias> never changes. It learns with the weights.",
    skips=True,
)
BIAS_MOVED_BACKWARDS = Mistake(
    "bias_moved_backwards",
    "<bias> moved the wrong way",
    r"That is what you get if the <bias> moves the wrong way. <Add|Subtract> $\eta e$, with the sign that it has.",
)
LAST_EXAMPLE_SKIPPED = Mistake(
    "last_example_skipped",
    "last update left out",
    "That is what you get without the update for the last example. It is part of the epoch too.",
    skips=True,
)
FIRST_UPDATE_ONLY = Mistake(
    "first_update_only",
    "stopped after the first update",
    "That is what you get if you stop after the first update. Carry on through all the examples.",
    skips=True,
)
