"""Turns the HTML, JATS and MathML in titles and abstracts into plain text."""

import re

from retrieval.readers.values import tidy

_LONGEST = 50_000
_HIDDEN = re.compile(r"<(script|style|mml:annotation)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->", re.I)
_TAG = re.compile(r"</?(?P<name>[a-z][\w:-]*)(?P<attributes>\s+[\w:-]+=[^<>]*)?\s?(?P<empty>/)?>", re.I)
_CLOSING = re.compile(r"</([\w:-]+)>")
_INLINE = re.compile(r"mml:.*|a|code|(?:jats:)?(?:i|b|u|em|strong|su[bp]|inf|scp?|span|italic|bold)", re.I)


def plain_text(text: str) -> str:
    # Twice, because publishers often escape their tags.
    return tidy(_untagged(tidy(_untagged(text[:_LONGEST]))))


def _untagged(text: str) -> str:
    """An HTML parser would swallow "a<b" and "<mask>", so a tag must close or have attributes to count as one."""
    closed = set(_CLOSING.findall(text))

    def replace(tag: re.Match[str]) -> str:
        if tag["name"] in closed or tag["attributes"] or tag["empty"]:
            return "" if _INLINE.fullmatch(tag["name"]) else " "
        return tag[0]

    return _TAG.sub(replace, _HIDDEN.sub("", text))
