"""Recognises the small print around a paper: dates, licences, addresses and how to cite it."""

import re

from retrieval.readers.pdf.headings import is_prose

_OWN_CITATION = re.compile(
    r"(?:please |to |how to )?cite (?:this|as)|citation:|ACM Reference format|\w+Rxiv preprint doi", re.I
)
_NOTICE = re.compile(
    r"\W*(?:(?:manuscript )?(?:received|accepted|revised|published|available)(?: online)?:? (?:\d|\w+\.? \d)|"
    r"doi\b|digital object identifier|https?://(?:dx\.)?doi|copyright:? (?-i:[^a-z])|(?:author )?for correspondence|"
    r"(?:to whom )?correspondence(?:$|:| to| may| and requests)|corresponding author|(?:academic|reviewing) editor|"
    r"(?:published|accepted|under review) as an? \w+ paper|"
    r"edited by|e-?mail(?: address(?:es)?)?:|downloaded from|收稿日期)|.{0,40}[©ª] ?(?:\d{4}|the )|©",
    re.I,
)
_LICENCE = re.compile(
    r"(?:open access\W+)?this (?:open.access )?(?:article|work) is (?:distributed|licensed) under|"
    r"this is an open.access article|permission to make digital|publisher['’]s note|©|.*\bAll rights reserved",
    re.I,
)
_INSTITUTION = re.compile(r"Univ|Institut|Department|School of|Laborator|Hospital|\S@\S|大学|学院")
_ADDRESS = re.compile(r"\S*(?:https?:|www\.|@|10\.\d{4,9}/)\S*|\{[^{}]*\}")
_LONGEST = 900


def is_own_citation(text: str) -> bool:
    return _OWN_CITATION.match(text) is not None


def is_notice(text: str) -> bool:
    """Whether text on a first page is the publisher's. On a later page it might be the authors'."""
    return is_licence(text) or (len(text) < _LONGEST and bool(_NOTICE.match(text) or is_own_citation(text)))


def is_licence(text: str) -> bool:
    return len(text) < _LONGEST and _LICENCE.match(text) is not None


def is_affiliation(text: str) -> bool:
    return len(text) < 2 * _LONGEST and _INSTITUTION.search(text) is not None and not has_running_words(text)


def has_running_words(text: str) -> bool:
    """Whether the text is prose once its web and mail addresses are set aside."""
    return is_prose(_ADDRESS.sub("", text), words=5)
