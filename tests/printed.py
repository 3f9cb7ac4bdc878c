"""Redoing a printed line of working from the numbers on that line, as a student would."""

import operator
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
    **{name: getattr(mpmath, name) for name in ("exp", "ln", "tanh", "sin", "cos", "tan", "sqrt", "log", "sign")},
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "floor": lambda x: mpmath.floor(x + TINY),
    "ceil": lambda x: mpmath.ceil(x - TINY),
    "sigma": lambda x: 1 / (1 + mpmath.exp(-x)),
    "ReLU": lambda x: max(0, x),
}
ORDERS = {"<": operator.lt, ">": operator.gt, r"\ne": operator.ne, r"\neq": operator.ne}
ORDERS |= {r"\le": operator.le, r"\leq": operator.le, r"\ge": operator.ge, r"\geq": operator.ge}
RELATIONS = {"=", r"\approx", *ORDERS}
BETWEEN_STATEMENTS = {",", ";", r"\quad", r"\qquad", r"\Rightarrow", r"\implies"}

TOKEN = re.compile(r"\\(?:begin|end|operatorname|mathrm|text)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\S")
SPACING = {r"\left", r"\right", r"\,", r"\;", r"\!", "\\ "}
GREEK = "alpha|beta|gamma|delta|epsilon|varepsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|rho|sigma|tau|phi|chi|psi|omega"
# Any other command is taken for arithmetic, so that one which the reader does not know fails the line.
SYMBOL = re.compile(rf"[a-zA-Z]|\\(?i:{GREEK}|varphi|ell|partial|nabla)|\\(mathrm|text)\{{.*")
SCRIPT = re.compile(r"[_^](\{([^{}]|\{[^{}]*\})*\}|\w)")


@lru_cache(maxsize=100_000)
def number(text):
    return mpf(str(text) if isinstance(text, float) else text)


@lru_cache(maxsize=100_000)
def value_of(tex):
    """The value of LaTeX in numbers alone, or None if it holds a symbol. A list or a matrix gives a tuple."""
    formula = formula_of(DIGITS.sub("#", tex))
    return formula and formula([number(digits) for digits in DIGITS.findall(tex)])


@cache
def formula_of(shape):
    """A function of the numbers in an expression, from its LaTeX with # for each number."""
    tokens = [token for token in TOKEN.findall(shape) if token not in SPACING]
    for token, after in zip(tokens, [*tokens[1:], ""], strict=False):
        known = (token, after) == ("e", "^") or (function_named(token) and after == "(")
        if SYMBOL.fullmatch(token) and not known:
            return None
    reader = Reader(tokens)
    python = reader.sum()
    reader.expect("end")
    python = python.replace("#", "n[{}]").format(*range(python.count("#")))
    return eval(f"lambda n: {python}", {"pi": mpmath.pi, "e": mpmath.e, **FUNCTIONS})


def function_named(token):
    name = re.sub(r"\\(?:operatorname|mathrm|text)\{(.*)\}|\\", lambda found: found[1] or "", token)
    return name if name in FUNCTIONS and name != "log" else None


