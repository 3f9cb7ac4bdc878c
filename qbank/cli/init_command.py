"""`qbank init`."""

from pathlib import Path

import click


@click.command("init")
@click.argument("folder", type=click.Path(path_type=Path), default=".", metavar="[DIR]")
@click.option("--force", is_flag=True, help="Replace files of the same names.")
def command(folder: Path, force: bool) -> None:
    """Write an example exam file, question file and roster to edit."""
    from qbank.api.init import init

    exam, *others = init(folder, force=force)
    for path in (exam, *others):
        click.echo(f"  {path}")
    file = f'"{exam}"' if " " in str(exam) else exam
    click.echo(f"Build it with: qbank exam {file} --versions 3")
