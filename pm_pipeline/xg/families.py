"""The paper's four families of classifier, each with the settings that the study tries."""

from typing import Any, NamedTuple


class Family(NamedTuple):
    classifier: Any
    restraint: str  # the one setting that the study searches
    candidates: tuple[float, ...]  # from loose to tight

    def untuned(self, shot_type: str) -> Any:
        """Penalties and free kicks are few and nearly alike, so their models are held tight."""
        from sklearn.base import clone

        value = self.candidates[{"penalty": -1, "free_kick": 1}.get(shot_type, 0)]
        return clone(self.classifier).set_params(**{self.restraint: value})


def families() -> dict[str, Family]:
    """Importing scikit-learn takes over a second, and many processes fit nothing."""
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier

    return {
        "logistic": Family(LogisticRegression(solver="newton-cholesky"), "C", (0.3, 0.1, 0.003)),
        "random_forest": Family(
            RandomForestClassifier(60, max_samples=0.5, random_state=0), "min_samples_leaf", (15, 40, 100)
        ),
        "gradient_boosting": Family(
            HistGradientBoostingClassifier(
                learning_rate=0.05,
                max_leaf_nodes=8,
                min_samples_leaf=50,
                max_features=0.3,
                early_stopping=False,
                random_state=0,
            ),
            "max_iter",
            (160, 60, 5),
        ),
        "neural_network": Family(
            MLPClassifier((24,), learning_rate_init=0.004, tol=1e-3, n_iter_no_change=4, random_state=0),
            "alpha",
            (0.02, 0.2, 2.0),
        ),
    }
