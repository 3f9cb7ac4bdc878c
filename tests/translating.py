"""Finding words that would stay in English: those that no catalogue lists, or that never pass through one."""

import ast
import re
import tomllib
from functools import cache
from gettext import NullTranslations

import jinja2
from support import ROOT

from qbank.families import family_names
from qbank.render.templates import BUILT_IN

# Each function that translates, or marks for translation, and which of its arguments.
KEYWORDS = {"_": [0], "N_": [0], "say": [0], "cue": [0], "step": [0], "ngettext": [0, 1], "Mistake": [1, 2]}
MATHS = re.compile(r"(?<!\\)\$(?:\\.|[^$\\])+\$")
SAME_IN_ANY_LANGUAGE = {"AND", "OR", "NAND", "NOR", "XOR", "XNOR", "NOT"}


def _texts(node):
    if isinstance(node, ast.IfExp):
        return _texts(node.body) | _texts(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) and isinstance(node.value, str) else set()


def _strings(data):
    if isinstance(data, dict | list):
        return {text for each in (data.values() if isinstance(data, dict) else data) for text in _strings(each)}
    return {data}


def _in_templates():
    jinja, found = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>"), set()
    for path in BUILT_IN.rglob("*.j2"):
        for call in jinja.parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if (name := getattr(call.node, "name", "")) in ("_", "ngettext"):
                found.update(call.args[at].value for at in KEYWORDS[name])
    return found


@cache
def messages():
    """All that the source and the templates mark, the families' names and the concept questions."""
    found = {name.replace("_", " ") for name in family_names()} | _in_templates()
    for path in (ROOT / "qbank").rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            found.update(*(_texts(call.args[at]) for at in KEYWORDS.get(name, ()) if at < len(call.args)))
    return found.union(*(_strings(tomllib.loads(path.read_text("utf-8"))) for path in (ROOT / "qbank").rglob("*.toml")))


class Blotted(NullTranslations):
    """A language in which every letter is ¤. `unlisted` gathers what was looked up but could be in no catalogue."""

    def __init__(self):
        super().__init__()
        self.unlisted = set()

    def gettext(self, message):
        if message not in messages():
            self.unlisted.add(message)
        pieces = re.split(f"({MATHS.pattern}|%\\(\\w+\\)s|%%|<[zayL](?:_\\w)?>|<alpha>)", message)
        return "".join(
            re.sub(r"(?<=\\text\{)[^{}]*", _blot, piece) if index % 2 else re.sub("[^\\W\\d]|[<|>]", "¤", piece)
            for index, piece in enumerate(pieces)
        )

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


def _blot(words):
    return re.sub(r"%\(\w+\)s|[A-Za-z]", lambda found: found[0] if found[0][0] == "%" else "¤", words[0])


def english_in(text, is_latex=False):
    """The words left in a text with maths, or in a formula."""
    formulas = [text] if is_latex else MATHS.findall(text)
    words = " ".join(["" if is_latex else MATHS.sub(" ", text), *re.findall(r"\\text\{([^{}]*)", " ".join(formulas))])
    return set(re.findall("[A-Za-z]{2,}", words)) - SAME_IN_ANY_LANGUAGE


LATEX = {"formulas", "lines", "symbol", "inputs", "weights", "bias", "z", "a", "nodes", "edges"}
NOT_READ = {"family", "source", "difficulty", "kind", "problem", "data", "fingerprint", "type", "name", "mistake"}
NOT_READ |= {"style", "fill", "align", "relation", "format", "answer", "values"}


def english_left(data, key=""):
    """Each text that still has English in it, from the JSON data of a question or of blocks."""
    if isinstance(data, dict):
        return [text for key, value in data.items() if key not in NOT_READ for text in english_left(value, key)]
    if isinstance(data, list | tuple):
        return [text for each in data for text in english_left(each, key)]
    return [data] if isinstance(data, str) and english_in(data, key in LATEX) else []
