"""The named mistakes of a backward pass and of a gradient-descent step."""

from qbank.maths.work import Mistake

# The output's delta

ERROR_REVERSED = Mistake(
    "error_reversed",
    "$<y> - <a>$ in place of $<a> - <y>$",
    "That is what you get if the error has the wrong sign. The derivative has $<a> - <y>$: output minus target.",
)
TARGET_LEFT_OUT = Mistake(
    "target_left_out",
    "target left out of the error",
    "That is what you get if the output alone is used as the error. Subtract the target from it.",
    skips=True,
)
LOSS_FOR_ERROR = Mistake(
    "loss_for_error",
    "the loss in place of its derivative",
    "That is what you get if the chain starts from the loss itself. It starts from the derivative of the loss.",
)
SLOPE_TWICE = Mistake(
    "slope_twice",
    "derivative used after it had cancelled",
    "That is what you get if $<a> - <y>$ is multiplied by $<a>(1 - <a>)$. With this loss, that factor cancels.",
)
STOPPED_AT_OUTPUT = Mistake(
    "stopped_at_output",
    "chain stopped at the output",
    "That is what you get from the derivative with respect to $<a>$. Carry on through the activation to $<z>$.",
    skips=True,
)

# The activation's derivative

SLOPE_OF_Z = Mistake(
    "slope_of_z",
    "$<z>$ put into the derivative in place of $<a>$",
    "That is what you get if $<z>$ goes into the derivative's formula. It is written in terms of the output, $<a>$.",
)
ACTIVATED_TWICE = Mistake(
    "activated_twice",
    "$f'(<a>)$ in place of $f'(<z>)$",
    "That is what you get if $<a>$ goes through the activation again. The derivative's formula takes $<a>$ as it is.",
)
OUTPUT_AS_SLOPE = Mistake(
    "output_as_slope",
    "$f(<z>)$ in place of $f'(<z>)$",
    "That is what you get if the chain uses the activation's value. It uses the activation's derivative.",
)
SIGMOID_SLOPE_USED = Mistake(
    "sigmoid_slope_used",
    "the sigmoid's derivative used instead",
    "That is what you get with $<a>(1 - <a>)$, the sigmoid's derivative. This activation has another.",
)
TANH_SLOPE_USED = Mistake(
    "tanh_slope_used",
    "the derivative of tanh used instead",
    "That is what you get with $1 - <a>^{2}$, the derivative of tanh. This activation has another.",
)
HIDDEN_SLOPE_LEFT_OUT = Mistake(
    "hidden_slope_left_out",
    "hidden layer's derivative left out",
    "That is what you get if a hidden delta is not multiplied by $f'(<z>)$. Every layer has that factor.",
    skips=True,
)

# Passing deltas back

UPDATED_WEIGHTS_USED = Mistake(
    "updated_weights_used",
    "updated weights used for the hidden deltas",
    "That is what you get if the deltas go back through the new weights. Find every gradient before any update.",
)
WEIGHTS_LEFT_OUT = Mistake(
    "weights_left_out",
    "deltas passed back without the weights",
    "That is what you get if a delta goes back unweighted. Multiply it by the weight of the link that it crosses.",
    skips=True,
)
BACK_TRANSPOSED = Mistake(
    "back_transposed",
    "$W$ not transposed on the way back",
    "That is what you get if $W$ is used as in the forward pass. Going back, take the weights that leave each neuron.",
)
ONE_PATH_ONLY = Mistake(
    "one_path_only",
    "only one path followed back",
    "That is what you get from the next layer's first neuron alone. Add the share of every neuron that is fed.",
)
PATHS_SWAPPED = Mistake(
    "paths_swapped",
    "outgoing weights paired in reverse",
    "That is what you get if the hidden neurons take their outgoing weights in reverse order. Follow each link.",
)

# Gradients

OUTER_PRODUCT_REVERSED = Mistake(
    "outer_product_reversed",
    "outer product reversed",
    "That is what you get if the gradient is transposed. Lay it out as $W$ is: each entry belongs to one weight.",
)
INPUT_LEFT_OUT = Mistake(
    "input_left_out",
    "input left out of the gradient",
    "That is what you get if the delta alone is used. A weight's gradient is the delta times that weight's input.",
    skips=True,
)
WEIGHT_FOR_INPUT = Mistake(
    "weight_for_input",
    "the weight in place of its input",
    "That is what you get if the delta is multiplied by the weight. Multiply it by that weight's input.",
)
Z_FOR_INPUT = Mistake(
    "z_for_input",
    "$<z>$ in place of $<a>$ in a gradient",
    "That is what you get with the previous layer's $<z>$. What crosses a weight is that layer's output, $<a>$.",
)
INPUTS_REVERSED = Mistake(
    "inputs_reversed",
    "gradients paired with the inputs in reverse",
    "That is what you get if the inputs are taken in reverse order. Each weight goes with its own input.",
)

# The update

GRADIENT_ADDED = Mistake(
    "gradient_added",
    "gradient added",
    "That is a step uphill, with the gradient added. To lower the loss, subtract it.",
)
RATE_LEFT_OUT = Mistake(
    "rate_left_out",
    "learning rate left out",
    r"That is what you get if the whole gradient is subtracted. Multiply it by $\eta$ first.",
    skips=True,
)
RATE_TWICE = Mistake(
    "rate_twice",
    "learning rate used twice",
    r"That is what you get if the gradient is multiplied by $\eta$ twice. It belongs in the update alone.",
)
CHANGE_ONLY = Mistake(
    "change_only",
    "the change given as the new value",
    "That is only the change. One step remains: add it to the old value.",
)
BIAS_NOT_UPDATED = Mistake(
    "bias_not_updated",
    "<bias> not updated",
    "That is the old <bias>. It has a gradient too, and takes a step as the weights do.",
)
