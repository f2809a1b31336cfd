"""How good the forecasts of unplayed matches and seasons are, on a home's own past."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from benchmarks.common import print_table, timed
from pm_pipeline.api import Workbench
from pm_pipeline.evaluation.tuning import tune
from pm_pipeline.feeds.schema import SIDES
from pm_pipeline.forecasting.clubs import club_levels
from pm_pipeline.forecasting.forecaster import with_next_matches
from pm_pipeline.forecasting.season import POINTS, final_table
from pm_pipeline.ratings.ahead import look_ahead
from pm_pipeline.ratings.model import Fit, RatingModel
from pm_pipeline.ratings.models.impact.model import IMPACT
from pm_pipeline.ratings.sample import Sample

STAGES = {"Start": 0, "A third": 1 / 3, "Two thirds": 2 / 3}


@dataclass(frozen=True)
class LastElevenFit(Fit):
    """As `impact_no_lineups` in all but the line-ups."""

    impact: Fit

    def edges(self, coming):
        raise NotImplementedError

    def chances(self, sample, coming, probit):
        corpus, tables = sample.timeline.corpus, self.impact.for_forecasts()
        fixtures, played = with_next_matches(corpus.matches[coming.matches]), corpus.matches[sample.window.matches]
        latest = corpus.sides().join(
            tables["clubs"].select("team_id", match_id="latest_match_id"), on=["team_id", "match_id"]
        )
        elevens = latest.join(corpus.appearances.filter(first_stint=1), on=["match_id", "side"])
        elevens = elevens.join(tables["ratings"].select("player_id", "rating"), on="player_id").with_columns(
            p_next=1.0, p_later=1.0
        )
        forecaster = look_ahead(sample.timeline, sample.window, tables, fixtures)[0]
        matchups = replace(forecaster, levels=club_levels(tables["clubs"], elevens, played, fixtures)).matchups(
            fixtures
        )
        return probit.chances(matchups.outlook, matchups.has_home)


class LastEleven(RatingModel):
    def fit(self, sample, parameters):
        return LastElevenFit(IMPACT.fit(sample, parameters))


def report_lineups(bench):
    seconds, expected = timed(lambda: bench.backtest("impact_no_lineups"))
    gain = expected.gain_over(bench.backtest(LastEleven("last_eleven", "The last eleven", probit_from=IMPACT)))
    rows = expected.scores.filter(scope="priced").select("model", "matches", "brier", "^brier_gap.*$").rows()
    rows.append(("last eleven", *gain.select("matches", "other", "gain", "low", "high").row(0)))
    print_table(
        ["Forecaster", "Matches", "Brier", "Gap", "Low", "High"],
        [[name, count, *(f"{each:.4f}" for each in rest)] for name, count, *rest in rows],
    )
    print(f"That trial took {seconds:.0f} s.\n")


def simulated_seasons(bench, first_season):
    """One row per club, season and stage. Each season's models are learned before it begins."""
    walk, matches, found = bench.walk_forward([IMPACT]), bench.corpus.matches.filter(kind="league"), []
    for (season,), of_season in matches.filter(pl.col("season") >= first_season).group_by(
        "season", maintain_order=True
    ):
        first, after = of_season["date"].min(), of_season["date"].max() + dt.timedelta(days=1)
        targets = walk.targets(walk.target_models(first), after)
        probit = tune(walk.timeline, targets, first, bench.settings, [IMPACT]).probits[IMPACT.name]
        cuts = [
            (its["date"][int(share * its.height)], stage, its)
            for _, its in of_season.group_by("league")
            for stage, share in STAGES.items()
        ]
        for day, stage, its in sorted(cuts, key=lambda cut: cut[0]):
            sample = Sample(walk.timeline, targets, walk.timeline.before(day, bench.settings.window_days))
            played, rest = its.filter(pl.col("date") < day), its.filter(pl.col("date") >= day)
            forecaster = look_ahead(
                walk.timeline, sample.window, IMPACT.fit(sample, IMPACT.default).for_forecasts(), rest
            )[0]
            terms = pl.DataFrame({"term": [f"probit_{name}" for name in probit._fields], "estimate": list(probit)})
            forecaster = replace(forecaster, effects=pl.concat([forecaster.effects, terms], how="diagonal"))
            final = _points(its)
            table = final_table(forecaster, forecaster.levels.join(final, on="team_id", how="semi"), played, rest)
            before = _points(
                matches.filter(
                    pl.col("season") == matches.filter(pl.col("season") < season)["season"].max(),
                    league=its["league"][0],
                )
            )
            # At the start, a club's points per game are last season's, or those of the three worst if it is promoted.
            rates = before.select("team_id", rate=pl.col("final") / pl.col("games"))
            rate = pl.when(pl.col("played") > 0).then(pl.col("points_now") / pl.col("played")).otherwise("rate")
            table = table.join(final, on="team_id").join(rates, on="team_id", how="left")
            extended = pl.col("points_now") + rate.fill_null(rates["rate"].bottom_k(3).mean()) * (
                pl.col("games") - pl.col("played")
            )
            found.append(table.with_columns(extended=extended, stage=pl.lit(stage), season=pl.lit(season)))
    return pl.concat(found)


def _points(matches):
    won = POINTS[1 - np.sign((matches["home_goals"] - matches["away_goals"]).to_numpy())]
    sides = (matches.select(team_id=f"{side}_team_id", final=won[:, number]) for number, side in enumerate(SIDES))
    return pl.concat(sides).group_by("team_id").agg(pl.col("final").sum(), games=pl.len())


def report_seasons(found):
    summary = found.group_by("stage", maintain_order=True).agg(
        pl.len(),
        (100 * pl.col("final").is_between("points_low", "points_high").mean()).round(1),
        *((pl.col(name) - pl.col("final")).abs().mean().round(2) for name in ("points", "extended")),
    )
    print_table(["From", "Clubs", "In the 80% range, %", "Mean error in points", "By points per game"], summary.rows())


def report_forecasts(home):
    bench = Workbench.of_home(home)
    report_lineups(bench)
    report_seasons(simulated_seasons(bench, "2017"))
