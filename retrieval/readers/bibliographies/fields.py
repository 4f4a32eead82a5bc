"""The named values of one entry, in formats where a name may repeat or have synonyms."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Self


class Fields:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._values: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in pairs:
            self._values[name].append(value.strip())

    @classmethod
    def from_tagged_lines(cls, text: str, tag: re.Pattern[str]) -> Self:
        """A value runs from one match of `tag`, whose only group is the name, to the next."""
        _, *parts = tag.split(text)
        return cls(zip(map(str.upper, parts[::2]), parts[1::2], strict=True))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self._values.get(name, ()) if value]

    def best(self, *names: str) -> list[str]:
        """The values of the first of these names that has any."""
        return next(filter(None, map(self.all, names)), [])

    def first(self, *names: str) -> str:
        return next(iter(self.best(*names)), "")
