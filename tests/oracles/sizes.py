"""The length of one side of a convolution's or a pooling's output."""

from fractions import Fraction
from math import ceil

from oracles import instead


def side(n, k, s, p, d=1, mistake=None):
    """floor((n + 2p - span) / s) + 1, for an input n, kernel k, stride s, padding p and dilation d."""
    padding = p * instead(
        mistake,
        2,
        padding_ignored=0,
        one_side_padded=1,
        four_sides_padded=4,
        padding_subtracted=-2,
        padding_after_stride=0,
    )
    span = instead(mistake, d * (k - 1) + 1, dilation_ignored=k, dilation_times_kernel=d * k)
    # A window whose size is ignored is a single cell, which gives n / s rounded up.
    room = n + padding - instead(mistake, span, kernel_ignored=1, kernel_added=-span, kernel_twice=2 * span)
    s = instead(mistake, s, stride_ignored=1, divided_by_kernel=span)
    return instead(
        mistake,
        room // s + 1,
        not_floored=Fraction(room, s) + 1,
        rounded_up=ceil(Fraction(room, s)) + 1,
        first_position_missed=room // s,
        stride_and_padding_ignored=n - span + 1,
        tiled_without_padding=n // span,
        one_added_before_dividing=(room + 1) // s,
        padding_after_stride=room // s + 2 * p + 1,
    )
