"""What the drill and the practice page both say."""

from qbank.content.language import N_, _
from qbank.questions.question import Difficulty

NOT_A_NUMBER = N_("'%(typed)s' is not a number. Write it like 2, -0.5 or 1/4.")
NO_TRY = N_("That did not count as a try.")
AGAIN = N_("Try once more.")
YOUR_TURN = N_("Your turn: %(step)s")
REVISITS = N_("This one tests an earlier slip: %(slip)s.")
STOPPED = N_("You have stopped making this slip: %(slip)s.")


def level_change(up: bool, level: Difficulty, topic: str) -> str:
    if level == "medium":
        return _(
            "Level up: %(topic)s questions are now medium."
            if up
            else "A step back: %(topic)s questions are now medium.",
            topic=topic,
        )
    if level == "hard":
        return _("Level up: %(topic)s questions are now hard.", topic=topic)
    return _("A step back: %(topic)s questions are now easy.", topic=topic)
