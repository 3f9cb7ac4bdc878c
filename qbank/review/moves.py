"""Decisions that move pages between scripts. Scanning then fills the rows again, so undoing needs them as they were."""

from collections.abc import Mapping
from copy import copy

import msgspec
from msgspec import Struct

from qbank.marking.decisions import Decision, same_text
from qbank.scanning.store import STUDENT, RowHistory, Scan, Store
from qbank.scanning.table import Cells, ResponsesFile


class Side(Struct):
    """Some scans and scripts, by name. A row has its cells by heading, and is None if the table lacks it."""

    scans: dict[str, Scan]
    rows: dict[str, dict[str, str] | None]
    known: dict[str, RowHistory | None]


class Move(Struct):
    before: Side
    after: Side


def move_in(decision: Decision) -> Move | None:
    move: Move | None = msgspec.json.decode(decision.moved, type=Move | None)
    return move


def everything(store: Store, table: ResponsesFile) -> Side:
    """A copy that later changes leave alone."""
    return Side(
        {name: copy(scan) for name, scan in store.scans.items()},
        {name: dict(zip(table.header, cells, strict=True)) for name, cells in table.by_script().items()},
        {name: RowHistory(dict(row.written), set(row.settled), dict(row.doubted)) for name, row in store.rows.items()},
    )


def between(before: Side, after: Side) -> Move:
    """The scans that differ, and the scripts that they left or joined."""
    moved = [name for name, scan in after.scans.items() if scan != before.scans[name]]
    scripts = {side.scans[name].script for side in (before, after) for name in moved} - {""}

    def part(side: Side) -> Side:
        rows, known = {name: side.rows.get(name) for name in scripts}, {name: side.known.get(name) for name in scripts}
        return Side({name: side.scans[name] for name in moved}, rows, known)

    return Move(part(before), part(after))


def still_stands(side: Side, store: Store, table: ResponsesFile, rows: Mapping[str, Cells]) -> bool:
    """Whether nothing has changed these scans and their rows since."""
    if any(store.scans.get(name) != scan for name, scan in side.scans.items()):
        return False
    for name, row in side.rows.items():
        now = dict(zip(table.header, rows[name], strict=True)) if name in rows else None
        if (now is None) != (row is None):
            return False
        if now and row and not all(same_text(text, row.get(heading, "")) for heading, text in now.items()):
            return False
    return True


def put_back(side: Side, store: Store, table: ResponsesFile) -> None:
    store.scans |= side.scans
    rows = table.by_script()
    for name, row in side.rows.items():
        if row is not None:
            cells = rows.get(name) or table.new_row({STUDENT: ""})
            cells[:] = [row.get(heading, "") for heading in table.header]
        elif name in rows:
            table.remove(rows[name])
    for name, known in side.known.items():
        store.rows.pop(name, None)
        if known:
            store.rows[name] = known
