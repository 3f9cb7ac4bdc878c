"""The named mistakes of convolution and pooling."""

from qbank.maths.work import Mistake

# The size of the output

NOT_FLOORED = Mistake(
    "not_floored",
    "size not rounded down",
    "That is what you get if the fraction is kept. A window that does not fit is dropped, so round down.",
    skips=True,
)
ROUNDED_UP = Mistake(
    "rounded_up",
    "size rounded up",
    "That is what you get if the quotient is rounded up. A window that does not fit is dropped, so round down.",
)
STRIDE_IGNORED = Mistake(
    "stride_ignored",
    "stride ignored",
    "That is what you get if the window moves one cell at a time. It moves by the stride.",
    skips=True,
)
ONE_SIDE_PADDED = Mistake(
    "one_side_padded",
    "one side padded",
    "That is what you get if only one side is padded. Padding goes on both sides of each axis.",
)
PADDING_IGNORED = Mistake(
    "padding_ignored",
    "padding ignored",
    "That is what you get without the padding. It makes the input larger before the window starts.",
    skips=True,
)
PADDING_SUBTRACTED = Mistake(
    "padding_subtracted",
    "padding subtracted",
    "That is what you get if the padding is subtracted. It makes the input larger.",
)
FOUR_SIDES_PADDED = Mistake(
    "four_sides_padded",
    "padding counted four times",
    "That is what you get if all four sides are added to one axis. Each axis has two ends.",
)
PADDING_AFTER_STRIDE = Mistake(
    "padding_after_stride",
    "padding added after dividing",
    "That is what you get if the padding is added after dividing by the stride. It is part of the input.",
)
FIRST_POSITION_MISSED = Mistake(
    "first_position_missed",
    "the + 1 left out",
    "That is what you get if you count only the moves. The window's first position gives an output too.",
    skips=True,
)
ONE_ADDED_BEFORE_DIVIDING = Mistake(
    "one_added_before_dividing",
    "1 added before dividing",
    "That is what you get if the 1 is added before dividing by the stride. Count the moves, then add the first "
    "position.",
)
KERNEL_IGNORED = Mistake(
    "kernel_ignored",
    "window size ignored",
    "That is what you get if the size of the window is left out. The whole window must fit, so subtract it.",
    skips=True,
)
KERNEL_ADDED = Mistake(
    "kernel_added",
    "window size added",
    "That is what you get if the size of the window is added. The whole window must fit, so subtract it.",
)
KERNEL_TWICE = Mistake(
    "kernel_twice",
    "window size subtracted twice",
    "That is what you get if the size of the window is subtracted at both ends. Subtract it once.",
)
DIVIDED_BY_KERNEL = Mistake(
    "divided_by_kernel",
    "divided by the window size",
    "That is what you get if the window moves by its own size. It moves by the stride, which is different here.",
)
DILATION_IGNORED = Mistake(
    "dilation_ignored",
    "dilation ignored",
    "That is what you get if the kernel's entries are taken to be side by side. With dilation $d$, it spans $d(k - 1)"
    " + 1$ cells.",
    skips=True,
)
DILATION_TIMES_KERNEL = Mistake(
    "dilation_times_kernel",
    "span taken as dilation times size",
    "That is what you get if the kernel is taken to span $dk$ cells. The gaps lie only between its entries: $d(k - 1)"
    " + 1$.",
)

# The values of a convolution

