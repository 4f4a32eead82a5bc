import pytest

from retrieval.readers.decoding import decode

FRENCH = "Le café de Müller – “naïve”\nSão João, informação\n"
CHINESE = "珊瑚幼虫在温暖的海水中附着较少。\n"
RUSSIAN = "Личинки кораллов реже оседают на дно, когда вода становится теплее обычного.\n" * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be"])
@pytest.mark.parametrize("text", [FRENCH, f"Title\n{CHINESE}"], ids=["French", "Chinese"])
def test_unicode_is_read_with_or_without_a_mark(text, encoding):
    assert decode(text.encode(encoding)) == (text, [])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(FRENCH, "cp1252"), (FRENCH, "gb18030"), (CHINESE, "gb18030"), (CHINESE * 20, "gb18030"), (RUSSIAN, "cp1251")],
    ids=["Windows", "accents in GB18030", "short Chinese", "long Chinese", "Russian"],
)
def test_older_encodings_are_told_apart(text, encoding):
    assert decode(text.encode(encoding)) == (text, [])


def test_damaged_byte_spoils_only_itself_and_is_reported():
    text, [warning] = decode(FRENCH.encode() + b"a\xffb")
    assert text == f"{FRENCH}a\ufffdb"
    assert "line 3" in warning
