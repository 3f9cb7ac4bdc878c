"""The named mistakes in counting parameters and giving shapes."""

from qbank.maths.work import Mistake

# Counting

BIASES_LEFT_OUT = Mistake(
    "biases_left_out",
    "<biases|thresholds> left out",
    "That is what you get without the <biases|thresholds>. Each neuron or filter has one, and it is learnt too.",
    skips=True,
)
ONE_BIAS_PER_LAYER = Mistake(
    "one_bias_per_layer",
    "one <bias> for each layer",
    "That is what you get with one <bias> for a whole layer. Each neuron or filter has its own.",
)
BIAS_PER_WEIGHT = Mistake(
    "bias_per_weight",
    "a <bias> for each weight",
    "That is what you get with a <bias> for every weight. Each neuron or filter has just one.",
)
BIASES_BY_INPUTS = Mistake(
    "biases_by_inputs",
    "<biases|thresholds> counted by a layer's inputs",
    "That is what you get if a layer has a <bias> for each of its inputs or input channels. It has one for each of "
    "its own neurons or filters.",
)
INPUT_BIASES = Mistake(
    "input_biases",
    "<biases|thresholds> on the inputs",
    "That is what you get if the inputs have <biases|thresholds> too. Inputs are data, and learn nothing.",
)
INPUT_WEIGHTS = Mistake(
    "input_weights",
    "a weight and <bias> on each input",
    "That is what you get if each input is a neuron with a weight and a <bias> of its own. Inputs are data, and learn"
    " nothing.",
)
OUTPUT_BIASES_LEFT_OUT = Mistake(
    "output_biases_left_out",
    "output layer's <biases|thresholds> left out",
    "That is what you get if the last layer has no <biases|thresholds>. It has them like any other.",
    skips=True,
)
LAST_LAYER_LEFT_OUT = Mistake(
    "last_layer_left_out",
    "last layer left out",
    "That is what you get without the last layer. Its parameters are learnt too.",
    skips=True,
)
FIRST_LAYER_LEFT_OUT = Mistake(
    "first_layer_left_out",
    "first layer left out",
    "That is what you get without the first layer. The connections from the inputs have weights too.",
    skips=True,
)
SIZES_ADDED = Mistake(
    "sizes_added",
    "sizes added, not multiplied",
    "That is what you get if the sizes are added. Every input meets every neuron or filter, so multiply.",
)
CONNECTIONS_TWICE = Mistake(
    "connections_twice",
    "each connection counted twice",
    "That is what you get if each connection is counted from both of its ends. It has one weight.",
)
BIAS_UNIT_CONNECTED = Mistake(
    "bias_unit_connected",
    "weights into a constant input",
    "That is what you get if a layer's constant input receives weights too, as in $(n + 1)(m + 1)$. Nothing feeds it.",
)
NETWORK_INPUTS_REUSED = Mistake(
    "network_inputs_reused",
    "every layer fed by the network's input",
    "That is what you get if every layer takes its size or channels from the network's input. A layer is fed by the "
    "one before it.",
)

# Counting in a convolutional network

CHANNELS_LEFT_OUT = Mistake(
    "channels_left_out",
    "input channels left out",
    "That is what you get if a filter covers one channel. It reaches through every channel of its input.",
    skips=True,
)
FILTERS_LEFT_OUT = Mistake(
    "filters_left_out",
    "one filter counted",
    "That is what you get from one filter. Multiply by the number of filters.",
)
KERNEL_NOT_SQUARED = Mistake(
    "kernel_not_squared",
    "kernel counted as one row",
    r"That is what you get if a $k \times k$ kernel has $k$ weights in each channel. It has $k^{2}$.",
)
BIAS_PER_CHANNEL = Mistake(
    "bias_per_channel",
    "a <bias> for each channel of each filter",
    "That is what you get if a filter has a <bias> for each input channel. It has one in all.",
)
BIAS_PER_POSITION = Mistake(
    "bias_per_position",
    "a <bias> for each output value",
    "That is what you get with a <bias> at every position of the output. A filter uses the same one everywhere.",
)
WEIGHTS_NOT_SHARED = Mistake(
    "weights_not_shared",
    "weights counted at every position",
    "That is what you get if each position has its own weights. A filter uses the same weights everywhere.",
)
POOLING_WEIGHTS = Mistake(
    "pooling_weights",
    "weights counted for pooling",
    "That is what you get if a pooling window has weights. Pooling learns nothing.",
)
POOLING_IGNORED = Mistake(
    "pooling_ignored",
    "pooling ignored",
    "That is what you get if pooling leaves the size as it was. It shrinks the height and the width.",
    skips=True,
)
FLATTENED_ONE_CHANNEL = Mistake(
    "flattened_one_channel",
    "one channel flattened",
    "That is what you get if only one channel is flattened. The length is height times width times channels.",
)

# Shapes

SHAPE_TRANSPOSED = Mistake(
    "shape_transposed",
    "rows and columns swapped",
    "That is what you get with the rows and columns swapped. Check that the sizes match in the product that the "
    "question gives.",
)
LAYER_BEFORE = Mistake(
    "layer_before",
    "the layer before",
    "That is what you get from the layer before. The inputs are not a layer: layer 1 is the first with weights.",
)
LAYER_AFTER = Mistake(
    "layer_after",
    "the layer after",
    "That is what you get from the layer after. A layer's weights are those that lead into it.",
)
BIAS_INSIDE_WEIGHTS = Mistake(
    "bias_inside_weights",
    "an extra input for the <bias>",
    "That is what you get if $W$ holds the <biases|thresholds> too. Here they are kept apart.",
)
NETWORK_OUTPUTS_USED = Mistake(
    "network_outputs_used",
    "sized by the network's outputs",
    "That is what you get from the number of the network's outputs. Use the layer's own neurons.",
)
SQUARE_WEIGHTS = Mistake(
    "square_weights",
    "$W$ taken to be square",
    "That is what you get if $W$ is square. One side counts the layer's neurons, and the other counts its inputs.",
)
BATCH_IN_WEIGHTS = Mistake(
    "batch_in_weights",
    "batch size used in the parameters",
    "That is what you get if the parameters grow with the batch. Every example uses the same ones.",
)
ONE_NEURON_ONLY = Mistake(
    "one_neuron_only",
    "one neuron's weights",
    "That is what you get from one neuron's weights. $W$ holds those of the whole layer.",
)
BATCH_LEFT_OUT = Mistake(
    "batch_left_out",
    "batch left out",
    "That is what you get for a single example. The batch gives one set of values for each example.",
)
CHANNELS_KEPT = Mistake(
    "channels_kept",
    "input's channels kept",
    "That is what you get if a convolution keeps the number of channels. Each filter makes one channel.",
)
CHANNELS_MULTIPLIED = Mistake(
    "channels_multiplied",
    "filters multiplied by channels",
    "That is what you get if each filter makes a map for every input channel. It sums over them and makes one.",
)
CHANNELS_POOLED = Mistake(
    "channels_pooled",
    "channels pooled too",
    "That is what you get if pooling shrinks the channels too. It works on each channel alone.",
)
