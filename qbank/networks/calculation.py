"""What a family has whose problem is a network."""

from typing import Any

from qbank.maths.notation import Conventions
from qbank.maths.work import Values
from qbank.networks.given import under
from qbank.questions.calculation import Calculation
from qbank.questions.family import PlanT
from qbank.questions.network import Problem
from qbank.questions.question import Question
from qbank.questions.spec import Spec


class NetworkCalculation(Calculation[PlanT, Problem]):
    problem_type = Problem
    constants = ("alpha", "at_zero", "lr", "target")

    def stored(self, problem: Problem) -> dict[str, Any]:
        return {"problem": problem}

    def under(self, conventions: Conventions, problem: Problem) -> Problem:
        return under(conventions, problem)

    def reported(self, problem: Problem, spec: Spec) -> Values:
        """A network's values are data, laid out as its file is whatever the course prints."""
        return self.results(problem, Spec(places=spec.places))

    def settings_like(self, question: Question) -> dict[str, Any]:
        *hidden, last = (layer.activation for layer in self.problem_of(question).layers)
        return {"activation": (last,), "hidden_activation": tuple(name for name in hidden if name != "softmax")}
