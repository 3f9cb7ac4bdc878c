"""One neuron is the smallest network. The other kinds have problems of their own."""

from oracles import backprop, output_gradient, softmax_gradient


def truth(question, conventions, mistake):
    if question.get("problem"):
        return backprop.truth(question, conventions, mistake)
    problem = question["data"]
    return (output_gradient if "of" in problem else softmax_gradient).gradients(problem, mistake)
