"""Today's ratings, from all four models."""

import datetime as dt

from pm_pipeline.evaluation.tuning import Tuning
from pm_pipeline.ratings import schema
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.models.impact.problem import ImpactProblem
from pm_pipeline.ratings.models.impact.tables import impact_tables
from pm_pipeline.ratings.models.paper.fit import paper_fits
from pm_pipeline.ratings.outputs.roster import without_unknown_players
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


def current_ratings(timeline: Timeline, targets: Targets, tuning: Tuning, date: dt.date, window_days: int) -> Frames:
    window = timeline.before(date, window_days)
    problem = ImpactProblem(timeline, targets, window, tuning.hierarchies["impact"])
    probit = tuning.probits["impact"]._asdict()
    parts = [
        impact_tables(problem),
        {
            "effects": schema.EFFECTS.from_rows(
                {"model": "impact", "term": f"probit_{name}", "estimate": value} for name, value in probit.items()
            )
        },
        *(fit.tables() for fit in paper_fits(timeline, targets, window, problem.hierarchy, tuning.choices)),
    ]
    return {
        table.name: without_unknown_players(table.concat(part[table.name] for part in parts if table.name in part))
        for table in RATING_TABLES
    }
