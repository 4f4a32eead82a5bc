"""Writes a list of titles in each format, every entry with the same author, year, DOI, abstract and keywords."""

import json

DOI = "10.5555/Tide.1"
ABSTRACT = "The café floods twice a day."


def bibtex(titles):
    return "".join(
        f"@article{{key,\n title = {{{title}}},\n author = {{Müller, Jörg}},\n year = 2021,\n journal = {{Sea}},\n"
        f" doi = {{{DOI}}},\n keywords = {{moon, sea}},\n abstract = {{{ABSTRACT}}}\n}}\n"
        for title in titles
    )


def ris(titles):
    return "".join(
        f"TY  - JOUR\nTI  - {title}\nAU  - Müller, Jörg\nPY  - 2021/05//\nT2  - Sea\nDO  - {DOI}\n"
        f"KW  - moon\nsea\nAB  - {ABSTRACT}\nER  - \n"
        for title in titles
    )


def nbib(titles):
    return "".join(
        f"PMID- 7\nOWN - NLM\nTI  - {title}\nFAU - Müller, Jörg\nAU  - Müller J\nDP  - 2021 May\nJT  - Sea\n"
        f"AID - S01 [pii]\nAID - {DOI} [doi]\nOT  - moon\nMH  - *sea\nAB  - {ABSTRACT}\nSO  - Sea.\n\n"
        for title in titles
    )


def csl_json(titles):
    shared = {
        "author": [{"family": "Müller", "given": "Jörg"}],
        "issued": {"date-parts": [[2021, 5]]},
        "container-title": "Sea",
        "DOI": DOI,
        "keyword": "moon, sea",
        "abstract": ABSTRACT,
    }
    return json.dumps([{"title": title} | shared for title in titles], ensure_ascii=False, indent=1)


def endnote_xml(titles):
    records = "".join(
        f"<record><titles><title><style>{title}</style></title><secondary-title>Sea</secondary-title></titles>"
        "<contributors><authors><author>Müller, Jörg</author></authors></contributors>"
        f"<dates><year>2021</year></dates><electronic-resource-num>{DOI}</electronic-resource-num>"
        f"<keywords><keyword>moon</keyword><keyword>sea</keyword></keywords><abstract>{ABSTRACT}</abstract></record>\n"
        for title in titles
    )
    return f'<?xml version="1.0"?>\n<xml><records>{records}</records></xml>'


def table(titles):
    rows = (f'{title},"Müller, Jörg",2021,Sea,{DOI},moon; sea,"{ABSTRACT}"\n' for title in titles)
    return "Title,Authors,Year,Journal,DOI,Tags,Abstract\n" + "".join(rows)


WRITERS = {"bibtex": bibtex, "ris": ris, "nbib": nbib, "csl-json": csl_json, "endnote-xml": endnote_xml, "csv": table}


def titles(reading):
    return [paper.title for paper in reading.papers]


def failures(reading):
    return [f"{failure.where}: {failure.cause}" for failure in reading.failures]


def names(authors):
    return [(author.family, author.given) for author in authors]
