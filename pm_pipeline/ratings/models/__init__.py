"""Every rating model and baseline. Tuning, the ratings, history, the backtest and the report follow this list."""

from collections import defaultdict
from collections.abc import Mapping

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
    impact.CLUB,
    baselines.ELO,
    baselines.BASE_RATE,
)


def fit_models(sample: Sample, parameters: Mapping[str, Parameters], with_baselines: bool = False) -> dict[str, Fit]:
    """By name, each model that has data in the sample. One that is not in `parameters` gets its default."""
    by_class: dict[type[RatingModel], dict[RatingModel, Parameters]] = defaultdict(dict)
    for model in MODELS:
        if (with_baselines or not model.is_baseline) and model.has_data(sample):
            by_class[type(model)][model] = parameters.get(model.name, model.default)
    return {
        model.name: fit
        for kind, models in by_class.items()
        for model, fit in zip(models, kind.fit_together(sample, models), strict=True)
    }
