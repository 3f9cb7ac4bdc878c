"""`qbank scan`."""

from pathlib import Path

import click

from qbank.cli import building

MOST_NAMED = 20  # students with no sheet; the desk has them all


@click.command("scan")
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.argument("files", nargs=-1, type=click.Path(path_type=Path), metavar="FILE...")
@building.workers
def command(folder: Path, files: tuple[Path, ...], workers: int | None) -> None:
    """Read scanned answer sheets into responses.csv.

    DIR is the folder of an exam built with --answer-sheets. Each FILE is a PDF, JPEG, PNG, TIFF or HEIC file, or a
    folder of them, in any order. A cell that needs your eye holds ?, and qbank review shows it. Scan more at any
    time: nothing that you typed is replaced.
    """
    from qbank.api.scan import scan
    from qbank.content.text import counted, first_few, listed

    with building.progress("pages") as progress:
        done = scan(folder, files, workers=workers, progress=progress)
    for fault in done.faults:
        click.echo(f"{fault.kind.capitalize()}: {fault.message}", err=True)
    if done.unseen:
        click.echo(f"Missing: no sheet has been found for {listed(first_few(done.unseen, MOST_NAMED))}.", err=True)
    if files:
        click.echo(f"{counted(done.sheets, 'answer sheet')} read" + f", {done.known} of them before" * bool(done.known))
    if passed := [counted(n, noun) for n, noun in ((done.blank, "blank page"), (done.other, "other page")) if n]:
        click.echo(f"Passed over: {listed(passed)}")
    click.echo(f"{counted(len(done.reviews), 'cell')} to review" if done.reviews else "Nothing to review")
    if done.reviews or any(fault.kind == "unreadable" for fault in done.faults):
        click.echo(f"Next: qbank review {folder}")
    for path in done.files:
        click.echo(f"  {path}")
    if files and not done.sheets:
        raise click.ClickException("no answer sheet of this exam was read.")
