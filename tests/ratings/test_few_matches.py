"""However few the matches, every model has an answer."""

import random

import numpy as np
import pytest

from pm_pipeline.ratings.classic import adjusted_plus_minus
from pm_pipeline.stints.corpus import Corpus
from tests.support.homes import refresh, stints_of, table_of, with_tables
from tests.support.matches import match, together


def random_match(rng, number):
    leavers = rng.sample([side + str(shirt) for side in "HA" for shirt in range(1, 9)], rng.randrange(4))
    changes = [rng.choice([("red_card", who), ("substitution", who, f"{who}-sub")]) for who in leavers]
    goals = [("goal", rng.choice(["H9", "A9"])) for _ in range(rng.randrange(3))]
    return match(*((rng.randrange(1, 91), *event) for event in changes + goals), number=number)


@pytest.mark.parametrize("seed", range(40))
def test_the_unpenalised_fit_ends_although_it_has_more_unknowns_than_stints(seed):
    rng = random.Random(seed)
    corpus = Corpus.of(stints_of(together(*(random_match(rng, number) for number in range(1, 2 + seed % 3)))))
    found = adjusted_plus_minus(corpus)
    assert found.height == corpus.appearances["player_id"].n_unique()
    assert np.abs(found["rating"].fill_null(0)).max() < 1000


def test_one_match_that_a_red_card_explains_rates_all_22(tmp_path):
    refresh(home := with_tables(tmp_path, match((60, "red_card", "H5"), (70, "goal", "H9"))))
    assert table_of(home, "ratings").filter(model="impact")["rating"].is_finite().to_list() == [True] * 22
