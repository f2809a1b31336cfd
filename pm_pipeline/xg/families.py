"""The paper's four families of classifier, each with the settings that the study tries."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier


class Family(NamedTuple):
    build: Callable[[float], Any]
    candidates: tuple[float, ...]  # of the one setting that restrains it, from loose to tight

    def untuned(self, shot_type: str) -> Any:
        """Penalties and free kicks are few and nearly alike, so their models are held tight."""
        return self.build(self.candidates[{"penalty": -1, "free_kick": 1}.get(shot_type, 0)])


FAMILIES = {
    "logistic": Family(lambda c: LogisticRegression(C=c, solver="newton-cholesky"), (0.3, 0.1, 0.003)),
    "random_forest": Family(
        lambda leaf: RandomForestClassifier(60, min_samples_leaf=int(leaf), max_samples=0.5, random_state=0),
        (15, 40, 100),
    ),
    "gradient_boosting": Family(
        lambda rounds: HistGradientBoostingClassifier(
            max_iter=int(rounds),
            learning_rate=0.05,
            max_leaf_nodes=8,
            min_samples_leaf=50,
            max_features=0.3,
            early_stopping=False,
            random_state=0,
        ),
        (160, 60, 5),
    ),
    "neural_network": Family(
        lambda decay: MLPClassifier(
            (24,), alpha=decay, learning_rate_init=0.004, tol=1e-3, n_iter_no_change=4, random_state=0
        ),
        (0.02, 0.2, 2.0),
    ),
}
