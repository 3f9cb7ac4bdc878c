"""What the tests of exams share."""

import json

from support import run

NEURONS = 'family = "neuron"\ndifficulty = "easy"\nanswer = "number"'
# Its question has twelve sets of numbers, so a class runs into its own draws.
SMALL_BANK = """
[[question]]
name = "square"
text = "Find the square."
answer = "number"
variables = { x = { from = 11, to = 22, decimals = 0 } }
[[question.step]]
name = "y"
formula = "x * x"
"""


def exam_file(folder, *sections, top='title = "Quiz"\nseed = 7', name="exam.toml"):
    text = top + "".join(f"\n[[section]]\n{section}" for section in sections or [NEURONS])
    (folder / name).write_text(text + "\n", encoding="utf-8")
    return folder / name


def roster_file(folder, students):
    """`students` is ids, or a dict of ids and names."""
    names = students if isinstance(students, dict) else {id: f"Student {id}" for id in students}
    rows = [f'{id},"{name.replace(chr(34), chr(34) * 2)}"' for id, name in names.items()]
    (folder / "roster.csv").write_text("\n".join(["id,name", *rows]), encoding="utf-8")
    return folder / "roster.csv"


def record_in(folder):
    return json.loads((folder / "record.json").read_text("utf-8"))


def papers_of(file, folder, *arguments):
    """Each paper's questions, by version, from a build of the record alone."""
    run("exam", file, "-o", folder, "--format", "json", *arguments)
    return {paper["version"]: paper["questions"] for paper in record_in(folder)["papers"]}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
