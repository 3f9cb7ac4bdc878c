"""LaTeX maths as MathML."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from qbank.errors import QbankError

UNBROKEN = 22  # characters of a formula that fit on any phone's line

_CONVERTER = LatexToMathML(fancy_error=False)
_ELEMENT = re.compile(r"<(/?)(\w+)[^>]*?(/?)>([^<]*)")
_MATRIX = re.compile(r"<mrow><mo>\[</mo>(<mtable(?:(?!</?mtable).)*</mtable>)<mo>]</mo></mrow>")
_RELATIONS = set("=≈≤≥→←⇒") | {"&lt;", "&gt;"}


@lru_cache(maxsize=4096)
def mathml(tex: str) -> str:
    try:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=False)
    except LatexError as error:
        raise QbankError(f"the maths '{tex[:60]}' cannot be read: {error}") from None


def tree(tex: str) -> Element:
    return fromstring(mathml(tex).replace("&ApplyFunction;", ""))


@lru_cache(maxsize=4096)
def breakable_mathml(tex: str) -> str:
    """Browsers keep each <math> on one line, so a long formula is several, parted at its outermost signs.

    A matrix's brackets are left to blocks.css.
    """
    whole = _MATRIX.sub(r'<mrow class="matrix">\1</mrow>', mathml(tex))
    if len(tex) <= UNBROKEN:
        return whole
    body = whole.removeprefix("<math>").removesuffix("</math>")
    cuts, depth, length = [0], 0, 0
    for element in _ELEMENT.finditer(body):
        closing, name, empty, text = element.groups()
        if not depth and name == "mo" and length > UNBROKEN // 4:
            if text in _RELATIONS or (text in "+−" and element[0].startswith("<mo>")):
                cuts.append(element.start())
                length = 0
            elif text == ",":
                cuts.append(element.end() + len("</mo>"))
                length = 0
        depth += 0 if empty else -1 if closing else 1
        length += len(text)
    pieces = (f"<math>{body[start:end]}</math>" for start, end in zip(cuts, [*cuts[1:], None], strict=True))
    # A sign at the start of a piece would be spaced as a prefix.
    return re.sub("(?<=<wbr><math><mo)(?=>[+−])", ' form="infix"', "<wbr>".join(pieces))
