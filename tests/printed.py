"""Redoing a printed line of working from the numbers on that line, as a student would."""

import re
from functools import cache, lru_cache
from itertools import pairwise

import mpmath
from mpmath import mpf

mpmath.mp.dps = 80
TINY = mpf("1e-50")

NUMBER = re.compile(r"-?\d+(\.\d+)?")
DIGITS = re.compile(r"\d+(?:\.\d+)?")
FUNCTIONS = {
    "exp": mpmath.exp,
    "ln": mpmath.ln,
    "tanh": mpmath.tanh,
    "sqrt": mpmath.sqrt,
    "max": max,
    "min": min,
    "abs": abs,
    "floor": lambda x: mpmath.floor(x + TINY),
}


@lru_cache(maxsize=100_000)
def number(text):
    return mpf(str(text) if isinstance(text, float) else text)


@lru_cache(maxsize=100_000)
def value_of(tex):
    """The value of a LaTeX expression in numbers alone, or None if it holds a symbol."""
    formula = formula_of(DIGITS.sub("#", tex))
    return formula and formula([number(digits) for digits in DIGITS.findall(tex)])


@cache
def formula_of(shape):
    """A function of the numbers in an expression, from its LaTeX with # for each number."""
    python = re.sub(r"\\left\\lfloor(.*?)\\right\\rfloor", r"floor(\1)", shape)
    python = re.sub(r"\\left|\\right|\\,", "", python)
    python = re.sub(r"\|([^|]*)\|", r"abs(\1)", python)
    for latex, plain in (("e^{", "exp("), (r"\frac{", "over("), ("}{", ", "), ("^{", "**("), ("{", "("), ("}", ")")):
        python = python.replace(latex, plain)
    python = re.sub(r"\\(times|cdot)", "*", python)
    python = re.sub(r"\\(?=ln|tanh|sqrt|max|min)", "", python)
    if not re.fullmatch(r"[-+*/(), #]+", re.sub("|".join([*FUNCTIONS, "over"]), "", python)):
        return None
    if re.fullmatch(r"\(.*,.*\)", python.strip()) and not re.search("[a-z]", python):
        return None  # a point
    python = python.replace("#", "n[{}]").format(*range(python.count("#")))
    return eval(f"lambda n: {python}", {"over": lambda a, b: a / b, **FUNCTIONS})


def half_up(value, places):
    scale = 10**places
    return mpmath.sign(value) * mpmath.floor(abs(value) * scale + 0.5 + TINY) / scale


def same(a, b):
    return a == b or abs(a - b) <= TINY * max(1, abs(a))


@lru_cache(maxsize=100_000)
def check_line(line):
    """Assert that a line is true as printed. Returns how many of its relations were checked."""
    pieces = re.split(r" (=|\\approx|<|>|\\ge|\\le) ", line)
    checked = 0
    for (left, right), relation in zip(pairwise(pieces[::2]), pieces[1::2], strict=True):
        a, b = value_of(left), value_of(right)
        if a is None or b is None:
            continue
        checked += 1
        if relation == "=":
            assert same(a, b), line
        elif relation == r"\approx":
            assert NUMBER.fullmatch(right), line
            assert same(half_up(a, len(right.partition(".")[2])), b), line
        else:
            assert {"<": a < b, ">": a > b, r"\ge": a >= b, r"\le": a <= b}[relation], line
    return checked
