"""Joining the batches of a long booklet into one file."""

from pathlib import Path

from qbank.core.errors import QbankError

_BEGIN, _END = b"\\begin{document}\n", b"\\end{document}"


def join_pdfs(parts: list[Path], whole: Path) -> None:
    """The parts are used up."""
    if len(parts) == 1:
        parts[0].replace(whole)
        return
    import pikepdf

    # macOS lets a process keep only 256 files open. The metadata would give the first part's number of pages.
    options = ["--deterministic-id", "--keep-files-open=n", "--remove-unreferenced-resources=no", "--remove-metadata"]
    first, *others, output = (str(path.absolute()) for path in (*parts, whole))
    try:
        pikepdf.Job(["qpdf", first, *options, "--pages", ".", *others, "--", output]).run()
    except OSError as error:  # qpdf gives its own routine as the file's name
        raise OSError(error.errno, error.strerror) from None
    for part in parts:
        part.unlink()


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
