"""Kinds that come only when named, so that an exam file that asks for `gradient` gets a step of gradient descent."""

from qbank.families.training.gradient.one_step import OneStep
from qbank.questions.calculation import Calculation
from qbank.questions.family import PlanT
from qbank.questions.solved import ProblemT
from qbank.questions.spec import Spec


class Named(Calculation[PlanT, ProblemT]):
    def usual(self, spec: Spec) -> tuple[str, ...]:
        """None, except to practise a mistake that the usual kind cannot show."""
        own = {mistake.name for mistake in self.mistakes if mistake not in OneStep.mistakes}
        return self.variants if spec.shows in own else ()
