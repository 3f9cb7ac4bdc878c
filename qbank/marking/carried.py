"""Which parts of an answer earn marks. A later part does so only where it shows work on this paper.

An answer shows work if it could not have been written without reading the question. A right number does. A right 0 or
1, and a wrong number that follows from an earlier one, could be written on any paper, so they need more behind them.
"""

from decimal import Decimal
from typing import Literal

from qbank.core.numbers import ONE, ZERO, decimals, unit
from qbank.marking.reworking import Reworking
from qbank.marking.verdict import fitting_slips
from qbank.maths.notation import Conventions
from qbank.maths.work import Values
from qbank.questions.question import Part, Question
from qbank.questions.slips import is_class, last_digit_off

Credit = Literal["right", "carried", "guessed", "unworked", "wrong"]

CLOSE = Decimal("0.1")  # of the key's size
CLOSE_BY_HAND, CLOSE_BY_CALCULATOR = Decimal("0.2"), Decimal("0.05")
ROUND = (ZERO, Decimal("0.5"), ONE)
BY_HAND = 15  # decimals; a result with more needs a calculator


def credits(question: Question, answers: Values, conventions: Conventions) -> dict[str, Credit]:
    """For each part that was answered, by name. An "unworked" one follows from an earlier answer, but shows no work."""
    script = _Crediting(question, answers, Reworking(question, conventions))
    return script.credits()


class _Crediting:
    def __init__(self, question: Question, answers: Values, reworking: Reworking) -> None:
        self.question, self.answers, self.reworking = question, answers, reworking
        self.worked: set[str] = set()  # the answers so far that show work, whether or not they earn marks
        self.wrong: list[Part] = []

    def credits(self) -> dict[str, Credit]:
        found: dict[str, Credit] = {}
        unproven: list[str] = []  # they follow from an earlier answer, but would on any paper
        for part in (each for each in self.question.parts if each.name in self.answers):
            name, key = part.name, self.question.answer[part.name]
            if part.accepts(self.answers[name], key, self.question.places):
                found[name] = "guessed" if self._is_guess(part) else "right"
            elif self._follows(part, [each for each in self.wrong if each.name in self.worked]):
                found[name] = "carried"
            elif not self._follows(part, self.wrong):
                found[name] = "wrong"
            elif self._uses_the_paper(part) or self._needs_a_calculator(part):
                # It is the proof of the steps that led to it.
                found |= dict.fromkeys((*unproven, name), "carried")
                self.worked.update(unproven)
            else:
                found[name] = "unworked"
                unproven.append(name)
            if found[name] in ("right", "carried") or (found[name] != "guessed" and self._is_slip(part)):
                self.worked.add(name)
            if found[name] not in ("right", "guessed"):
                self.wrong.append(part)
        return found

    def _follows(self, part: Part, wrong: list[Part]) -> bool:
        """A student may go on from a right answer as they wrote it, or with the guard digits in their calculator."""
        if not wrong or part.conditions:
            return False
        earlier = self.question.parts[: self.question.parts.index(part)]
        right = [each for each in earlier if each.rounded and each.name in self.answers and each not in self.wrong]
        ways = (wrong, wrong + right) if right else (wrong,)
        return any(self.reworking.gives(part, self.answers[part.name], self._written(way)) for way in ways)

    def _written(self, parts: list[Part]) -> Values:
        return {part.name: self.answers[part.name] for part in parts}

    def _is_slip(self, part: Part) -> bool:
        """Whether a wrong answer is a known mistake, or so like the key that it was worked."""
        values, key = self.answers[part.name], self.question.answer[part.name]
        if part.names or len(values) != len(key):
            return False
        entries = list(zip(values, key, part.tolerances(key, self.question.places), strict=True))
        right = [true for value, true, tolerance in entries if abs(value - true) <= tolerance]
        if is_class(part, key):
            like = len(right) == len(key) - 1 > 2
        else:
            like = sum(not _is_close(*entry) for entry in entries) <= sum(map(bool, right))
        return like or (any(values) and bool(fitting_slips(self.question, part, self.answers)))

    def _uses_the_paper(self, part: Part) -> bool:
        """Whether it was worked with this paper's numbers: on a classmate's, the same answers would not lead to it."""
        if is_class(part, self.question.answer[part.name]) or self._is_copied(part):
            return False
        neighbour, start = self.reworking.neighbour, self._written(self.wrong)
        return bool(neighbour.result(part, start)) and not neighbour.gives(part, self.answers[part.name], start)

    def _is_copied(self, part: Part) -> bool:
        """Whether each entry is a round number, or one that is printed or written earlier, with its point anywhere."""
        written = (value for each in self.wrong for value in self.answers[each.name])
        seen, room = set(map(abs, (*ROUND, *self.reworking.given, *written))), 2 * unit(self.question.places)
        return all(
            any(abs(abs(value) - each) <= room or _digits(value) == _digits(each) for each in seen)
            for value in self.answers[part.name]
        )

    def _needs_a_calculator(self, part: Part) -> bool:
        """Such as the sigmoid of a sum that went wrong, unless that sum is far off or has a value known by heart."""
        for each in (each for each in self.wrong if each.name not in self.worked):
            for value, key in zip(self.answers[each.name], self.question.answer[each.name], strict=False):
                if value != key and (each.rounded or abs(value - key) > max(ONE, abs(key)) or not 2 * value % 1):
                    return False
        result = self.reworking.result(part, self._written(self.wrong))
        return any(decimals(value) > BY_HAND for value in result) and not self._is_copied(part)

    def _is_guess(self, part: Part) -> bool:
        """Whether a right answer is one that anyone might write, with no work shown in the part that it comes from."""
        key = self.question.answer[part.name]
        if not (part.names or all(value in (-1, 0, 1) for value in key)):
            return False
        earlier = self.question.parts[: self.question.parts.index(part)]
        if all(each.name in self.worked for each in earlier):
            return False
        source = next((each for each in reversed(earlier) if self._depends(part, each)), None)
        return source is not None and source.name not in self.worked

    def _depends(self, part: Part, earlier: Part) -> bool:
        key, true = self.question.answer[part.name], self.question.answer[earlier.name]
        others = ([1 - value for value in true], [-100 * value for value in true], [100 * value for value in true])
        return any(self.reworking.result(part, {earlier.name: tuple(other)}) not in ((), key) for other in others)


def _is_close(value: Decimal, key: Decimal, tolerance: Decimal) -> bool:
    """Nearly the key, or the key with one digit out by one, its sign lost or its point moved."""
    miss = abs(value - key)
    room = max(CLOSE * abs(key), min(CLOSE_BY_CALCULATOR if tolerance else CLOSE_BY_HAND, abs(key) / 2))
    one_digit = miss == (CLOSE if tolerance else 1) and value != 0
    return miss <= room or one_digit or last_digit_off(value, key, tolerance) or value in (-key, 10 * key, key / 10)


def _digits(value: Decimal) -> tuple[int, ...]:
    return value.normalize().as_tuple().digits
