"""What the tests of own questions share."""

import re

from support import ROOT, spec_with

from qbank.bank import load_bank
from qbank.exams.sheet import draw_question

SAMPLE = ROOT / "templates" / "init" / "questions.toml"


def code_in(page, language):
    """The code blocks of a page of the docs."""
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def saved(folder, text, name="questions.toml"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def own(folder, text):
    """The one question in a file with these keys."""
    (question,) = load_bank([saved(folder, f'[[question]]\nname = "q"\n{text}')]).select()
    return question


def parametrised(variables, *steps, keys="", mistakes=()):
    """The keys of a question with steps named s1, s2... and mistakes m1, m2... in the last of them."""
    tables = [f'[[question.step]]\nname = "s{n}"\nformula = "{step}"' for n, step in enumerate(steps, 1)]
    tables += [f'[[question.mistake]]\nname = "m{n}"\nformula = "{wrong}"' for n, wrong in enumerate(mistakes, 1)]
    text = "" if "text =" in keys else 'text = "Work it out."'
    return "\n".join([text, keys, f"variables = {{ {variables} }}", *tables]) + "\n"


def draws(family, count, **constraints):
    return [draw_question(family, spec_with(**constraints), set(), 1, index) for index in range(count)]
