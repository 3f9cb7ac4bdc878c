"""Joining the batches of a long booklet into one file."""

from contextlib import ExitStack
from pathlib import Path

from qbank.errors import QbankError

MOST_OPEN = 60  # files at once; macOS allows a process 256
_BEGIN, _END = b"\\begin{document}\n", b"\\end{document}"


def join_pdfs(parts: list[Path], whole: Path) -> None:
    """The parts are used up."""
    if len(parts) > MOST_OPEN:
        groups = [parts[start : start + MOST_OPEN] for start in range(0, len(parts), MOST_OPEN)]
        joined = [group[0].with_name(f"{group[0].name}+") for group in groups]
        for group, path in zip(groups, joined, strict=True):
            join_pdfs(group, path)
        return join_pdfs(joined, whole)
    if len(parts) == 1:
        parts[0].replace(whole)
        return None
    import pikepdf

    with ExitStack() as opened:
        first, *others = (opened.enter_context(pikepdf.open(part)) for part in parts)
        for other in others:
            first.pages.extend(other.pages)
        for key in ("/Metadata", "/PageLabels"):  # they describe the first part alone
            if key in first.Root:
                del first.Root[key]
        with whole.open("wb") as file:
            first.save(file, deterministic_id=True, fix_metadata_version=False)
    for part in parts:
        part.unlink()
    return None


def join_sources(parts: list[Path], whole: Path) -> None:
    """One preamble, then the body of each LaTeX source."""
    with whole.open("wb") as file:
        for part in parts:
            source = part.read_bytes()
            start = 0 if part == parts[0] else source.find(_BEGIN) + len(_BEGIN)
            end = len(source) if part == parts[-1] else source.rfind(_END)
            if len(parts) > 1 and not (_BEGIN in source and _END in source):
                raise QbankError(r"booklet.tex.j2 needs \begin{document} and \end{document}, each ending a line.")
            file.write(source[start:end])
            part.unlink()
