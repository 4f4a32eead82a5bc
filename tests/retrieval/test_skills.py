import json

import pytest

from retrieval.corrections import correct_paper
from retrieval.readers.records import UnreadableFile
from retrieval.skills import import_skills
from tests.samples import LIMITATION

SKILL = {"problem": "Larvae look alike, sadly", "name": "Färbung", "description": "Stain them"}
TABLE = 'problem,name,description\n"Larvae look alike, sadly",Färbung,Stain them\n'


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([SKILL, SKILL], indent=2).encode(),
        f"{json.dumps(SKILL)}\n\n{json.dumps(SKILL)}\n".encode("utf-16"),
        json.dumps(
            {"problem_description": SKILL["problem"], "skill_name": "Färbung", "Description": "Stain them"}
        ).encode(),
        TABLE.encode("cp1252"),
        f"Our skills\n\n{TABLE}".replace("\n", "\r\n").encode("utf-8-sig"),
        "NAME\tPROBLEM\tDESCRIPTION\nFärbung\tLarvae look alike, sadly\tStain them".encode(),
    ],
)
def test_each_form_of_the_file_gives_the_same_skill(library, content):
    assert import_skills(library=library, content=content).failures == []
    assert list(library.skills.values("problem", "name", "description")) == [SKILL]


def test_a_bad_line_is_named_and_stops_no_other(library):
    tally = import_skills(library=library, content=f'{{"name": \n{json.dumps(SKILL)}\n[1]'.encode())
    assert (tally.added, [failure[:6] for failure in tally.failures]) == (1, ["Line 1", "Line 3"])


@pytest.mark.parametrize(("content", "cause"), [(b'[{"name"', "cut off"), (b"a,b\n1,2", "needs a problem")])
def test_a_file_of_another_kind_is_refused(library, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        import_skills(library=library, content=content)


def test_a_skill_keeps_its_passage_when_the_paper_is_indexed_again(paper):
    paper.skills.create(library=paper.library, passage=paper.passages.get(page=2), quote=LIMITATION, **SKILL)
    paper.title = "Corrected"
    correct_paper(paper)
    assert paper.skills.get().passage.page == 2
