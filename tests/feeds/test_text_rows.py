"""Splitting text into rows, against the cells that the csv module wrote."""

import csv
import io
import random

import pytest

from pm_pipeline.feeds.tabular.text_rows import IS_UNCLOSED, split_rows

CELLS = ["", "7", "Müller", "a b", "x,y", "x;y", 'the "Cat"', "two\nlines", "three\nplain\nlines"]


@pytest.mark.parametrize("seed", range(20))
def test_quoted_and_plain_lines_come_back_in_their_order(seed):
    rng, text = random.Random(seed), io.StringIO()
    separator, rows = rng.choice(",;\t|"), [rng.choices(CELLS, k=3) for _ in range(30)]
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows([["a", "b", "c"], *rows])
    found = split_rows(text.getvalue().removesuffix("\n"), separator, 3, [0, 2])
    assert found.rows() == [(first, last, None, False) for first, _, last in rows]


def test_an_unclosed_quote_or_a_cell_too_many_marks_only_its_own_row():
    found = split_rows('a,b\n1,"Ann\n2,Bob,,more\n3,Cy', ",", 2, [0, 1])
    assert found.select("1", "2", IS_UNCLOSED).rows() == [
        ("Ann", None, True),
        ("Bob", "more", False),
        ("Cy", None, False),
    ]
