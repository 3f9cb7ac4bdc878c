"""Exports: 300 neuron questions with diagrams to Moodle XML, and a whole exam to each platform."""

from pathlib import Path

from timing import Case

from qbank.families import FORWARD_PASS

NEURONS = 'seed = 1\n[[section]]\nfamily = "neuron"\nanswer = "{answer}"\n'
EXAM = "seed = 1\n" + "".join(
    f'[[section]]\nfamily = "{family}"\n' + 'answer = "number"\n' * (family != "concept") for family in FORWARD_PASS
)


def cases(work: Path) -> list[Case]:
    files = {answer: NEURONS.format(answer=answer) for answer in ("choice", "number")} | {"exam": EXAM}
    for name, text in files.items():
        (work / f"export-{name}.toml").write_text(text, encoding="utf-8")

    def case(name: str, platform: str, file: str, versions: int, target: float | None = None) -> Case:
        output = f"export-{file}-{versions}.{'xml' if platform == 'moodle' else 'zip'}"
        arguments = ["export", platform, f"export-{file}.toml", "--versions", str(versions), "-o", output]
        return Case(f"export {platform}: {name}", arguments, target)

    return [
        case("300 neuron choice questions", "moodle", "choice", 300, target=2),
        case("300 neuron number questions", "moodle", "number", 300, target=2),
        case("300 neuron choice questions", "canvas", "choice", 300),
        *(
            case(f"{len(FORWARD_PASS)} questions, {versions} versions", platform, "exam", versions)
            for platform in ("moodle", "canvas")
            for versions in (30, 300)
        ),
    ]
