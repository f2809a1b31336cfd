"""Today's ratings, from every model."""

from collections.abc import Mapping

import polars as pl

from pm_pipeline.forecasting.probit import Probit
from pm_pipeline.parallel import in_threads
from pm_pipeline.ratings import schema
from pm_pipeline.ratings.model import Parameters
from pm_pipeline.ratings.models import MODELS, fit_models
from pm_pipeline.ratings.outputs.roster import without_unknown_players
from pm_pipeline.ratings.sample import Sample
from pm_pipeline.table import Frames

RATING_TABLES = (
    schema.RATINGS,
    schema.EFFECTS,
    schema.LEAGUE_STRENGTHS,
    schema.LEAGUE_GAPS,
    schema.CLUBS,
    schema.PAIRS,
    schema.RATING_DRAWS,
    schema.CONVERGENCE,
    schema.MODELS,
)


def current_ratings(sample: Sample, parameters: Mapping[str, Parameters], probits: Mapping[str, Probit]) -> Frames:
    """The tables of `RATING_TABLES`. `parameters` and `probits` are by model, as tuning chose them."""
    fits = fit_models(sample, parameters)
    parts = list(zip(fits, in_threads(lambda fit: fit.tables(), fits.values()), strict=True))
    parts += [(model, {"effects": _terms_of(probits[model])}) for model in fits if model in probits]
    tables = {
        table.name: table.gather(
            part[table.name].with_columns(model=pl.lit(model)) for model, part in parts if table.name in part
        )
        for table in RATING_TABLES
    }
    tables["models"] = schema.MODELS.from_rows(
        {"model": each.name, "label": each.label, "unit": each.unit, "is_baseline": each.is_baseline} for each in MODELS
    )
    return {name: without_unknown_players(frame) for name, frame in tables.items()}


def _terms_of(probit: Probit) -> pl.DataFrame:
    return pl.DataFrame({"term": [f"probit_{name}" for name in probit._fields], "estimate": list(probit)})
