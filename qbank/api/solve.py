"""Solving a problem that the user gives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from qbank.api._answers import as_typed, without_numpy
from qbank.api._context import own_context
from qbank.api._display import Shown, illustrated_solution
from qbank.content.blocks import Block, Paragraph
from qbank.content.language import ENGLISH, Language, _, speak
from qbank.content.text import literal
from qbank.core.errors import QbankError
from qbank.core.reading import read_data
from qbank.documents.document import Booklet, Document, Layout
from qbank.documents.solutions import slip_blocks, solution_blocks
from qbank.exams.record import PaperSize
from qbank.families._given import given_problem
from qbank.marking.typed import read_answer
from qbank.marking.verdict import explanation, judge
from qbank.maths.work import Values
from qbank.questions.conventions import Source, spec_of
from qbank.questions.question import Part, Question
from qbank.render.terminal.blocks import as_text, sentence


@dataclass(frozen=True)
class Check:
    right: bool
    mistakes: tuple[str, ...]  # the names of those that give the answer
    message: str

    def _repr_html_(self) -> str:
        from qbank.render.html.notebook import cell_html  # slow to load, and only notebooks ask

        return cell_html([Paragraph(literal(self.message), "✓" if self.right else "✗")])


@dataclass(frozen=True, repr=False)
class Worked(Shown):
    values: Values  # every result, such as z[1] or dW[2], rounded
    question: Question
    language: Language = ENGLISH

    @own_context
    def text(self, width: int = 80) -> str:
        speak(self.language)
        return as_text(solution_blocks(self.question), width)

    @own_context
    def check(self, answer: Any) -> Check:
        """Judge the final answer, or the part that it names, as in `z=0.9`."""
        speak(self.language)
        answer = as_typed(answer)
        question, part = self._asking_for(answer)
        verdict = judge(question, part, read_answer(answer, question, part))
        if verdict.right:
            return Check(True, (), _("Right."))
        names = tuple(slip.mistake for slip in verdict.slips)
        wrong = (
            _("Wrong (%(mistake)s, at step %(step)s).", mistake=names[0], step=verdict.slips[0].step)
            if names
            else _("Wrong.")
        )
        return Check(False, names, sentence(f"{wrong} {explanation(question, verdict)}"))

    def booklet(self, name: str, paper_size: PaperSize) -> Booklet:
        blocks = (*solution_blocks(self.question), *slip_blocks(self.question))
        return Booklet(name, Layout(paper_size), (Document(title=_("Worked solution"), blocks=blocks),))

    def _blocks(self) -> tuple[Block, ...]:
        return illustrated_solution(self.question)

    def _asking_for(self, answer: str) -> tuple[Question, Part]:
        """The part that an answer names. Any other value can be checked too, though no mistake is known for it."""
        typed, *value = re.split("[=≈]", answer)
        question, name = self.question, _loosely(typed)
        if not value:
            return question, question.parts[-1]
        asked = {_loosely(part.name) for part in question.parts}
        others = [Part(each, each, "") for each in self.values if _loosely(each) not in asked]
        parts = [*others, *question.parts]
        found = [part for part in parts if name in (_loosely(part.name), _loosely(sentence(f"${part.symbol}$")))]
        found = found or [part for part in parts if name == _loosely(part.name).partition("[")[0]]
        # A bare z or a is the network's last. A bare dW could be any layer's.
        if len(found) != 1 and not (found and name in ("z", "a")):
            names = ", ".join(self.values)
            raise QbankError(f"'{typed.strip()[:40]}' does not name one of the values. Check one of: {names}.")
        if found[-1] in others:
            question = replace(question, answer=self.values, slips=())
        return question, found[-1]


def _loosely(name: str) -> str:
    """A name whatever its case and spacing. A matrix is typed as the solution prints it, so dW[1] finds dWT[1]."""
    return re.sub(r"[\s_]", "", name).lower().replace("wt[", "w[")


@own_context
def solve(
    problem: Mapping[str, Any] | str | Path,
    *,
    places: int = 3,
    conventions: Source = None,
    language: str | None = None,
    translations: str | Path | None = None,
) -> Worked:
    """Work a problem, given as data or as the path of a JSON or TOML file."""
    chosen = {"conventions": conventions, "language": language, "translations": translations}
    spec = spec_of({"places": places, "answer": "number", **chosen})
    speak(spec.conventions.spoken)
    if isinstance(problem, str | Path):
        family, checked = given_problem(read_data(Path(problem)), str(problem))
    else:
        family, checked = given_problem(without_numpy(dict(problem)))
    checked = family.under(spec.conventions, checked)
    return Worked(family.reported(checked, spec), family.pose(checked, spec), spec.conventions.spoken)
