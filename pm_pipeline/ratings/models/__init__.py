"""Every rating model and baseline. Tuning, the ratings, history, the backtest and the report follow this list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pm_pipeline.ratings.model import Fit, Parameters, RatingModel
from pm_pipeline.ratings.models import baselines
from pm_pipeline.ratings.models.impact import model as impact
from pm_pipeline.ratings.models.paper import model as paper
from pm_pipeline.ratings.sample import Sample

MODELS: tuple[RatingModel, ...] = (
    impact.IMPACT,
    paper.PM,
    paper.XGPM,
    paper.XPPM,
    impact.NO_LINEUPS,
    impact.CLUB,
    baselines.ELO,
    baselines.BASE_RATE,
)


def fit_models(
    sample: Sample, parameters: Mapping[str, Parameters], models: Sequence[RatingModel] = ()
) -> dict[str, Fit]:
    """By name, each of the `models` that has data in the sample: by default, those that rate players.

    One that is not in `parameters` gets its default.
    """
    by_class: dict[type[RatingModel], dict[RatingModel, Parameters]] = defaultdict(dict)
    for model in models or (model for model in MODELS if not model.is_baseline):
        if model.has_data(sample):
            by_class[type(model)][model] = parameters.get(model.name, model.default)
    return {
        model.name: fit
        for kind, alike in by_class.items()
        for model, fit in zip(alike, kind.fit_together(sample, alike), strict=True)
    }
