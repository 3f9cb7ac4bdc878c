"""Text with maths, and blocks, as escaped HTML. The practice page, the report and the exports all use it."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from typing import Any

import msgspec
from markupsafe import Markup as Safe

from qbank.content.blocks import Block, Image
from qbank.content.figures import Figure
from qbank.content.language import local_text
from qbank.content.text import Run, Style, runs
from qbank.render.html.svg import svg
from qbank.render.mathml import breakable_mathml
from qbank.render.templates import Markup
from qbank.render.typography import typeset

# A browser would start a new line with the full stop after a formula.
_STOPPED = re.compile(r"<math>(?>(?:(?!</math>).)*)</math>[.,;:?)]+")
_TAGS = {Style.CODE: "code", Style.UNDERLINED: "u", Style.ITALIC: "em", Style.BOLD: "strong"}


def data_uri(image: Image) -> str:
    return f"data:image/{'jpeg' if image.format == 'jpg' else 'png'};base64,{b64encode(image.data).decode()}"


def script_data(data: object) -> Safe:
    """JSON for the inside of a script element. Only these two pairs of characters could end it, or hide its end."""
    return Safe(msgspec.json.encode(data).decode().replace("</", "<\\/").replace("<!", "\\u003c!"))


def delimited_tex(tex: str) -> str:
    """Maths for a site that runs MathJax."""
    return rf"\({escape(tex, quote=False)}\)"


def escaped_words(words: str) -> str:
    # MathJax would take a \( in plain words for the start of maths, unless an element parts the two characters.
    return escape(typeset(words)).replace("\\", "<span>\\</span>").replace("\n", "<br>")


class Html:
    """A way of writing HTML. `maths`, `figure` and `words` return escaped HTML; `image` returns an address.

    The defaults need nothing outside the file. `own_styles` is for HTML that will have no style sheet of ours.
    """

    def __init__(
        self,
        maths: Callable[[str], str] = breakable_mathml,
        figure: Callable[[Figure], str] = svg,
        image: Callable[[Image], str] = data_uri,
        words: Callable[[str], str] = escaped_words,
        own_styles: bool = False,
    ) -> None:
        self._maths, self._words = maths, words
        self.text = lru_cache(maxsize=4096)(self._text)
        filters: dict[str, Callable[..., Any]] = {
            "text": self.text,
            "code": lambda lines: Safe(self._code(lines)),
            "maths": lambda tex: Safe(maths(tex)),
            "figure": lambda source: Safe(figure(source)),
            "address": image,
            "style": lambda rules: Safe(' style="{}"').format(rules) if own_styles else "",
        }
        self._markup = Markup("html", filters, autoescape=True)

    def _text(self, text: str) -> Safe:
        written = "".join(map(self._run, runs(local_text(text))))
        return Safe(_STOPPED.sub(r'<span class="unbroken">\g<0></span>', written))

    def _run(self, run: Run) -> str:
        if run.is_maths:
            return self._maths(run.text)
        html = self._code(run.text) if Style.CODE in run.style else self._words(run.text)
        for style, tag in _TAGS.items():
            html = f"<{tag}>{html}</{tag}>" if style in run.style else html
        return html

    def _code(self, code: str) -> str:
        """An apostrophe on its own is never curled."""
        return "".join(map(self._words, re.split("(')", code)))

    def blocks(self, blocks: Iterable[Block]) -> Safe:
        return Safe(self.render("blocks.html.j2", content=blocks).strip())

    def render(self, name: str, **context: Any) -> str:
        """A template in templates/html. It can use the filters above and import `blocks` from blocks.html.j2."""
        return self._markup.render(name, None, **context)
