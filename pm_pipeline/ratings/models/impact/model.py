"""`impact` as a rating model; `impact_no_lineups`, which must guess who starts; and `club`, which ignores it."""

from pm_pipeline.ratings.model import Fit, Parameters, RatingModel
from pm_pipeline.ratings.models.impact.fit import ImpactFit
from pm_pipeline.ratings.models.impact.no_lineups import NoLineupsFit
from pm_pipeline.ratings.models.impact.replay import Variant
from pm_pipeline.ratings.sample import Sample


class Impact(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        return ImpactFit(sample, sample.derived(Variant(knows_players=not self.is_baseline)))


class NoLineups(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        fit = ImpactFit(sample, sample.derived(Variant(knows_players=True)))
        return NoLineupsFit(sample, fit.for_forecasts())  # now, before `impact` takes the replay past this day


# They learn their weights as they go, which leaves only their probits to tuning.
IMPACT = Impact("impact", "Impact", has_penalty=False)
NO_LINEUPS = NoLineups(
    "impact_no_lineups", "Impact, line-ups unknown", has_penalty=False, is_baseline=True, probit_from=IMPACT
)
CLUB = Impact("club", "Clubs alone", has_penalty=False, is_baseline=True)
