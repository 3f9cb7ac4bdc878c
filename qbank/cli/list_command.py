"""`qbank list`."""

import json

import click


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
def command(as_json: bool) -> None:
    """List the families, activations and mistakes."""
    from qbank.api.catalogue import catalogue

    found = catalogue()
    if as_json:
        click.echo(json.dumps(found, indent=1, ensure_ascii=False))
        return
    mistakes = {
        mistake["name"]: mistake["label"]
        for family in found["families"]
        for mistake in family["mistakes"]
        if family["name"] != "concept"
    }
    page = click.HelpFormatter(max_width=100)
    with page.section("Families"):
        page.write_dl([(family["name"], family["summary"]) for family in found["families"]])
    with page.section("Activations"):
        page.write_dl([(each["name"], f"also {', '.join(each['aliases'])}") for each in found["activations"]])
    with page.section("Mistakes"):
        page.write_dl(list(mistakes.items()))
    click.echo(page.getvalue(), nl=False)
