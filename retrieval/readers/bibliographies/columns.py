"""What databases and people call the columns of a table of papers."""

import re
import unicodedata

# Written as `normalise` leaves them, the best first. Two letters are the field tags of Web of Science.
TITLE = (
    *("title", "articletitle", "documenttitle", "papertitle", "itemtitle", "primarytitle", "titles", "ti"),
    *("标题", "题名", "篇名", "题目", "titel", "titre", "título"),
)
# Zotero and IEEE mean the journal by this, but with no other title beside it, it is the paper's.
AMBIGUOUS_TITLE = "publicationtitle"
AUTHORS = (
    *("authorfullnames", "authors", "author", "authornames", "creators", "af", "au", "firstauthor", "editor"),
    *("作者", "autoren", "autor", "auteurs", "autores"),
)
DATES = (
    *("year", "publicationyear", "pubyear", "yearpublished", "publishedyear", "yearofpublication", "py"),
    *("date", "publicationdate", "dateofpublication", "published", "年", "年份", "发表时间", "jahr", "année", "año"),
)
VENUE = (
    *("journal", "sourcetitle", AMBIGUOUS_TITLE, "journalbook", "journaltitle", "journalname", "venue"),
    *("publication", "booktitle", "conferencename", "so", "source", "期刊", "文献来源"),
)
ABSTRACT = ("abstract", "abstractnote", "abstracts", "ab", "summary", "摘要", "zusammenfassung", "résumé", "resumen")
KEYWORDS = (
    *("keywords", "keyword", "authorkeywords", "tags", "manualtags", "automatictags", "indexkeywords"),
    *("keywordsplus", "ieeeterms", "meshterms", "de", "关键词"),
)
DOI = ("doi", "di", "itemdoi", "doilink", "doiurl", "digitalobjectidentifier")
URL = ("url", "link", "articleurl", "pdflink", "sourcelinkout", "dimensionsurl")
EPRINT = ("arxiv", "arxivid", "eprint")
KNOWN = frozenset((*TITLE, *AUTHORS, *DATES, *VENUE, *ABSTRACT, *KEYWORDS, *DOI, *URL, *EPRINT))


def normalise(header: list[str]) -> list[str]:
    names = [_normalise(cell) for cell in header]
    if set(names).isdisjoint(TITLE):
        return ["title" if name == AMBIGUOUS_TITLE else name for name in names]
    return names


def _normalise(cell: str) -> str:
    # CNKI names each column twice, as in "Title-题名"; people add remarks in brackets.
    cell = re.sub(r"-[\u4e00-\u9fff]+$|\([^()]*\)", "", unicodedata.normalize("NFKC", cell))
    return re.sub(r"[\W_]", "", cell.lower())
