"""Whose row it is, and which paper they sat."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from qbank.errors import QbankError
from qbank.papers.record import Paper, Record, Student

T = TypeVar("T")


def plain_id(typed: str) -> str:
    """An id without what a spreadsheet may change: 0041, '0041, 41 and 41.0 are one."""
    text = typed.removeprefix("'").casefold()
    number = re.fullmatch(r"(\d+)(?:[.,]0{1,2})?", text)
    return number[1].lstrip("0") or "0" if number else text


class _Index(Generic[T]):
    """Things by id. An id as it was given comes before one that a spreadsheet has changed."""

    def __init__(self, named: Iterable[tuple[str, T]]) -> None:
        self._exact: dict[str, list[T]] = defaultdict(list)
        self._loose: dict[str, list[T]] = defaultdict(list)
        for name, thing in named:
            self._exact[name].append(thing)
            self._loose[plain_id(name)].append(thing)

    def find(self, typed: str) -> list[T]:
        return self._exact.get(typed) or self._loose.get(plain_id(typed), [])


class Register:
    def __init__(self, record: Record) -> None:
        self._papers = record.papers
        self.roster = [paper.student for paper in record.papers if paper.student]
        named = [(paper.student, paper) for paper in record.papers if paper.student]
        self._by_id = _Index((student.id, paper) for student, paper in named)
        self._by_login = _Index(
            (login, paper)
            for student, paper in named
            for login in {value for key, value in student.platform.items() if key != "section"}
        )
        self._by_version = _Index((paper.version, paper) for paper in record.papers)

    @property
    def needs_version(self) -> bool:
        return not self.roster and len(self._papers) > 1

    def knows(self, typed: str) -> bool:
        return bool(self._by_id.find(typed) or self._by_login.find(typed))

    def student(self, typed: str, name: str) -> Student:
        """The roster's student with this id, email address or login. Without a roster, anyone."""
        if not typed:
            raise QbankError("the student's id is missing.")
        if not self.roster:
            return Student(typed, name)
        found = self._by_id.find(typed) or self._by_login.find(typed)
        students = [paper.student for paper in found if paper.student]
        if len(students) > 1:
            raise QbankError(f"'{typed[:40]}' could be student {students[0].id} or {students[1].id}. Type it in full.")
        if not students:
            shortened = re.fullmatch(r"\d[.,]\d+E\+\d+", typed, re.IGNORECASE)
            advice = "A spreadsheet has shortened the id: format the column as text." if shortened else "Check the id."
            raise QbankError(f"unknown student '{typed[:40]}', who is not on the exam's roster. {advice}")
        return students[0]

    def paper(self, student: Student, version: str) -> Paper:
        """The version that the row gives, or else the student's own."""
        if not version:
            if self.needs_version:
                raise QbankError("the version is missing. It is printed on the student's paper.")
            return self._by_id.find(student.id)[0] if self.roster else self._papers[0]
        bare = re.sub(r"^v(?:ersion)? ?", "", version, flags=re.IGNORECASE)
        found = self._by_version.find(version) or self._by_version.find(bare)
        if len(found) != 1:
            versions = "a student's id" if self.roster else f"from 1 to {len(self._papers)}"
            raise QbankError(f"unknown version '{version[:40]}'. In this exam a version is {versions}.")
        return found[0]
