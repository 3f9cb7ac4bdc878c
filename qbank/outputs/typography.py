"""What every typeset format does to plain words."""

import re

_APOSTROPHE = re.compile(r"(?<=[a-z])'(?=[st]\b)|(?<=[a-z]s)'(?= )")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def without_controls(words: str) -> str:
    return _CONTROLS.sub(" ", words)


def typeset(words: str) -> str:
    """Curl the apostrophe of `neuron's`, but leave a name such as O'Neill as it was typed."""
    return _APOSTROPHE.sub("’", without_controls(words))
