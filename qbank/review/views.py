"""What the browser shows, as HTML. A doubtful cell's view is given nothing that comes from the key."""

from base64 import b64encode
from collections import Counter
from functools import cache
from typing import Any

from qbank.content.language import Language, language
from qbank.content.text import counted
from qbank.core.numbers import plain
from qbank.documents.parts import illustrated_stem
from qbank.marking.cells import AWAITED, BLANK
from qbank.marking.decisions import Remark, in_force
from qbank.marking.scripts import shown_mark
from qbank.render.html.blocks import Html
from qbank.render.html.report import shown
from qbank.render.templates import Markup
from qbank.review import schemes
from qbank.review.desk import Desk
from qbank.review.evidence import evidence_of, picture_bytes
from qbank.review.grading import Grader, why_not_unasked
from qbank.review.pile import CELLS, OTHERS, Asked, CellTask, PageTask, Pile, Task
from qbank.scanning.scripts import faults_in, scripts_of

RECALLED = 30  # earlier comments that the arrow keys bring back


@cache
def _markup(spoken: Language) -> Markup:
    html = Html()
    filters = {"text": html.text, "blocks": html.blocks, "plain": plain, "mark": shown_mark}
    return Markup("review", dict[str, Any](filters), {"counted": counted, "shown": shown}, autoescape=True)


def rendered(name: str, **context: Any) -> str:
    return _markup(language()).render(f"{name}.html.j2", None, **context)


def bar(desk: Desk, tab: str, queue: str) -> str:
    pile = desk.pile
    left = {each: pile.left(each) for each in pile.queues}
    return rendered("bar", left=sum(left.values()), here=left.get(queue), undo=desk.to_undo(tab))


def task_view(desk: Desk, task: Task) -> str:
    pile = desk.pile
    listed, evidence = pile.listed(task.queue), evidence_of(pile, task)
    context = {
        "key": task.key,
        "queue": task.queue,
        "state": task.state,
        "seen": pile.seen(task),
        "title": pile.titles[task.queue],
        "place": f"{listed.index(task) + 1:,} of {len(listed):,}" if task.state != "idle" else "",
        "evidence": evidence,
        "named": pile.papers.named,
    }
    if isinstance(task, PageTask):
        return rendered("page", **context, **_page(pile, task))
    text, decided = pile.text_of(task), task.script.decided.get(task.column)
    # These come within the view, since asking for them afterwards would take another frame.
    pieces = [(each, picture_bytes(desk.files.folder, each)) for each in evidence.pieces]
    context["pieces"] = [(each, data and f"data:image/jpeg;base64,{b64encode(data).decode()}") for each, data in pieces]
    context |= {"column": task.column, "holds": "" if text == AWAITED else text, "decided": decided}
    if task.queue == CELLS or not task.asked:
        return rendered("cell", **context, version=task.script.paper.version, **_cell(task.asked))
    return rendered("written", **context, **_written(desk, task, task.asked, in_hand=not evidence.pieces))


def _page(pile: Pile, task: PageTask) -> dict[str, Any]:
    layout = pile.layout
    page = layout and layout.page_of(task.scan)
    lacking = []
    for script in pile.scripts.values():
        if layout and (student := script.paper.student) and task.queue != OTHERS:
            read = {scan.code.page for scan in script.sheets if scan.code}
            if gaps := [each.page for each in layout.by_version[student.id] if each.page not in read]:
                lacking.append((student, gaps))
    return {
        "scan": task.scan,
        "page": page,
        "sheets": max(map(len, layout.by_version.values())) if layout else 0,
        "lacking": lacking,
    }


def _cell(asked: Asked | None) -> dict[str, Any]:
    """What the sheet itself shows of the answer's form."""
    if not asked:
        return {"wanted": "The student's id"}
    field = asked.field
    options = ", ".join(field.options)
    wanted = {
        "select": f"Any of {options}",
        "truth": f"T or F for each of {counted(field.rows, 'statement')}, with - for none",
        "numbers": f"{field.size} numbers{', row by row' * (field.rows > 1)}" if field.size > 1 else "A number",
    }.get(field.kind, f"One of {options}")
    return {"wanted": f"{wanted}; {BLANK[-1]}, or wrong if it cannot be typed"}


