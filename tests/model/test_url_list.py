import pytest

from cdp_client.errors import InvalidInputError
from cdp_client.model.url_list import parse_url_list

A, B = "https://a.test/x?ids=1,2;3#top", "b.test/café"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, end):
    text = end.join(["# Mine", "URL", "", f" {A} ", f"{B}  # later", A])
    assert parse_url_list(text.encode(encoding)) == ([A, B, A], [2])


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"Adresse\n{A}\n{B}",
        f"Pages to check\n\nurl\n{A}\n{B}",
        f'"url"\n"{A}"\n"{B}"\n""',
        f'Page,Page URL\nHome,"{A}"\n,\n"Two\nlines",{B}',
        f'url;note\n"{A}";x\n{B};y',
        f'sep=;\nName;Ziel\nHome;"{A}"\nCafé;{B}',
        f'name,url\nA\ttab,"{A}"\nCafé,{B}',
        f"```\n{A}\n{B}\n```",
        f"Home\t{A}\nCafé\t{B}",
        f'1,"{A}"\n2,{B}',
        f"\t{A}\n\u200b{B}\u00a0",
    ],
)
def test_layouts(text):
    assert parse_url_list(text.encode()).urls == [A, B]


@pytest.mark.parametrize("bad", ["not a url", "htp:/typo", "http://"])
def test_a_bad_first_entry_is_not_taken_for_a_header(bad):
    assert parse_url_list(f"{bad}\n{A}".encode()) == ([bad, A], [])


def test_a_bad_first_row_under_a_header_is_kept():
    assert parse_url_list(f"name,url\nHome,bad url\nCafé,{B}".encode()).urls == ["bad url", B]


def test_other_encodings_are_refused_with_the_line():
    with pytest.raises(InvalidInputError, match="Line 2"):
        parse_url_list(f"{A}\n{B}\n".encode("cp1252"))