class Reader:
    """LaTeX arithmetic as Python, with its numbers in the same order."""

    def __init__(self, tokens):
        self.text, self.tokens = " ".join(tokens), ["end", *reversed(tokens)]

    def takes(self, *tokens):
        return self.tokens.pop() if self.tokens[-1] in tokens else None

    def expect(self, token):
        assert self.takes(token), f"cannot read {self.text}: expected {token}, found {self.tokens[-1]}"

    def sum(self):
        python = (self.takes("-", "+") or "") + self.product()
        while sign := self.takes("+", "-"):
            python += sign + self.product()
        return f"({python})"

    def product(self):
        python = self.power()
        while sign := self.takes(r"\times", r"\cdot", "/", r"\div"):
            python += ("/" if sign in ("/", r"\div") else "*") + self.power()
        return python

    def power(self):
        base = self.atom()
        return f"{base}**{self.group()}" if self.takes("^") else base

    def group(self):
        self.expect("{")
        return self.until("}")

    def until(self, closing, *separators):
        """One value, or a tuple of several."""
        values = [self.sum()]
        while self.takes(*separators):
            values.append(self.sum())
        self.expect(closing)
        return f"({', '.join(values)})"

    def atom(self):
        match token := self.tokens.pop():
            case "#" | "e" | r"\pi":
                return token.lstrip("\\")
            case "(" | "[" | "{":
                return self.until({"(": ")", "[": "]", "{": "}"}[token], *([] if token == "{" else [","]))
            case r"\begin{bmatrix}":
                return self.until(r"\end{bmatrix}", "&", r"\\")
            case "|":
                return f"abs{self.until('|')}"
            case r"\lfloor" | r"\lceil":
                return token[2:] + self.until(token.replace(r"\l", r"\r"))
            case r"\frac" | r"\tfrac" | r"\dfrac":
                return f"({self.group()}/{self.group()})"
            case r"\sqrt":
                return f"sqrt{self.group()}"
            case r"\log":
                self.expect("_")
                base = self.group()
                self.expect("(")
                return f"(lambda base, x: log(x, base))({base}, {self.until(')')})"
        assert function_named(token), f"cannot read {self.text}: found {token}"
        self.expect("(")
        return function_named(token) + self.until(")", ",")


def half_up(value, places):
    scale = 10**places
    return mpmath.sign(value) * mpmath.floor(abs(value) * scale + 0.5 + TINY) / scale


def same(a, b):
    return a == b or abs(a - b) <= TINY * max(1, abs(a))


def split(tex, separators):
    """The pieces between separators that are outside all brackets, with those separators between them."""
    pieces, depth, start = [], 0, 0
    for found in TOKEN.finditer(tex):
        depth += found[0] in ("(", "[", "{", r"\{") or found[0].startswith(r"\begin")
        depth -= found[0] in (")", "]", "}", r"\}") or found[0].startswith(r"\end")
        if not depth and found[0] in separators:
            pieces += [tex[start : found.start()].strip(), found[0]]
            start = found.end()
    assert not depth, f"unmatched brackets in {tex}"
    return [*pieces, tex[start:].strip()]


def holds(left, relation, right):
    a, b = value_of(left), value_of(right)
    if isinstance(a, tuple) or isinstance(b, tuple):
        alike = isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b)
        return alike and relation == "=" and all(map(same, a, b))
    if relation == r"\approx":
        return NUMBER.fullmatch(right) and same(half_up(a, len(right.partition(".")[2])), b)
    return same(a, b) if relation == "=" else ORDERS[relation](a, b)


def check_statement(statement):
    pieces = split(statement, RELATIONS)
    sides, relations = pieces[::2], pieces[1::2]
    numeric = [index for index, side in enumerate(sides) if value_of(side) is not None]
    checked = []
    for left, right in pairwise(numeric):
        # Numbers are compared across any symbols between them, as in 2 + 2 = x = 4.
        between = set(relations[left:right])
        links = between - {"="} or between
        if len(links) == 1:
            assert holds(sides[left], *links, sides[right]), statement
            checked.append((left, right))
    for index, side in enumerate(sides[:-1]):
        if index in numeric:
            used = NUMBER.fullmatch(side) or any(index in pair for pair in checked)
            assert used or not DIGITS.search(SCRIPT.sub("", sides[index + 1])), f"cannot read the result: {statement}"
        elif index and NUMBER.fullmatch(sides[index + 1]) and relations[index] not in ORDERS:
            assert not DIGITS.search(SCRIPT.sub("", side)), f"cannot redo {side} in {statement}"
    return len(checked)


@lru_cache(maxsize=100_000)
def check_line(line):
    """Assert that a line is true as printed, and that its arithmetic can be read. Returns the relations checked."""
    return sum(check_statement(each) for each in split(line, BETWEEN_STATEMENTS)[::2] if each)
