"""Other ways of writing maths, put into the LaTeX that `tex.py` reads. That still checks all that comes of this."""

import re

from qbank.bank.commands import DISPLAYS

_GROUP = r"\{((?>(?:[^{}]|\{[^{}]*\})*))\}"
_POSITION = r"\[[tbc]\]"  # against the line around it
_COLUMNS = rf"(?:{_POSITION})?" + r"\s*\{(?>(?:[^{}]|\{[^{}]*\})*)\}"
_COMMENT = re.compile(r"(?<![^\s}])(?<!\d )%.*\n")
_RESPELLINGS = {
    rf"(\\begin\{{(?:aligned|array)\}}){_POSITION}": r"\1",
    rf"\\boxed\s*\{{(?>(?:[\s~]|\\[ ,;:]|\\q?quad|\\(?:h?phantom|hspace)\s*{_GROUP})*)\}}": r"\\square ",  # to fill in
    rf"\\(?:label|[hv]?phantom|vspace|color|textcolor|cline)\s*{_GROUP}": " ",
    rf"\\hspace\*?\s*{_GROUP}": r"\\quad ",
    rf"\\tag\*?\s*{_GROUP}": r"\\qquad(\\text{\1})",
    rf"\\pmod\s*{_GROUP}": r"\\;(\\operatorname{mod} \1)",
    rf"\\xrightarrow\s*{_GROUP}": r"\\overset{\1}{\\to}",
    rf"\\xleftarrow\s*{_GROUP}": r"\\overset{\1}{\\leftarrow}",
    r"\\substack\s*\{([^{}]*?)\\\\([^{}]*)\}": r"\1, \2",
    r"\\operatorname\s*\*": r"\\operatorname",
    r"\\(argmax|argmin|sgn)(?![a-zA-Z])": r"\\operatorname{\1}",
    r"\\b?mod(?![a-zA-Z])": r"\\;\\operatorname{mod}\\;",
    r"\\not\s*=": r"\\ne ",
    r"\\not\s*\\in(?![a-zA-Z])": r"\\notin ",
    r"\\degree(?![a-zA-Z])": r"^\\circ ",
    r"\\coloneqq(?![a-zA-Z])": ":=",
    r"\\triangleq(?![a-zA-Z])": r"\\overset{\\Delta}{=}",
    r"\{([^{}]*)\\over(?![a-zA-Z])([^{}]*)\}": r"{\\frac{\1}{\2}}",
    r"\{([^{}]*)\\choose(?![a-zA-Z])([^{}]*)\}": r"{\\binom{\1}{\2}}",
    r"\\begin\{Vmatrix\}(.*?)\\end\{Vmatrix\}": r"\\left\\|\\begin{matrix}\1\\end{matrix}\\right\\|",
    r"\\begin\{Bmatrix\}(.*?)\\end\{Bmatrix\}": r"\\left\\{\\begin{matrix}\1\\end{matrix}\\right\\}",
    rf"\\left\s*\\\{{\s*\\begin\{{(?:array\}}{_COLUMNS}|aligned\}}|matrix\}})(.*?)\\end\{{\w+\}}\s*\\right\s*\.": (
        r"\\begin{cases}\1\\end{cases}"
    ),
    r"(\\end\{aligned\})\s*([.,])$": r"\2\1",
}
_ANY = re.compile("|".join(_RESPELLINGS))
_WHOLE = re.compile(r"\s*\\begin\{([a-z]+\*?)\}((?:(?!\\end\{\1\}).)*)\\end\{\1\}\s*", re.DOTALL)
_TOKEN = re.compile(r"\\\\(?:\[[-\d.]+[a-z]{2}\])?|\\(?:begin|end)(?![a-z])|\\?.", re.DOTALL)
_DEPTH = {"{": 1, r"\begin": 1, "}": -1, r"\end": -1}
_MULTICOLUMN = re.compile(rf"\s*\\multicolumn\s*\{{\s*(\d+)\s*\}}{_COLUMNS}\s*\{{(.*)\}}\s*", re.DOTALL)
_RULES = re.compile(r"\\(?:hline|toprule|midrule|bottomrule|cline\s*\{[-\d]+\})")


def respelt(tex: str) -> str:
    for typed, usual in _RESPELLINGS.items() if _ANY.search(tex) else ():
        tex = re.sub(typed, usual, tex)
    return tex


def without_comments(tex: str) -> str:
    return _COMMENT.sub("\n", tex)


def displayed_rows(tex: str) -> list[str]:
    """A formula for each line, unless the lines are aligned. Typst cannot align lines that hold cases."""
    tex = without_comments(tex)
    whole = _WHOLE.fullmatch(tex)
    if whole and whole[1] in DISPLAYS:
        return displayed_rows(whole[2])
    if (
        whole
        and whole[1].startswith(("align", "flalign", "split", "eqnarray"))
        and r"\begin{cases}" in respelt(whole[2])
    ):
        return [" ".join(row) for row in _cells(whole[2])]
    return ["&".join(row) for row in _cells(tex)] or [tex]


def ruled_array(tex: str) -> list[list[tuple[str, str]]]:
    r"""Each cell and its \multicolumn count, if the whole formula is an array with rules, as a truth table is."""
    whole = _WHOLE.fullmatch(without_comments(tex))
    if whole and whole[1] in DISPLAYS:
        return ruled_array(whole[2])
    if not whole or whole[1] != "array" or not (_RULES.search(whole[2]) or r"\multicolumn" in whole[2]):
        return []
    rows = _cells(_RULES.sub(" ", re.sub(f"^{_COLUMNS}", "", whole[2])))
    return [list(map(_with_span, row)) for row in rows]


def _with_span(cell: str) -> tuple[str, str]:
    return (wide[2].strip(), wide[1]) if (wide := _MULTICOLUMN.fullmatch(cell)) else (cell, "")


def _cells(tex: str) -> list[list[str]]:
    rows, depth = [[""]], 0
    for token in _TOKEN.findall(tex):
        depth += _DEPTH.get(token, 0)
        if not depth and token.startswith("\\\\"):
            rows.append([""])
        elif not depth and token == "&":
            rows[-1].append("")
        else:
            rows[-1][-1] += token
    return [cells for row in rows if any(cells := [cell if cell.strip() else "" for cell in row])]
