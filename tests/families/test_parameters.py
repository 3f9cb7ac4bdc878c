import pytest
from given_problems import check_against_oracle, values_of, wrong_answers
from hypothesis import given
from hypothesis import strategies as st

from qbank.api.solve import solve
from qbank.core.errors import QbankError
from qbank.render.speech import description


def network(inputs, **rest):
    return {"family": "parameters", "inputs": inputs, **rest}


def totals(problem):
    return {name: values["total"][0] for name, values in wrong_answers(problem).items()}


def test_the_counts_in_the_cs231n_notes():
    """Stanford CS231n, Neural Networks Part 1, on sizing neural networks."""
    values = values_of(network(3, neurons=[4, 4, 1]))
    assert (values["weights"], values["biases"]) == ([32], [9])
    assert values_of(network(3, neurons=[4, 2]))["total"] == [26]


def test_each_counting_mistake_does_what_it_says():
    dense = totals(network(3, neurons=[4, 2]))
    assert dense["biases_left_out"] == 12 + 8
    assert dense["one_bias_per_layer"] == 20 + 2
    assert dense["input_biases"] == 26 + 3
    assert dense["last_layer_left_out"] == 12 + 4
    assert dense["bias_unit_connected"] == 4 * 5 + 5 * 2
    convolutional = totals(network([8, 8, 3], layers=[{"filters": 4, "kernel_size": 5}]))
    assert convolutional["channels_left_out"] == 25 * 4 + 4
    assert convolutional["bias_per_channel"] == 300 + 12
    assert convolutional["weights_not_shared"] == 300 * 16 + 4


@pytest.mark.parametrize(
    ("product", "W", "b", "z"),
    [("Wx", [4, 3], [4, 1], [4, 7]), ("WTx", [3, 4], [4, 1], [4, 7]), ("xW", [3, 4], [1, 4], [7, 4])],
)
def test_shapes_follow_the_course(product, W, b, z):
    values = values_of(network(3, neurons=[4, 2], find="shapes", layer=1, batch=7), product=product)
    assert values == {"W[1]": W, "b[1]": b, "z[1]": z}


sizes = st.integers(1, 9)
moves = {"kernel_size": st.integers(1, 3), "stride": st.integers(1, 2), "padding": st.integers(1, 2)}
layers = st.fixed_dictionaries({"filters": sizes, **moves}) | st.fixed_dictionaries({"pool": st.just("max"), **moves})


@given(
    image=st.tuples(sizes, sizes, sizes),
    layers=st.lists(layers, min_size=1, max_size=4),
    neurons=st.lists(sizes, min_size=1, max_size=3),
    product=st.sampled_from(["Wx", "WTx", "xW"]),
)
def test_given_problems_agree_with_the_oracle(image, layers, neurons, product):
    check_against_oracle(network(image, layers=layers, neurons=neurons))
    check_against_oracle(network(image, neurons=neurons))
    check_against_oracle(network(image, layers=layers, find="shapes"))
    check_against_oracle(network(image[0], neurons=neurons, find="shapes", batch=image[1]), product=product)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (network(3), "no parameters"),
        (network(3, neurons=[4], normalisation="batch"), "nothing is normalised"),
        (network(3, neurons=[4, 2], normalisation="batch", find="shapes"), "unknown key"),
        (network([4, 4, 1], layers=[{"filters": 2, "kernel_size": 3}], normalisation="layer"), "libraries differ"),
        ({"family": "parameters", "vocabulary": 0, "dimension": 4}, "vocabulary must be from 1"),
        ({"family": "parameters", "dimension": 4}, "vocabulary"),
        (network([3, 4], neurons=2), "Give the sizes of dense layers as neurons"),
        (network(3, neurons=[4, 0]), "neurons must be from 1"),
        (network(3, neurons=[4] * 9), "dense layers must be from 0 to 8"),
        (network(3, neurons=[4], find="shapes", layer=2), "layer must be from 1 to 1"),
        (network(3, neurons=[4], batch=2), 'find = "shapes"'),
        (network([4, 4, 1], layers=[{"filters": 2, "kernel_size": 3}] * 2), "layer 2: the window spans 3 cells"),
        (network([4, 4, 1], layers=[{"kernel_size": 3}]), "layer 1: give filters"),
        (network([4, 4, 1], layers=[{"filters": 2, "kernel_size": 3, "stride": 0}]), "stride must be from 1"),
    ],
)
def test_a_bad_problem_is_refused(problem, message):
    with pytest.raises(QbankError, match=message):
        solve(problem)


def test_a_normalised_network_worked_by_hand():
    values = values_of(network(784, neurons=[300, 100, 10], normalisation="batch"))
    assert values == {"layers": [235_500 + 30_100 + 1_010], "trainable": [266_610 + 800], "running": [800]}
    values = values_of(network(784, neurons=[300, 100, 10], normalisation="layer", bias=False))
    assert values == {"layers": [266_210], "trainable": [267_010], "running": [0]}
    stem = network([224, 224, 3], layers=[{"filters": 64, "kernel_size": 7}], normalisation="batch", bias=False)
    assert values_of(stem) == {"layers": [9408], "trainable": [9408 + 128], "running": [128]}


def test_the_embeddings_of_gpt_2():
    problem = {"family": "parameters", "vocabulary": 50257, "dimension": 768, "length": 1024, "positions": True}
    assert values_of(problem)["total"] == [38_597_376 + 786_432]


@given(
    image=st.tuples(sizes, sizes, sizes),
    layers=st.lists(layers, max_size=3),
    neurons=st.lists(sizes, min_size=2, max_size=3),
    flag=st.booleans(),
    combine=st.sampled_from(["average", "concatenate"]),
)
def test_given_normalisation_and_embeddings_agree_with_the_oracle(image, layers, neurons, flag, combine):
    check_against_oracle(network(image, layers=layers, neurons=neurons, normalisation="batch", bias=flag))
    check_against_oracle(network(image[0], neurons=neurons, normalisation="layer", bias=flag, batch=image[1]))
    table = dict(zip(("vocabulary", "dimension", "length"), image, strict=True))
    check_against_oracle(
        {"family": "parameters", **table, "positions": flag, "combine": combine, "neurons": neurons[2:]}
    )


def test_layer_normalisation_after_pooling_is_not_called_batch_normalisation():
    problem = network([8, 8, 3], layers=[{"pool": "max", "kernel_size": 2}], neurons=[5, 2], normalisation="layer")
    text = solve(problem).question.stem[0].text
    assert "Layer normalisation" in text
    assert "filter" not in text


def test_the_shapes_of_convolutions_list_only_the_layers_that_the_key_has():
    problem = network([8, 8, 3], layers=[{"filters": 2, "kernel_size": 2}], find="shapes")
    assert solve(problem | {"neurons": [5, 2]}).question.stem == solve(problem).question.stem


@pytest.mark.parametrize(("bias", "count"), [(False, 12 + 8 + 2), (True, 12 + 4 + 8 + 2)])
def test_a_learnt_shift_cannot_be_taken_for_one_of_the_biases_to_count(bias, count):
    worked = solve(network(3, neurons=[4, 2], normalisation="batch", bias=bias))
    assert worked.values["layers"] == (count,)
    assert "the number of parameters outside the normalisation layers" in worked.question.stem[-1].text


def test_the_words_for_a_diagram_give_each_count_once_and_list_only_labelled_nodes():
    assert description(solve(network(9, neurons=[12, 1])).question.figure) == (
        "A fully connected network with 9 inputs. Layer 1 has 12 neurons. Layer 2 has 1 neuron. From the top: a sub 1."
    )
