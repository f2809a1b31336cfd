"""Names come through every common code page."""

import pytest

from tests.support import formats
from tests.support.homes import read_folder


def names_in(content, tmp_path):
    files = formats.tables() | {"lineups.csv": content}
    catalogue, frames = read_folder(formats.write_files(files, tmp_path / "in"), tmp_path / "home")
    return catalogue.errors, set(frames["people"]["name"])


def lineups(*names):
    text = formats.tables()["lineups.csv"].replace("Müller", "Miller")
    for shirt, name in enumerate(names, 101):
        text = text.replace(f"Simulated Miller {shirt}", name)
    return text


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Simulated Přemysl Růžička"),
        ("cp1251", "Simulated Сергей Образцов"),
        ("cp1252", "Simulated João Núñez"),
        ("cp1253", "Simulated Γιώργος Δοκιμάκης"),
        ("cp1254", "Simulated Yiğit Işıkçı"),
        ("gbk", "Simulated 王小明"),
        ("utf-16", "Simulated Modrić"),
    ],
)
def test_one_name_is_enough_to_tell_the_code_page(encoding, name, tmp_path):
    assert name in names_in(lineups(name).encode(encoding), tmp_path)[1]


def test_a_line_pasted_from_another_encoding_garbles_nobody(tmp_path):
    content = lineups("Simulated João Müller", "Simulated Rene").encode().replace(b"Rene", "René".encode("cp1252"))
    assert {"Simulated João Müller", "Simulated René"} <= names_in(content, tmp_path)[1]


def test_text_that_fits_no_one_encoding_is_refused_with_its_line(tmp_path):
    content = lineups("Simulated João Müller", "Simulated Rene").encode("utf-8-sig").replace(b"Rene", b"Ren\xe9")
    (error,), _ = names_in(content, tmp_path)
    assert "lineups.csv: line 3 is not in the same text encoding" in error
