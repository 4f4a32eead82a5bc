"""Joins lines into running text, telling the hyphens of the author from those of the typesetter."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_COMPOUND = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"[^\W\d_]++-\n[^\W\d_]*")
_LAST_WORD = re.compile(r"(?<![^\W\d_])[^\W\d_]+(?=-$)")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/|doi\.org)\S*(?<=[/._:=-])$|\b10\.\d{4,9}/$")
_CHINESE = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff5e]"
_SPACE_IN_CHINESE = re.compile(f"(?<={_CHINESE}) (?={_CHINESE})")

_FIRST_PARTS = frozenset({"all", "cross", "half", "high", "ill", "long", "low", "non", "self", "short", "well"})
_LAST_PARTS = frozenset({"based", "dependent", "driven", "free", "induced", "level", "related", "specific", "term"})
_LINKS = frozenset({"and", "by", "of", "the", "to"})


class Joiner:
    """Decides each line-end hyphen by how the same document spells the word elsewhere."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        for text in texts:
            for compound in _COMPOUND.findall(_BROKEN.sub(" ", text).lower()):
                parts = compound.split("-")
                self._words.update(parts)
                if len(parts) > 1:
                    self._pairs.update(pairwise(parts))

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in lines:
            if words := line.split():
                if pieces:
                    pieces[-1] = self._lead_into(pieces[-1], words[0])
                pieces.append(" ".join(words))
        return _SPACE_IN_CHINESE.sub("", "".join(pieces))

    def _lead_into(self, line: str, following: str) -> str:
        """The line as it must end for the word `following` to be appended."""
        last = line.rpartition(" ")[2]
        if _OPEN_ADDRESS.search(last):
            return line + " " if last.endswith(".") and following.istitle() else line
        if len(last) < 2 or last[-1] not in "-–—/":
            return line + " "
        head, tail = _LAST_WORD.search(last), _FIRST_WORD.match(following)
        if head is None or tail is None:
            return line
        if following in ("and", "or") and not self._words[(head[0] + following).lower()]:
            return line + " "
        in_chain = "-" in last[:-1] or following[tail.end() :].startswith("-")
        return line if self._is_compound(head[0], tail[0], in_chain=in_chain) else line[:-1]

    def _is_compound(self, head: str, tail: str, *, in_chain: bool) -> bool:
        changes_case = head[-1].isupper() != tail[0].isupper()
        head, tail = head.lower(), tail.lower()
        solid, hyphenated = self._words[head + tail], self._pairs[head, tail]
        if solid or hyphenated:
            return hyphenated > solid
        if changes_case or len(head) == 1 or (in_chain and not _LINKS.isdisjoint({head, tail})):
            return True
        is_word = [len(part) >= 4 and part in self._words for part in (head, tail)]
        return all(is_word) or (head in _FIRST_PARTS and is_word[1]) or (tail in _LAST_PARTS and len(head) > 2)
