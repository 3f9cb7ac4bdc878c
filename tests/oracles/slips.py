"""Checking a question's wrong answers, its slips and its options, against the oracles."""

from mpmath import mpf

from oracles import truth


def wrong_answers(question):
    """The slips and the wrong options, each with its `mistake` and `values`."""
    return [each for each in question.get("slips", []) + question["options"] if each["mistake"]]


def check_wrong_answer(question, conventions, wrong):
    expected = truth(question, conventions, wrong["mistake"])
    # A slip may lie on a rounding tie, where an oracle's last digits fall to either side.
    half_a_unit = mpf(10) ** -question["places"] / 2 + mpf("1e-20")
    for name in question["answer"]:
        found, worked = (list(map(mpf, values[name])) for values in (wrong["values"], expected))
        agree = len(found) == len(worked) and all(abs(a - b) <= half_a_unit for a, b in zip(found, worked, strict=True))
        assert agree, (
            f"{wrong['mistake']} gives {name} = {wrong['values'][name]}, and the oracle {list(map(float, worked))}, "
            f"on {question.get('problem') or question['data']} under {conventions}"
        )


def slips_are_right(question, conventions):
    for wrong in wrong_answers(question):
        check_wrong_answer(question, conventions, wrong)
