"""All that the practice page's scripts say. They fill in each `%(name)s`."""

from typing import Any

from qbank.content.language import _, language, ngettext
from qbank.marking import verdict
from qbank.practice import sentences
from qbank.practice.progress import GAPS
from qbank.questions.question import DIFFICULTIES, level_name


def page_words() -> dict[str, Any]:
    return {
        "semicolon": language().semicolon,
        "decimalSign": "," if language().decimal_comma else ".",
        "betweenEntries": "; " if language().decimal_comma else ", ",
        "question": _("Question %(number)s"),
        "revisits": _(sentences.REVISITS),
        "find": _("Find %(part)s"),
        "which": _("(%(number)s of %(total)s)"),
        "choose": _("Choose one"),
        "true": _("True"),
        "false": _("False"),
        "blank": _("blank"),
        "earns": _(sentences.EARNS),
        "inRow": _("%(name)s, row %(row)s, column %(column)s"),
        "inList": _("%(name)s, entry %(entry)s of %(entries)s"),
        "sign": _("Plus or minus: change the sign"),
        "chooseFirst": _("Choose one first."),
        "typeFirst": _("Type a number first."),
        "typeEach": _("Type a number in each box."),
        "notANumber": f"{_(sentences.NOT_A_NUMBER)} {_(sentences.NO_TRY)}",
        "unchanged": f"{_(sentences.UNCHANGED)} {_(sentences.NO_TRY)}",
        "right": _("Right:"),
        "wrong": _("Not quite:"),
        "again": _(sentences.AGAIN),
        "unknown": _(verdict.UNKNOWN),
        "near": _(verdict.NEAR),
        "orNear": _(verdict.OR_NEAR),
        "also": _(verdict.ALSO),
        "carried": _(sentences.CARRIED),
        "allWrong": _(sentences.ALL_WRONG),
        "someWrong": _(sentences.SOME_WRONG),
        "entryWrong": _(sentences.ENTRY_WRONG),
        "cellWrong": _(sentences.CELL_WRONG),
        "cell": _(sentences.CELL),
        "lastHint": _(sentences.LAST_HINT),
        "copied": _(sentences.COPIED),
        "yourTurn": _(sentences.YOUR_TURN),
        "levels": {level: level_name(level) for level in DIFFICULTIES},
        "up": {level: sentences.level_change(True, level, "%(topic)s") for level in DIFFICULTIES[1:]},
        "down": {level: sentences.level_change(False, level, "%(topic)s") for level in DIFFICULTIES[:-1]},
        "stopped": _(sentences.STOPPED),
        "standings": [_("Topic"), _("Level"), _("Solved")],
        "habits": [_("Slip"), _("Times"), _("Tests")],
        "solved": _("%(solved)s of %(answered)s"),
        "tally": _("%(solved)s of %(answered)s solved"),
        "cleared": _("Cleared"),
        "toGo": [ngettext("%(count)s to go", "%(count)s to go", count) for count in range(len(GAPS) + 1)],
        "nothing": _("Nothing answered yet."),
        "blocked": _("This browser is not letting the page store anything, so your progress lasts until you close it."),
        "kept": _("Your progress is kept in this browser only."),
        "forget": _(
            "Forget your levels and slips in these topics: %(topics)s? Any other practice page on this site that has "
            "one of them will lose it too. Other topics are kept."
        ),
    }
