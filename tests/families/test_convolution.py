import pytest
from given_problems import check_against_oracle, numbers, values_of, wrong_answers
from hypothesis import given
from hypothesis import strategies as st

from qbank.api.solve import solve
from qbank.core.errors import QbankError

X, K = [[0, 1, 2], [3, 4, 5], [6, 7, 8]], [[0, 1], [2, 3]]


def layer(**problem):
    return {"family": "convolution", **problem}


def test_the_example_in_dive_into_deep_learning():
    """Zhang, Lipton, Li and Smola, Dive into Deep Learning, on the cross-correlation operation."""
    assert values_of(layer(x=X, kernel=K))["y"] == [19, 25, 37, 43]


def test_each_mistake_does_what_it_says():
    problem = layer(size=32, kernel_size=5, stride=2, padding=2)
    assert values_of(problem)["size"] == [16]
    sizes = {name: values["size"] for name, values in wrong_answers(problem).items()}
    assert sizes["not_floored"] == [16.5]
    assert sizes["stride_ignored"] == [32]
    assert sizes["one_side_padded"] == [15]
    assert sizes["padding_ignored"] == [14]
    assert sizes["padding_after_stride"] == [18]
    values = wrong_answers(layer(x=X, kernel=K))
    assert values["kernel_flipped"]["y"] == [5, 11, 23, 29]
    assert values["output_transposed"]["y"] == [19, 37, 25, 43]
    pooled = wrong_answers(layer(x=X, pool="max", kernel_size=2, stride=1))
    assert pooled["other_pooling"]["y"] == [2, 3, 5, 6]
    assert pooled["window_summed"]["y"] == [8, 12, 20, 24]


def matrices(least, most):
    sides = st.integers(least, most)
    return sides.flatmap(lambda width: st.lists(st.tuples(*[numbers] * width), min_size=least, max_size=most))


@given(
    x=matrices(3, 4),
    kernel=matrices(1, 2),
    stride=st.integers(1, 3),
    padding=st.integers(0, 1),
    dilation=st.integers(1, 2),
    b=st.none() | numbers,
    pool=st.sampled_from(["max", "average"]),
)
def test_given_problems_agree_with_the_oracle(x, kernel, stride, padding, dilation, b, pool):
    moves, sides = {"stride": stride, "dilation": dilation}, [len(kernel), len(kernel[0])]
    check_against_oracle(layer(x=x, kernel=kernel, padding=padding, b=b, **moves), bias="threshold")
    check_against_oracle(layer(x=x, pool=pool, kernel_size=sides, **moves))
    check_against_oracle(layer(size=[len(x), 5], kernel_size=sides, padding=padding, **moves))


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (layer(), "give x"),
        (layer(layers=[]), "layers must be from 1"),
        (layer(layers=[{"kernel_size": 3, "stride": 0}]), "layer 1: stride must be from 1"),
        (layer(layers=[{"kernel_size": 3, "stride": 99}] * 4), "product of the strides"),
        (layer(x=X), "give the kernel's values"),
        (layer(size=8, kernel=3), "give kernel_size"),
        (layer(size=[8, 8, 3], kernel_size=3), "Leave out the channels"),
        (layer(size=4, kernel_size=3, dilation=2), "spans 5 cells"),
        (layer(size=8, kernel_size=3, stride=0), "stride must be from 1"),
        (layer(size=8, kernel_size=3, padding=-1), "padding must be from 0"),
        (layer(x=[[1, 2], [3]], kernel=1), "differ in length"),
        (layer(x=[[1] * 11] * 11, kernel=K), "from 1 to 10"),
        (layer(x=X, kernel=K, padding=9999), "padding must be from 0 to 4"),
        (layer(x=X, pool="max", kernel_size=2, padding=1), "Write the padding into x"),
    ],
)
def test_a_bad_problem_is_refused(problem, message):
    with pytest.raises(QbankError, match=message):
        solve(problem)


def test_the_receptive_fields_of_vgg_16():
    """Araujo, Norris and Sim, Computing Receptive Fields of Convolutional Neural Networks, give 212."""
    convolution, pooling = {"kernel_size": 3, "padding": 1}, {"kernel_size": 2, "pool": "max"}
    values = values_of(layer(layers=[each for depth in (2, 2, 3, 3, 3) for each in [convolution] * depth + [pooling]]))
    assert (values["field[2]"], values["field[18]"]) == ([5], [212])


@given(
    st.lists(
        st.fixed_dictionaries(
            {"kernel_size": st.integers(1, 5)},
            optional={
                "stride": st.integers(1, 3),
                "padding": st.integers(0, 3),
                "dilation": st.integers(1, 3),
                "pool": st.just("average"),
            },
        ),
        min_size=1,
        max_size=4,
    )
)
def test_given_receptive_fields_agree_with_the_oracle(layers):
    check_against_oracle(layer(layers=layers))
