import numpy as np
import pytest
from scipy import sparse

from pm_pipeline.ratings.models.impact.dependence import Dependence


@pytest.mark.parametrize("seed", range(3))
def test_it_acts_as_the_whole_matrix_even_where_a_term_is_repeated(seed):
    rng = np.random.default_rng(seed)
    parts = rng.integers(4, size=30), rng.normal(size=(5, 7)), rng.integers(7, size=(30, 3)), rng.normal(size=(30, 3))
    found = Dependence(*parts)
    whole = found.by_club[found.clubs] + np.einsum("pk,pkt->pt", found.weights, np.eye(7)[found.terms])
    root, shares = rng.normal(size=(7, 7)), rng.random((2, 30))
    assert found.times(root) == pytest.approx(whole @ root)
    assert found.weighted_sums(sparse.csc_array(shares)) == pytest.approx(shares @ whole)
    assert found.variances(root @ root.T) == pytest.approx(((whole @ root) ** 2).sum(axis=1))
