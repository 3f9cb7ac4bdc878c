"""What a family has whose problem is a network."""

from typing import Any

from msgspec.structs import replace
from numpy.random import Generator

from qbank.maths.notation import Conventions
from qbank.maths.work import Values
from qbank.networks import settings as shared
from qbank.networks.activations import activation_named
from qbank.networks.levels import LEVELS
from qbank.questions.calculation import Calculation
from qbank.questions.family import PlanT, Unsuited, pick
from qbank.questions.network import Problem
from qbank.questions.question import DIFFICULTIES, Question
from qbank.questions.settings import Setting
from qbank.questions.spec import Spec


class NetworkCalculation(Calculation[PlanT, Problem]):
    problem_type = Problem
    constants = ("alpha", "at_zero", "lr", "target")

    def output_activations(self, spec: Spec) -> tuple[str, ...]:
        """The user's, or the level's."""
        softmax = () if spec.level == "easy" else ("softmax",)
        return shared.ACTIVATION(spec) or (*LEVELS[spec.level].activations, *softmax)

    def output_activation(self, spec: Spec, rng: Generator, softmax: bool) -> str:
        names = [name for name in self.output_activations(spec) if softmax or name != "softmax"]
        if not names:
            raise Unsuited("softmax needs a layer of two or more neurons. Use another activation, or the layer family.")
        return pick(names, rng)

    def activations(self, spec: Spec) -> tuple[str, ...]:
        """All that any layer could have."""
        hidden = shared.HIDDEN_ACTIVATION(spec) if shared.HIDDEN_ACTIVATION in self.settings else ()
        return (*self.output_activations(spec), *hidden)

    def settings_for(self, spec: Spec) -> tuple[Setting[Any], ...]:
        """The leaky slope applies only if some layer could be a leaky ReLU."""
        levels = (spec.difficulty,) if spec.difficulty else DIFFICULTIES
        leaky = any("leaky_relu" in self.activations(replace(spec, difficulty=level)) for level in levels)
        return tuple(setting for setting in self.settings if leaky or setting is not shared.ALPHA)

    def stored(self, problem: Problem) -> dict[str, Any]:
        return {"problem": problem}

    def under(self, conventions: Conventions, problem: Problem) -> Problem:
        """With the course's value at 0 for each step or sign that gives none of its own."""
        layers = list(problem.layers)
        for index, layer in enumerate(layers):
            if not conventions.at_zero and layer.at_zero is None and (f := activation_named(layer.activation)).discrete:
                layers[index] = replace(layer, at_zero=f.off)
        return replace(problem, layers=tuple(layers))

    def reported(self, problem: Problem, spec: Spec) -> Values:
        """A network's values are data, laid out as its file is whatever the course prints."""
        return self.results(problem, Spec(places=spec.places))

    def settings_like(self, question: Question) -> dict[str, Any]:
        *hidden, last = (layer.activation for layer in self.problem_of(question).layers)
        return {"activation": (last,), "hidden_activation": tuple(name for name in hidden if name != "softmax")}
