"""Markdown from plain text in which only backquotes have a meaning."""

from __future__ import annotations

import re
import textwrap

WIDTH = 100


def escape(text: str) -> str:
    return re.sub(r"`[^`]*`|([<*\\])", lambda found: "\\" * bool(found[1]) + found[0], text)


def wrap(text: str, indent: str = "") -> str:
    """Fills lines, and starts none with a word that would open a list or a heading."""
    glued = re.sub(r" (?=([-+>#]|\d+[.)])( |$))", "\0", " ".join(text.split()))
    lines = textwrap.wrap(
        glued, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(lines).replace("\0", " ")


def paragraph(text: str) -> str:
    return wrap(escape(text))


def table(titles: list[str], rows: list[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return (
            "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"
        )

    return "\n".join([line(titles), "|---" * len(titles) + "|", *map(line, rows)])


def anchor(heading: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
