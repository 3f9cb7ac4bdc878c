from decimal import Decimal

import pytest
from support import drawn

import qbank
from qbank.core.errors import QbankError
from qbank.exams.settings import check_settings
from qbank.families import family_named
from qbank.questions.spec import Spec


def check(family, difficulty=None, **settings):
    check_settings([family_named(family)], Spec(difficulty=difficulty, settings={"alpha": "0.3", **settings}))


@pytest.mark.parametrize(
    ("family", "options"),
    [
        *((name, {"activation": "relu,tanh"}) for name in ("neuron", "layer", "network", "augmented", "activation")),
        ("neuron", {"difficulty": "easy"}),
        ("network", {"activation": "softmax", "hidden_activation": "tanh"}),
    ],
)
def test_alpha_is_refused_where_no_layer_can_be_leaky(family, options):
    with pytest.raises(QbankError, match=r"'alpha' applies to no question here\..*needs leaky_relu"):
        check(family, **options)


@pytest.mark.parametrize(
    ("family", "options"),
    [
        ("neuron", {}),
        ("activation", {"difficulty": "easy"}),
        ("network", {"activation": "sigmoid", "hidden_activation": "leaky"}),
        ("network", {"activation": "softmax", "difficulty": "hard"}),
    ],
)
def test_alpha_is_used_where_a_layer_can_be_leaky(family, options):
    check(family, **options)
    layers = [layer for each in drawn(family, 20, 1, alpha="0.3", **options) for layer in each.problem.layers]
    assert {layer.alpha for layer in layers if layer.activation == "leaky_relu"} == {Decimal("0.3")}


def test_a_softmax_is_left_unnormalised_in_every_layer():
    """The slip takes the second layer's z past the point at which the working would shift it."""
    layers = [{"W": [[1, 0], [0, 1]], "b": [0, 0], "activation": "softmax"}] * 2
    layers[1] = layers[1] | {"W": [[-1, 0], [-1, 0]]}
    slips = qbank.solve({"x": [1.5, 0], "layers": layers}).question.slips
    (slip,) = (each for each in slips if each.mistake == "not_normalised")
    assert slip.values["a[2]"] == (Decimal("0.011"),) * 2  # e to the power of -e^1.5


def test_no_option_is_nearer_saturation_than_a_key_can_be():
    believable = family_named("neuron").believable
    (question,) = drawn("neuron", 1, 1, activation="tanh")
    assert believable(question.problem, {"a[1]": (Decimal("0.964"),)})
    assert not believable(question.problem, {"a[1]": (Decimal("0.98"),)})
