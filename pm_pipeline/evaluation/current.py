"""Today's ratings, from all four models."""

import datetime as dt

from pm_pipeline.evaluation.tuning import Tuning
from pm_pipeline.ratings import schema
from pm_pipeline.ratings.arrays import Targets
from pm_pipeline.ratings.impact import ImpactProblem
from pm_pipeline.ratings.impact_tables import impact_tables
from pm_pipeline.ratings.panel import Panel
from pm_pipeline.ratings.paper_tables import paper_fits
from pm_pipeline.ratings.roster import without_unknown_players
from pm_pipeline.table import Frames

RATING_TABLES = (
    schema.RATINGS,
    schema.EFFECTS,
    schema.LEAGUE_STRENGTHS,
    schema.CLUBS,
    schema.PAIRS,
    schema.RATING_DRAWS,
    schema.CONVERGENCE,
)


def current_ratings(panel: Panel, targets: Targets, tuning: Tuning, date: dt.date, window_days: int) -> Frames:
    window = panel.before(date, window_days)
    problem = ImpactProblem(panel, targets, window, tuning.hierarchies["impact"])
    probit = tuning.probits["impact"]._asdict()
    parts = [
        impact_tables(problem),
        {
            "effects": schema.EFFECTS.from_rows(
                {"model": "impact", "term": f"probit_{name}", "estimate": value} for name, value in probit.items()
            )
        },
        *(fit.tables() for fit in paper_fits(panel, targets, window, problem.who, tuning.choices)),
    ]
    return {
        table.name: without_unknown_players(table.concat(part[table.name] for part in parts if table.name in part))
        for table in RATING_TABLES
    }
