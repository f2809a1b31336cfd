"""`impact` as a rating model, and `club`, which is the same filter without the line-ups."""

from pm_pipeline.ratings.model import Fit, Parameters, RatingModel
from pm_pipeline.ratings.models.impact.fit import ImpactFit
from pm_pipeline.ratings.models.impact.replay import Variant
from pm_pipeline.ratings.sample import Sample


class Impact(RatingModel):
    def fit(self, sample: Sample, parameters: Parameters) -> Fit:
        return ImpactFit(sample, sample.derived(Variant(knows_players=not self.is_baseline)))


# They learn their weights as they go, which leaves only their probits to tuning.
IMPACT = Impact("impact", "Impact", has_penalty=False)
CLUB = Impact("club", "Clubs alone", has_penalty=False, is_baseline=True)
