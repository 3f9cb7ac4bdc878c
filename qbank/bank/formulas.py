"""Formulas such as `w - eta * g`, read by a small parser. There is no eval, no loop and no binary float."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation, localcontext
from functools import reduce

from qbank.bank.functions import AND, ARITHMETIC_SIGNS, COMPARISONS, FUNCTIONS, LARGEST, NEGATE, OR, Operation
from qbank.core.errors import QbankError, unknown
from qbank.core.numbers import ARITHMETIC, read_number, rounded
from qbank.maths.terms import PRODUCT, Term, function, resolved, term

LONGEST = 300  # characters
DEEPEST = 20  # brackets, signs and powers inside one another
KEPT_PLACES = 90  # beyond these, the digits of a quotient are noise

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
RESERVED = ("and", "or", *FUNCTIONS)

_TOKEN = re.compile(rf"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|{NAME.pattern}|\*\*|[<>=!]=|\S")
_SPELLINGS = {"**": "^", "==": "=", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
_SPELLINGS |= {"[": "(", "]": ")"}
_END = "the end"


@dataclass(frozen=True)
class Call:
    operation: Operation
    arguments: tuple["Node", ...]


Node = Call | Decimal | str  # a str is a name


class Formula:
    """A formula in the `known` names or, as a `condition`, a comparison of such formulas."""

    def __init__(self, text: str, known: Collection[str], condition: bool = False) -> None:
        self.text = " ".join(text.split())
        try:
            if len(self.text) > LONGEST:
                raise QbankError(f"a formula can have {LONGEST} characters. Split it into steps.")
            self._root = _FormulaParser(self.text, known).whole(condition)
        except QbankError as error:
            raise QbankError(f"in '{self.text[:60]}': {error}") from None
        nodes = list(_walk(self._root))
        self.names = {node for node in nodes if isinstance(node, str)}
        operations = [node.operation for node in nodes if isinstance(node, Call)]
        self.cost = 3 + sum(operation.cost for operation in operations)
        self.flat = any(operation.flat for operation in operations)
        self._saturates = any(operation.saturates for operation in operations)
        self.equates = COMPARISONS["="] in operations

    def value(self, values: Mapping[str, Decimal], written: bool = False) -> Decimal:
        """Raises `ArithmeticError` where there is none. If `written`, it is a term that shows the numbers."""
        value = _evaluate(self._root, values, term if written else Decimal, _bounded)
        value = value if self._saturates else resolved(value)
        return function(rounded(value, KEPT_PLACES), "%s", value) if isinstance(self._root, Call) else value

    def tex(self, symbols: Mapping[str, str]) -> str:
        """The formula in symbols. It is the working of a pass in which every value is 2, which never fails."""
        values = {name: _two(symbols[name]) for name in self.names}
        with localcontext(ARITHMETIC):
            tex = term(_evaluate(self._root, values, lambda number: _two(term(number).tex), _as_two)).tex
        if any(re.match(r"\\(mathrm|text)|[A-Za-z]{2}", symbols[name]) for name in self.names):
            return tex  # words need a sign between them
        return re.sub(r" \\times (?![0-9]|\\frac)", r"\\,", tex)


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from _walk(argument)


def _evaluate(
    node: Node,
    values: Mapping[str, Decimal],
    number: Callable[[Decimal], Decimal],
    kept: Callable[[Decimal], Decimal],
) -> Decimal:
    if isinstance(node, Call):
        return kept(node.operation.apply(*[_evaluate(each, values, number, kept) for each in node.arguments]))
    return values[node] if isinstance(node, str) else number(node)


def _bounded(value: Decimal) -> Decimal:
    if not value.is_finite():
        raise InvalidOperation
    if not -LARGEST < value < LARGEST:
        raise OverflowError
    return value


def _two(tex: str, binding: int | None = None) -> Term:
    two = term(2)
    two.tex = tex
    # A symbol that has a superscript needs brackets before it can take another.
    two.binding = binding if binding is not None else PRODUCT if re.search(r"\^|\\[dt]?frac| ", tex) else two.binding
    return two


def _as_two(value: Decimal) -> Decimal:
    return _two(term(value).tex, term(value).binding)


class _FormulaParser:
    def __init__(self, text: str, known: Collection[str]) -> None:
        self.tokens = [_END, *(_SPELLINGS.get(token, token) for token in reversed(_TOKEN.findall(text)))]
        self.known, self.depth = known, 0

    def takes(self, *tokens: str) -> str:
        """The next token, if it is one of these."""
        return self.tokens.pop() if self.tokens[-1] in tokens else ""

    def expect(self, wanted: str) -> None:
        if self.takes(wanted):
            return
        found = self.tokens[-1]
        advice = {",": " Write decimals with a point.", "=": " Give only what follows the = sign."}.get(found, "")
        if found[0].isalnum() or found == "(":
            advice = " Write * for every product." * (found != _END)
        raise QbankError(f"expected {wanted}, but found {found[:30]}.{advice}")

    def whole(self, condition: bool) -> Node:
        node = self.condition() if condition else self.sum()
        self.expect(_END)
        return node

    def condition(self) -> Node:
        """Comparisons joined by `and` and `or`, where `and` binds more tightly."""
        return self.joined(OR, "or", lambda: self.joined(AND, "and", self.comparison))

    def joined(self, operation: Operation, word: str, operand: Callable[[], Node]) -> Node:
        node = operand()
        while self.takes(word, word.upper()):
            node = Call(operation, (node, operand()))
        return node

    def comparison(self) -> Node:
        """It can be a chain, as in 0 < x < 1."""
        left, tests = self.sum(), list[Node]()
        while sign := self.takes(*COMPARISONS):
            tests.append(Call(COMPARISONS[sign], (left, left := self.sum())))
        if not tests:
            raise QbankError("a condition compares two values with <, <=, >, >=, = or !=.")
        return reduce(lambda one, other: Call(AND, (one, other)), tests)

    def sum(self) -> Node:
        node = self.product()
        while sign := self.takes("+", "-"):
            node = Call(ARITHMETIC_SIGNS[sign], (node, self.product()))
        return node

    def product(self) -> Node:
        negated = self.takes("-")  # -a*b is printed as the negative of a product, without brackets
        node = self.factor()
        while sign := self.takes("*", "/"):
            node = Call(ARITHMETIC_SIGNS[sign], (node, self.factor()))
        return Call(NEGATE, (node,)) if negated else node

    def factor(self) -> Node:
        if self.depth == DEEPEST:
            raise QbankError(f"it is nested more than {DEEPEST} deep. Split it into steps.")
        self.depth += 1
        if sign := self.takes("-", "+"):
            node = Call(NEGATE, (self.factor(),)) if sign == "-" else self.factor()
        elif self.tokens[-2:] == ["^", "e"] and "e" not in self.known:
            del self.tokens[-2:]
            node = Call(FUNCTIONS["exp"], (self.factor(),))
        else:
            node = self.atom()
            if self.takes("^"):
                node = Call(ARITHMETIC_SIGNS["^"], (node, self.factor()))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.tokens.pop()
        if token == "(":
            node = self.sum()
            self.expect(")")
            return node
        if re.match(r"\.?[0-9]", token):
            return read_number(token)
        if not NAME.fullmatch(token):
            raise QbankError(f"expected a number or a name, but found {token}.")
        if token in self.known:
            return token
        if self.takes("("):
            return self.call(token.lower())
        raise unknown("name", token, self.known) if self.known else QbankError(f"nothing above is named '{token}'.")

    def call(self, name: str) -> Node:
        if name == "log":
            raise QbankError("log could have any base. Write ln, log2 or log10.")
        if name not in FUNCTIONS:
            raise unknown("function", name, FUNCTIONS)
        operation, arguments = FUNCTIONS[name], [self.sum()]
        while self.takes(","):
            arguments.append(self.sum())
        self.expect(")")
        if not operation.least <= len(arguments) <= operation.most:
            wanted = "one value" if operation.most == 1 else f"{operation.least} to {operation.most} values"
            raise QbankError(f"{name} takes {wanted}, not {len(arguments)}.")
        return Call(operation, tuple(arguments))
