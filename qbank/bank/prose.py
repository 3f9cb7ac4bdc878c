"""An instructor's text with maths, checked and made into blocks."""

from qbank.content.blocks import Block, Paragraph


def checked_text(text: str) -> str:
    return " ".join(text.split())


def checked_blocks(text: str) -> tuple[Block, ...]:
    return tuple(Paragraph(checked_text(each)) for each in text.split("\n\n") if each.strip())
