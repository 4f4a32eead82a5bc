"""Joins lines into running text, telling the hyphens of the author from those of the typesetter."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_LETTER = r"[^\W\d_⁰¹²³⁴-⁹]"
_COMPOUND = re.compile(rf"{_LETTER}+(?:-{_LETTER}+)*")
_BROKEN = re.compile(rf"(?<!{_LETTER}){_LETTER}++-\n{_LETTER}*")
_LAST_WORD = re.compile(rf"(?<!{_LETTER}){_LETTER}+(?=-$)")
_FIRST_WORD = re.compile(rf"{_LETTER}+")
_OPEN_ADDRESS = re.compile(r"(?:https?:|www\.|\b10\.\d{4,9}/|doi\.org)\S*(?<=[/._:=-])$|\b10\.\d{4,9}/$")
_CHINESE = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff5e]"
_SPACE_IN_CHINESE = re.compile(f"(?<={_CHINESE}) (?={_CHINESE})")

# For words that the document uses only once.
_ENGLISH_COMPOUND = re.compile(
    r"(?:all|cross|fine|coarse|half|high|long|low|self|short|well|one|two|three|four|five)-\w{5,}"
    r"|(?:one|two|three|four|five)-(?:way|step|year|day)"
    r"|\w{3,}-(?:associated|based|dependent|derived|driven|free|induced|level|mediated|related|scale|specific|term)"
    r"|\w{4,}ly-\w{4,}(?:ed|ing)"
)
_PREFIXES = frozenset({"back", "counter", "inter", "more", "over", "there", "under", "where", "with"})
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
        if head in _PREFIXES:
            return False
        are_words = all(len(part) >= 4 and part in self._words for part in (head, tail))
        return are_words or _ENGLISH_COMPOUND.fullmatch(f"{head}-{tail}") is not None
