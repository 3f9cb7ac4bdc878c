"""`qbank sheet`."""

from typing import Any

import click

from qbank.cli import options


@click.command("sheet")
@click.argument("families", nargs=-1, metavar="[FAMILY]...")
@options.count
@options.answer
@click.option("--options", type=int, metavar="N", help="Options in a choice question.  [default: 4]")
@options.constraints
@options.seed
@click.option("--title", help="The heading of each document.")
@options.paper
@options.folder
@options.printing
@options.force
def command(families: tuple[str, ...], **chosen: Any) -> None:
    """Make a practice sheet, with a key and worked solutions.

    With no FAMILY it has ten questions on the forward pass, from easy to hard. `qbank list` names the families.
    """
    from qbank.api.sheet import sheet
    from qbank.content.text import counted

    build = sheet(*families, **options.given(chosen))
    click.echo(f"{counted(len(build.record.papers[0].questions), 'question')}, seed {build.record.seed}")
    for path in build.files:
        click.echo(f"  {path}")