KERNEL_FLIPPED = Mistake(
    "kernel_flipped",
    "kernel flipped",
    "That is what you get if the kernel is flipped both ways, as in signal processing. A network lays it on the "
    "window as it is.",
)
KERNEL_MIRRORED = Mistake(
    "kernel_mirrored",
    "kernel mirrored",
    "That is what you get if each row of the kernel is read backwards. Lay it on the window as it is.",
)
KERNEL_UPSIDE_DOWN = Mistake(
    "kernel_upside_down",
    "kernel upside down",
    "That is what you get if the kernel's rows are taken from the bottom up. Lay it on the window as it is.",
)
KERNEL_TRANSPOSED = Mistake(
    "kernel_transposed",
    "kernel transposed",
    "That is what you get if the kernel's rows meet the window's columns, as in a matrix product. Multiply the "
    "entries that lie on one another.",
)
KERNEL_SIGNS_LOST = Mistake(
    "kernel_signs_lost",
    "minus signs of the kernel lost",
    "That is what you get if the kernel's negative entries are used as positive ones. Keep negatives in brackets.",
)
PADDED_WITH_EDGE = Mistake(
    "padded_with_edge",
    "padded with the edge values",
    "That is what you get if the padding repeats the nearest value. It is all zeros.",
)
PRODUCTS_AVERAGED = Mistake(
    "products_averaged",
    "products averaged",
    "That is what you get if the products are averaged. A convolution adds them and does not divide.",
)
LAST_ROW_LEFT_OUT = Mistake(
    "last_row_left_out",
    "last row of the window left out",
    "That is what you get without the last row of each window. Every entry of the window counts.",
    skips=True,
)
LAST_COLUMN_LEFT_OUT = Mistake(
    "last_column_left_out",
    "last column of the window left out",
    "That is what you get without the last column of each window. Every entry of the window counts.",
    skips=True,
)
OUTPUT_TRANSPOSED = Mistake(
    "output_transposed",
    "outputs written down the columns",
    "That is what you get if the outputs are written down the columns. Moving the window right moves right in the "
    "output.",
)
OUTPUTS_ACCUMULATED = Mistake(
    "outputs_accumulated",
    "total carried from window to window",
    "That is what you get if each window's result is added to the one before. Every window starts afresh.",
)

# Pooling

OTHER_POOLING = Mistake(
    "other_pooling",
    "maximum and average confused",
    "That is what you get from the other kind of pooling. Max pooling keeps the largest entry; average pooling takes "
    "the mean.",
)
WINDOW_SUMMED = Mistake(
    "window_summed",
    "window summed",
    "That is what you get if each window is only added up. Pooling takes its largest entry or its mean.",
)
SMALLEST_TAKEN = Mistake(
    "smallest_taken",
    "smallest entry taken",
    "That is what you get from the smallest entry of each window. Max pooling keeps the largest.",
)
SIGNS_IGNORED = Mistake(
    "signs_ignored",
    "minus signs ignored",
    "That is what you get if the minus signs are ignored. A negative entry counts as less than 0.",
    skips=True,
)
CORNER_TAKEN = Mistake(
    "corner_taken",
    "first entry of the window taken",
    "That is what you get if only the top left entry of each window is kept. Every entry of the window counts.",
)
DIVIDED_BY_SIDE = Mistake(
    "divided_by_side",
    "divided by the window's side",
    "That is what you get if the sum is divided by the side of the window. Divide by the number of entries in it.",
)
DIVIDED_BY_INPUT = Mistake(
    "divided_by_input",
    "divided by the size of the input",
    "That is what you get if the sum is divided by the number of entries in the whole input. Divide by the number in "
    "the window.",
)
RANGE_MIDPOINT = Mistake(
    "range_midpoint",
    "mean of the largest and smallest",
    "That is what you get from the largest and smallest entries alone. The mean uses every entry.",
)
WINDOW_TOO_WIDE = Mistake(
    "window_too_wide",
    "window one cell too large",
    "That is what you get if each window takes in one more row and column. Count its cells before you pool.",
)
ROWS_POOLED = Mistake(
    "rows_pooled",
    "whole rows pooled",
    "That is what you get if each row of the input is pooled. A window is a square block.",
)
COLUMNS_POOLED = Mistake(
    "columns_pooled",
    "whole columns pooled",
    "That is what you get if each column of the input is pooled. A window is a square block.",
)
