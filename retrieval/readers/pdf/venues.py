"""Recognises the ways in which journals and conferences print their name and year in a margin."""

import re

YEAR = r"(?<!\d)(?P<year>(?:19|20)\d\d)(?!\d)"

_WORD = r"(?:[A-Z][\w.’'-]*|[a-z]{1,3}[A-Z]\w*|npj)"
_LINK = r"(?:of|the|and|in|on|for|&)"
_JOURNAL = rf"(?:^|et al\. |\| )(?!{_LINK} )(?P<venue>{_WORD}(?: (?:{_LINK} ){{0,2}}{_WORD}){{0,9}})"
_MEETING = (
    r"(?:Proceedings|Findings) of |(?:\d{4} )?(?:\d+(?:st|nd|rd|th) |IEEE\S* )[\w ]*(?:Conference|Workshop|Symposium)"
)
_FORMS = [
    re.compile(form)
    for form in (
        # Proceedings of the Tenth Workshop on Tides, pages 1–9
        rf"^(?=(?:.*?{YEAR})?)(?P<venue>(?:{_MEETING}).*?)(?:,? (?:pages|pp\.) ?\d|, |\.?$)",
        rf"^(?:Published|Accepted) as an? \w+ paper at (?P<venue>.+ {YEAR})",
        rf"^(?=(?:.*?{YEAR})?)(?P<venue>\S{{4,40}}论文集)",
        # Tidal Research 2021, 8, 200; Tidal Research (2021) 8:200; Tidal Research 2021 Vol. 8
        rf"{_JOURNAL}[ ,|]+\(?{YEAR}(?:\) ?\d|[;.,] ?e?\d|,? Vol)",
        # Tidal Research 8 (2021) 200–209; Tidal Research 8, 200 (2021)
        rf"{_JOURNAL},? \d{{1,4}}(?:[,:] ?[\w–-]+)? \({YEAR}\)",
        # TIDAL RESEARCH, VOL. 8, NO. 2, MAY 2021; Tidal Research | Volume 8 | May 2021
        rf"{_JOURNAL}(?:,| \|)? (?i:vol(?:ume|\.)?) ?\d+\b.{{0,40}}?{YEAR}",
        # Tidal Research | www.example.org 1 May 2021 | Volume 8
        rf"{_JOURNAL} \| www\.\S+ (?:\d+ )?\w+ {YEAR} \|",
        # Tidal Research | https://doi.org/10.1000/182 May 4, 2021
        rf"{_JOURNAL} \| (?:https://doi|DOI:)\S+ \w+ \d\d?, {YEAR}",
    )
]
_NOT_A_VENUE = re.compile(
    r"\b(?:received|accepted|revised|published|copyright|downloaded|page|table|figure|january|february|march|april|"
    r"may|june|july|august|september|october|november|december)\b",
    re.I,
)


def find_venue(texts: list[str]) -> tuple[str | None, int | None]:
    """The venue in the first of these texts that names one, and the year printed with it."""
    for text in texts:
        for form in _FORMS:
            if (match := form.search(text)) and not _NOT_A_VENUE.search(venue := match["venue"]):
                # The last full stop belongs to the name only where that is abbreviated.
                return venue if ". " in venue else venue.rstrip("."), int(match["year"]) if match["year"] else None
    return None, None
