"""One model's backtest, and its paired comparison with another's."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.evaluation.scores import SCORES, per_match


@dataclass(frozen=True)
class Trial:
    forecasts: pl.DataFrame  # as the warehouse's table of that name
    scores: pl.DataFrame  # as `backtest_scores`, beside any bookmakers'
    matches: pl.DataFrame

    def gain_over(self, other: "Trial") -> pl.DataFrame:
        """One row per score: by how much this trial's is lower on the matches of both, with a paired 95% interval."""
        ours, theirs = (per_match(each.forecasts.join(each.matches, on="match_id")) for each in (self, other))
        both = ours.join(theirs, on="match_id", suffix="_other").sort("match_id")
        if both.height < 2:
            raise PlusMinusError("The two trials have no matches in common.")
        rows = []
        for score in SCORES:
            gains = (both[f"{score}_other"] - both[score]).to_numpy()
            gain, reach = gains.mean(), 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))
            found = {
                "score": score,
                "matches": len(gains),
                "ours": both[score].mean(),
                "other": both[f"{score}_other"].mean(),
            }
            rows.append(found | {"gain": gain, "low": gain - reach, "high": gain + reach})
        return pl.DataFrame(rows)
