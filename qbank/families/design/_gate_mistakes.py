"""The named mistakes of a neuron used as a logic gate."""

from qbank.maths.work import Mistake

# Reading a truth table

ROWS_REVERSED = Mistake(
    "rows_reversed",
    "rows taken from the bottom up",
    "That is what you get if the rows are taken in reverse order. The first row has every input off, and the last has"
    " every input on.",
)
OTHER_LOGIC_LEVELS = Mistake(
    "other_logic_levels",
    "the wrong value for an input that is off",
    "That is what you get if an input that is off is taken as $-1$ where it is $0$, or the reverse. Use the inputs in"
    " the table.",
)
WEIGHT_SIGNS_LOST = Mistake(
    "weight_signs_lost",
    "minus signs of the weights lost",
    "That is what you get if the negative weights are used as positive ones. Keep negatives in brackets.",
)
WEIGHTS_IGNORED = Mistake(
    "weights_ignored",
    "inputs added without their weights",
    "That is what you get if the inputs are added as they are. Multiply each by its weight first.",
    skips=True,
)
AND_OR_CONFUSED = Mistake(
    "and_or_confused",
    "AND and OR confused",
    "That is what you get if AND and OR change places. AND needs every input to be true; OR needs only one.",
)
INPUTS_FOR_HIDDEN = Mistake(
    "inputs_for_hidden",
    "hidden layer skipped",
    "That is what you get if the inputs go straight to the output neuron. Its inputs are the outputs of the hidden "
    "neurons.",
    skips=True,
)
HIDDEN_SWAPPED = Mistake(
    "hidden_swapped",
    "hidden outputs swapped",
    "That is what you get if the hidden outputs reach the output neuron in reverse order. The first goes with the "
    "first weight.",
)

# Choosing weights

OPPOSITE_GATE = Mistake(
    "opposite_gate",
    "weights for the opposite gate",
    "That is what you get with every sign reversed: the neuron fires exactly where it should not.",
)
WEIGHT_SIGNS_REVERSED = Mistake(
    "weight_signs_reversed",
    "signs of the weights reversed",
    "That is what you get if the weights have the wrong signs. An input that helps the neuron to fire needs a "
    "positive weight.",
)
NEGATION_IGNORED = Mistake(
    "negation_ignored",
    "a NOT ignored",
    "That is what you get if a negated input gets a positive weight. An input under NOT must pull the sum down.",
    skips=True,
)
FIRST_SIGN_REVERSED = Mistake(
    "first_sign_reversed",
    "first weight has the wrong sign",
    "That is what you get if the first weight has the wrong sign. Check whether that input should help the neuron "
    "to fire or hold it back.",
)
LAST_SIGN_REVERSED = Mistake(
    "last_sign_reversed",
    "last weight has the wrong sign",
    "That is what you get if the last weight has the wrong sign. Check whether that input should help the neuron to "
    "fire or hold it back.",
)
WEIGHTS_SWAPPED = Mistake(
    "weights_swapped",
    "weights swapped",
    "That is what you get if the weights change places. The first weight belongs to $x_{1}$.",
)
INPUT_IGNORED = Mistake(
    "input_ignored",
    "an input given no weight",
    "That is what you get if the last input has no weight. The gate depends on every input.",
)
BIAS_SIGN_CONFUSED = Mistake(
    "bias_sign_confused",
    "sign of the <bias> reversed",
    "That is what you get if the sign of the <bias> is reversed. A threshold is subtracted, so it is the negative of "
    "a bias.",
)
FIRES_TOO_EASILY = Mistake(
    "fires_too_easily",
    "fires on too many rows",
    "That is what you get if the sum that the neuron needs is set one level too low, as for OR in place of AND. Check"
    " the rows where it must stay off.",
)
FIRES_TOO_RARELY = Mistake(
    "fires_too_rarely",
    "fires on too few rows",
    "That is what you get if the sum that the neuron needs is set one level too high, as for AND in place of OR. "
    "Check the rows where it must fire.",
)
TIE_ON_WRONG_SIDE = Mistake(
    "tie_on_wrong_side",
    "a row lands on 0, on the wrong side",
    "That is what you get if a row has $<z> = 0$ and you count on the wrong output there. Keep every row clear of 0.",
)
UNIT_WEIGHTS = Mistake(
    "unit_weights",
    "weights of size 1 kept",
    "That is what you get if you keep the familiar weights of size 1. Their size must suit the <bias>.",
)
WEIGHTS_TOO_LARGE = Mistake(
    "weights_too_large",
    "weights too large for the <bias>",
    "That is what you get if the weights are too large for the <bias>, so that too few inputs outweigh it. Check "
    "every row.",
)
WEIGHTS_TOO_SMALL = Mistake(
    "weights_too_small",
    "weights too small for the <bias>",
    "That is what you get if the weights are too small for the <bias>, so that the inputs fail to outweigh it. Check "
    "every row.",
)

# The decision boundary

SLOPE_SIGN_LOST = Mistake(
    "slope_sign_lost",
    "sign of the slope lost",
    "That is what you get if $w_{1}x_{1}$ keeps its sign when it crosses the equals sign. The slope is $-w_{1}/w_{2}$.",
)
INTERCEPT_SIGN_LOST = Mistake(
    "intercept_sign_lost",
    "sign of the intercept lost",
    "That is what you get if the <bias> term keeps its sign when it crosses the equals sign. Moving a term across "
    "reverses it.",
)
BOTH_SIGNS_LOST = Mistake(
    "both_signs_lost",
    "signs kept on changing sides",
    "That is what you get if both terms keep their signs when they cross the equals sign. Moving a term across "
    "reverses it.",
)
SLOPE_INVERTED = Mistake(
    "slope_inverted",
    "slope upside down",
    "That is what you get if the slope is $-w_{2}/w_{1}$. Divide by the weight of $x_{2}$.",
)
SLOPE_OF_WEIGHTS = Mistake(
    "slope_of_weights",
    "slope of the weight vector",
    "That is what you get from the slope of the weight vector, $w_{2}/w_{1}$. The boundary is at right angles to that"
    " vector.",
)
INTERCEPT_INVERTED = Mistake(
    "intercept_inverted",
    "intercepts upside down",
    "That is what you get if the weight is divided by the <bias>. Divide the <bias> term by the weight.",
)
INTERCEPTS_SWAPPED = Mistake(
    "intercepts_swapped",
    "intercepts swapped",
    "That is what you get if the two intercepts change places. On the $x_{2}$ axis, $x_{1} = 0$, so only $w_{2}$ is "
    "left.",
)
NOT_DIVIDED = Mistake(
    "not_divided",
    "not divided by the weight",
    "That is what you get if you do not divide by the weight. The unknown must stand alone.",
    skips=True,
)
INTERCEPT_NOT_DIVIDED = Mistake(
    "intercept_not_divided",
    "intercept not divided by the weight",
    "That is what you get if only the slope is divided by $w_{2}$. Divide every term by it.",
    skips=True,
)
MULTIPLIED_NOT_DIVIDED = Mistake(
    "multiplied_not_divided",
    "multiplied by the weight",
    "That is what you get if you multiply by the weight. To undo a product, divide.",
)
BOUNDARY_AT_ONE = Mistake(
    "boundary_at_one",
    "boundary placed at $<z> = 1$",
    "That is what you get from the line where $<z> = 1$. The output changes where $<z> = 0$.",
)
BOUNDARY_AT_HALF = Mistake(
    "boundary_at_half",
    "boundary placed at $<z> = 0.5$",
    "That is what you get from the line where $<z> = 0.5$. The output changes where $<z> = 0$.",
)
