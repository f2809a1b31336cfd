"""How well the ratings follow a simulation's truth, and how often their intervals cover it."""

from dataclasses import replace

import polars as pl

from benchmarks.common import print_table
from pm_pipeline.api import rate
from pm_pipeline.simulation.leagues import Plan
from pm_pipeline.simulation.tables import simulate

MATCHES, SEEDS = 2000, range(100, 106)
KINDS = {
    "Default": ({}, True),
    "Goals alone": ({}, False),
    "Players twice as varied": ({"player_spread": 0.14}, True),
    "Unruly": ({"is_unruly": True}, True),
}
BANDS = {"under 450": 0, "450 to 1,500": 450, "1,500 to 3,000": 1500, "over 3,000": 3000}


def raw_plus_minus(tables):
    """Goal difference per 90 with each player on the pitch."""
    events = tables["events"]
    offs = events.filter(pl.col("type") != "goal").select("match_id", "player_id", off="minute")
    ons = events.select("match_id", player_id="player_in_id", on="minute")
    spells = (
        tables["lineups"].join(offs, ["match_id", "player_id"], "left").join(ons, ["match_id", "player_id"], "left")
    )
    spells = spells.with_columns(pl.col("on").fill_null(0), pl.col("off").fill_null(90))
    goals = spells.join(events.filter(type="goal"), on="match_id").filter(
        pl.col("minute").is_between("on", "off", "right")
    )
    margins = goals.group_by("player_id").agg(margin=(2 * (pl.col("side") == pl.col("side_right")).cast(int) - 1).sum())
    minutes = spells.group_by("player_id").agg(minutes=(pl.col("off") - pl.col("on")).sum())
    raw = minutes.join(margins, "player_id", "left").fill_null(0)
    return raw.select(
        "minutes",
        model=pl.lit("raw"),
        player_id="tables:" + pl.col("player_id"),
        rating=90 * pl.col("margin") / pl.col("minutes"),
    )


def rated(seed, changes, has_shots):
    tables = simulate(replace(Plan.of_size(MATCHES), **changes), seed)
    truth = tables.pop("truth").select(player_id="tables:" + pl.col("player_id"), truth="rating")
    found = rate(**{name: frame for name, frame in tables.items() if has_shots or name != "shots"})
    raw = raw_plus_minus(tables).join(found["ratings"], on="player_id", how="semi")
    ratings = pl.concat([found["ratings"], raw], how="diagonal_relaxed").join(truth, on="player_id")
    return ratings.join(found["players"].select("player_id", "team"), on="player_id").with_columns(seed=seed)


def report_intervals():
    coverage, paper, agreement = [], [], []
    for name, kind in KINDS.items():
        ratings = pl.concat(rated(seed, *kind) for seed in SEEDS)
        band = pl.sum_horizontal(pl.col("minutes") >= edge for edge in BANDS.values()).alias("band")
        is_covered = (pl.col("rating") - pl.col("truth")).abs() < 1.96 * pl.col("std_error")
        bands = (
            ratings.filter(model="impact")
            .group_by(band)
            .agg(is_covered.mean(), pl.col("std_error").mean())
            .sort("band")
        )
        by_seed = ratings.filter(model="impact").group_by(band, "seed").agg(is_covered.mean())["rating"]
        spread = f"{by_seed.min():.0%} to {by_seed.max():.0%}"
        coverage.append([name, *(f"{share:.1%} (±{1.96 * error:.3f})" for _, share, error in bands.rows()), spread])
        of_paper = dict(ratings.drop_nulls("std_error").group_by("model").agg(is_covered.mean()).rows())
        paper.append([name, *(f"{of_paper[model]:.1%}" if model in of_paper else "" for model in ("pm", "xgpm"))])
        within = {
            each: pl.col(each) - pl.col(each).mean().over("seed", "model", "team") for each in ("rating", "truth")
        }
        fits = (
            ratings.with_columns(a=within["rating"], b=within["truth"])
            .group_by("model", "seed")
            .agg(pl.corr("rating", "truth"), pl.corr("a", "b"))
        )
        cells = {
            model: f"{overall:.2f} ({inside:.2f})" for model, _, overall, inside in fits.group_by("model").mean().rows()
        }
        agreement.append([name, *(cells.get(model, "") for model in ("impact", "xgpm", "pm", "xppm", "raw"))])
    print_table(["Coverage, by minutes", *BANDS, "Any one seed and band"], coverage)
    print_table(["Coverage of the paper's models", "pm", "xgpm"], paper)
    print_table(
        ["Correlation with the truth (within clubs)", "impact", "xgpm", "pm", "xppm", "Raw plus-minus"], agreement
    )
