"""The columns of a responses table that hold the answers."""

import re
from collections.abc import Iterable, Sequence

from qbank.core.numbers import narrow
from qbank.exams.record import Paper
from qbank.questions.fields import fields_of

# Moodle's words, in the user's language. It can put a question's text under the first beside its answer.
_QUESTION = "question|frage|pregunta|vraag|domanda|questão"
_RESPONSE = "response|answer|antwort|réponse|respuesta|antwoord|risposta|resposta"
_BESIDE_ANSWER = re.compile(r"\[(?:score|feedback)\]$", re.IGNORECASE)  # Google Forms adds these to each question
# 3a, 3 (a), Q3.a, Question 3, and the "3. Find z" or "3 (2 marks)" of a form. Stu3 is from a bubble-sheet reader.
_HEADING = re.compile(
    rf"(?:q|qn|{_QUESTION}|{_RESPONSE}|item|stu)?[ ._#-]*0*(\d{{1,4}})(?:\.0)?"
    r"(?:[ ._-]*\(?([a-z])\)?)?(?:[.:)]( .*)?| ?[(\[][\d.,/ ]+(?:marks?|points?|pts?)?[)\]])?",
    re.DOTALL,
)


def answer_columns(papers: Iterable[Paper]) -> list[str]:
    """The columns that any of the papers needs, in order."""
    needed = {
        (number, field.id)
        for paper in papers
        for number, question in enumerate(paper.questions, 1)
        for field in fields_of(question, number)
    }
    return [column for _, column in sorted(needed)]


def columns_named(headings: Sequence[str]) -> dict[int, tuple[int, str]]:
    """By its place, the question's number and the part's letter, if any, that each heading stands for."""
    found = {place: match for place, heading in enumerate(headings) if (match := _matched(heading))}
    answered = {match[1] for match in found.values() if re.match(_RESPONSE, match[0])}
    return {
        place: (int(match[1]), match[2] or "")
        for place, match in found.items()
        if not (match[1] in answered and re.match(_QUESTION, match[0]))
    }


def titled(heading: str) -> bool:
    """Whether words follow the number, as they do in a form."""
    match = _matched(heading)
    return bool(match and match[3])


def _matched(heading: str) -> re.Match[str] | None:
    if _BESIDE_ANSWER.search(heading):
        return None
    return _HEADING.fullmatch(" ".join(narrow(heading[:200]).lower().split()))