def _written(desk: Desk, task: CellTask, asked: Asked, in_hand: bool) -> dict[str, Any]:
    question, script = asked.question, task.script
    decided = script.decided.get(task.column)
    if task.state == "found" or (decided and decided.is_overtaken_by(desk.pile.text_of(task))):
        decided = None  # its comment spoke of an answer that had not been found
    keys = _slip_keys(desk.pile, task.queue)
    return {
        "field": asked.field,
        "optional": asked.number in desk.pile.papers.optional,
        "wording": [*illustrated_stem(question), *asked.field.text],
        "awards": schemes.awards(asked),
        "slips": sorted(
            ((keys.get(each.mistake.name, ""), each) for each in schemes.likely_slips(asked)),
            key=lambda each: (not each[0], schemes.SLIP_KEYS.find(each[0])),
        ),
        "remark": decided.remark.on(question) if decided and decided.remark else Remark(""),
        # With a roster the version is the student's id, so it is sent only when the script must be found by it.
        "version": script.paper.version if in_hand else "",
        "student": desk.pile.id_of(script) if in_hand and not desk.pile.papers.named else "",
        "may_be_absent": in_hand and not desk.pile.said(script) - {AWAITED},
        "comments": _comments(desk, task),
    }


def _slip_keys(pile: Pile, queue: str) -> dict[str, str]:
    """A slip has one key through the whole class."""
    if queue not in pile.papers.slip_keys:
        every = (each for paper in pile.papers.asked.values() for each in paper.values() if each.queue == queue)
        counts = Counter(slip.mistake for each in every for slip in each.question.slips)
        names = (name for name, _ in counts.most_common())
        pile.papers.slip_keys[queue] = dict(zip(names, schemes.SLIP_KEYS, strict=False))
    return pile.papers.slip_keys[queue]


def _comments(desk: Desk, task: CellTask) -> list[str]:
    """Those given on this question, the latest first."""
    asked, found = desk.pile.papers.asked, dict[str, None]()
    for _, decision in reversed(list(in_force(desk.files.decisions))):
        for change in decision.changes:
            if change.remark and change.remark.comment:
                where = asked.get(change.version, {}).get(change.column)
                if where and where.queue == task.queue:
                    found[change.remark.comment] = None
        if len(found) >= RECALLED:
            break
    return list(found)


def find_view(pile: Pile, queue: str) -> str:
    return rendered("find", queue=queue, title=pile.titles[queue], named=pile.papers.named)


def overview(desk: Desk, grader: Grader | None) -> str:
    pile = desk.pile
    queues = [
        (queue, title, len(pile.listed(queue)), pile.left(queue), len(desk.unanswered(queue)))
        for queue, title in pile.titles.items()
        if queue != OTHERS and (pile.queues[queue] or queue in pile.papers.written)
    ]
    unseen = [name for name, script in pile.scripts.items() if not script.sheets and not pile.said(script)]
    return rendered(
        "overview",
        queues=queues,
        scanned=pile.scanned,
        left=sum(each[3] for each in queues),
        answered=pile.is_answered,
        lost=len(desk.lost()),
        clashes=sum(task.state == "clash" for task in pile.tasks.values()),
        faults=_faults(pile),
        unseen=unseen if pile.scanned and pile.papers.named else [],
        others=len(pile.queues[OTHERS]),
        grader=grader,
        running=bool(grader and grader.is_alive()),
        outdated=bool(grader and grader.is_outdated),
        held=why_not_unasked(desk.files, grader) if pile.is_done else "",
    )


def _faults(pile: Pile) -> list[str]:
    """With pages that the desk can do nothing for."""
    if not (layout := pile.layout):
        return []
    faults = [fault for scan in pile.store.scans.values() if (fault := layout.trouble_with(scan))]
    placed = (scan for scan in pile.store.scans.values() if scan.script)
    blank = []
    for name, script in scripts_of(placed, layout, pile.papers.named, {}).items():
        if row := pile.scripts.get(name):
            faults += faults_in(script, layout, f"student {pile.id_of(row)}", ())
            if script.read and not pile.said(row):
                blank.append(f"Nothing is written on the sheets of student {pile.id_of(row)}, who counts as absent.")
    return [*(fault.message for fault in faults if fault.kind != "unreadable"), *blank]
