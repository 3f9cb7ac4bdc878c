"""LaTeX maths as MathML."""

from functools import lru_cache

from math_core import LatexError, LatexToMathML

from qbank.errors import QbankError

_CONVERTER = LatexToMathML(fancy_error=False)


@lru_cache(maxsize=4096)
def mathml(tex: str) -> str:
    try:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=False)
    except LatexError as error:
        raise QbankError(f"the maths '{tex[:60]}' cannot be read: {error}") from None
