import pytest

from retrieval.readers.bibliographies.latex import to_text
from retrieval.readers.records import UnreadableFile
from tests.retrieval.readers.exports import failures, names, titles


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"M{\"u}ller, Erd\H{o}s, Fran\c cois, Mart\'{\i}n, {\O}re", "Müller, Erdős, François, Martín, Øre"),
        (r"\textit{E. coli} and {\em yeast} {DNA}", "E. coli and yeast DNA"),
        (r"5% of R&D, 6\% of Q\&A", "5% of R&D, 6% of Q&A"),
        (r"CO$_2$ and $\alpha$-helices", "CO2 and α-helices"),
        ("From $5 to $10", "From $5 to $10"),
        (r"hy\-phen, non\-{E}uclidean, 1--2", "hyphen, non-Euclidean, 1–2"),
        (r"\href{https://example.org}{site} at https://example.org/~a--b", "site at https://example.org/~a--b"),
    ],
)
def test_latex_becomes_text(latex, text):
    assert to_text(latex) == text


def test_macros_are_joined(read):
    [paper] = read('@STRING{j = "Sea"}\n@string(jl = J # { Letters})\n@misc{a, TITLE="On " # j, journal=jl}').papers
    assert (paper.title, paper.venue) == ("On Sea", "Sea Letters")


def test_names_keep_their_particles_and_organisations_stay_whole(read):
    authors = r"Jan van der Berg and {Salt and Sea Ltd} and de la Cruz, Ana and {\'E}mile Roux and Liu R. and others"
    [paper] = read(f"@misc{{a, title={{Tides}}, author={{{authors}}}}}").papers
    expected = [("van der Berg", "Jan"), ("Salt and Sea Ltd", ""), ("de la Cruz", "Ana"), ("Roux", "Émile")]
    assert names(paper.authors) == [*expected, ("Liu", "R.")]


def test_chapter_takes_its_books_date_and_title_but_not_its_doi(read):
    text = "@inbook{a, title={Tides}, crossref={B}}\n@book{b, title={Seas}, date={2020-03}, doi={10.5555/b}}"
    chapter = read(text).papers[0]
    assert (chapter.year, chapter.venue, chapter.doi) == (2020, "Seas", None)


def test_identifiers_are_not_read_as_latex(read):
    [paper] = read(r"@misc{a, title={T}, eprint={2101.00001v2}, doi={10.5555/a\_b--c}, url={http://a.org/~b}}").papers
    assert (paper.arxiv_id, paper.doi, paper.url) == ("2101.00001", "10.5555/a_b--c", "http://a.org/~b")


def test_missing_keys_repeated_fields_and_comments_are_harmless(read):
    reading = read(
        "@misc{title={A}, title={Z}}@misc(b, title={B})\n% @misc{c,\n% title={Z},\n% }\n"
        "@comment{x}\n@misc{d,\n % checked\n title={D} % twice\n}"
    )
    assert (titles(reading), reading.failures) == (["A", "B", "D"], [])


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("@misc{b, title={Open,\n}", "unclosed brace"),
        ("@misc{b, note={x} title={B}}", "lacks a comma"),
        ("@misc b, title={B}}", "outside any entry"),
        ("@misc{b, title=" + "{" * 99 + "}" * 100, "nested more than"),
        ("@string{x={" + "a" * 3000 + "}}@string{y=x#x}", "macros that expand"),
    ],
    ids=["brace", "comma", "opening", "nesting", "expansion"],
)
def test_bad_entry_fails_alone(read, entry, cause):
    reading = read(f"@misc{{a, title={{A}}}}\n{entry}\n@misc{{c, title={{C}}}}\n")
    [failure] = failures(reading)
    assert titles(reading) == ["A", "C"]
    assert failure.startswith("line 2: ")
    assert cause in failure


def test_stated_limit_is_refused(read):
    with pytest.raises(UnreadableFile, match="limit of 50,000 entries"):
        read("@misc{a,title={T}}\n" * 50_001)


@pytest.mark.parametrize("before", ["", "@comment{x}"])
def test_broken_first_entry_is_reported(read, before):
    reading = read(f"{before}\n@misc a,\n title={{A}}}}\n% Not @misc{{z, title={{Z}}}}\n@misc{{b, title={{B}}}}")
    assert (titles(reading), [failure.where for failure in reading.failures]) == (["B"], ["line 2"])
