"""Each club's strength as it enters its next league match, which may be the first of a new season or league."""

import polars as pl

from pm_pipeline.feeds.schema import TEAM_SIZE, sides_of
from pm_pipeline.forecasting.schema import CLUB_LEVELS
from pm_pipeline.spans import SUMMER_DAYS

SUMMER = pl.duration(days=SUMMER_DAYS)
# What is kept of a club's distance from its league's mean, and the doubt that is added, in goals per 90.
SUMMER_KEPT, SUMMER_DOUBT = 0.95, 0.15  # of its whole strength, and so more than impact keeps of its level alone
PROMOTED_KEPT, PROMOTED_DOUBT = 0.3, 0.25
PROMOTED_DEFICIT, UNKNOWN_CUP_CLUB_DEFICIT, UNKNOWN_DOUBT = 0.55, 1.2, 0.7  # below its competition's mean


def club_levels(
    clubs: pl.DataFrame, lineups: pl.DataFrame, played: pl.DataFrame, fixtures: pl.DataFrame
) -> pl.DataFrame:
    """`CLUB_LEVELS`, from impact's `clubs`, the `expected_lineups`, the window's matches and the fixtures in order."""
    rated = _with_strengths(clubs, lineups).lazy()
    past, coming = (
        sides_of(played).lazy(),
        sides_of(fixtures.with_columns(match_id=pl.int_range(pl.len()))).lazy().sort("match_id"),
    )
    last = (
        past.filter(kind="league")
        .group_by("team_id")
        .agg(last_season=pl.col("season").max_by("date"), last_date=pl.col("date").max())
    )
    first = coming.sort(pl.col("kind") != "league", maintain_order=True).unique("team_id", keep="first")
    first = first.select("team_id", pl.col("team", "league", "season", "kind", "date").name.prefix("next_"))
    means = _competition_means(rated, past)
    rows = (
        rated.join(first, on="team_id", how="full", coalesce=True)
        .join(last, on="team_id", how="left")
        .join(means, left_on="next_league", right_on="league", how="left")
        .join(means.select("league", old_mean="mean"), on="league", how="left")
    )
    strength, mean, is_unknown = pl.col("strength"), pl.col("mean"), pl.col("strength").is_null()
    in_league, pause = pl.col("next_kind").eq_missing("league"), pl.col("next_date") - pl.col("last_date")
    is_same_league = pl.col("next_league").eq_missing(pl.col("league"))
    # A play-off in another league's name begins no season.
    begins = in_league & (pl.col("next_season") > pl.col("last_season")).fill_null(True)
    is_promoted = begins & mean.is_not_null() & (pl.col("last_date").is_null() | (pause > SUMMER).fill_null(False))
    is_promoted &= ~(is_same_league & (pl.col("last_date") > pl.col("latest") - SUMMER))  # the data has a gap
    usual, kept, doubt = (
        pl.when(is_promoted).then(promoted).when(is_unknown).then(unknown).when(begins).then(summer).otherwise(same)
        for promoted, unknown, summer, same in (
            (
                mean - PROMOTED_DEFICIT,
                (mean - UNKNOWN_CUP_CLUB_DEFICIT).fill_null(0),
                pl.mean_horizontal(mean, "old_mean").fill_null(strength),
                strength,
            ),
            (PROMOTED_KEPT, 0, SUMMER_KEPT, 1),
            (PROMOTED_DOUBT, UNKNOWN_DOUBT, SUMMER_DOUBT, 0),
        )
    )
    change = (1 - kept) * (usual - strength)
    found = rows.with_columns(
        (pl.col("strength", "strength_next") + change).fill_null(usual),
        stays_behind=(pl.col("stays_behind") + change).fill_null(0),
        newcomer=pl.col("newcomer").fill_null(usual / TEAM_SIZE),
        level_error=((kept * pl.col("level_error").fill_null(0)) ** 2 + doubt**2).sqrt(),
        extra_goals=pl.col("extra_goals").fill_null(0),
        is_promoted=is_promoted,
        team=pl.coalesce("team", "next_team"),
        league=pl.when(begins).then("next_league").otherwise("league"),
        known_from=pl.when(is_promoted | is_unknown).then("next_league").otherwise("known_from"),
        comparison_group=pl.coalesce(pl.when(is_promoted).then("group"), "comparison_group", "group", 0),
    )
    return CLUB_LEVELS.conform(found.collect(engine="in-memory")).sort("team_id")


def _with_strengths(clubs: pl.DataFrame, lineups: pl.DataFrame) -> pl.DataFrame:
    clubs = clubs.with_columns(newcomer=pl.col("newcomer_offence") + pl.col("newcomer_defence"))
    over_newcomer = pl.col("rating") - pl.col("newcomer")
    sums = (
        lineups.join(clubs.select("team_id", "newcomer"), on="team_id", maintain_order="left")
        .group_by("team_id")
        .agg(strength=over_newcomer.dot("p_later"), strength_next=over_newcomer.dot("p_next"))
    )
    return clubs.join(sums, on="team_id", how="left", maintain_order="left").with_columns(
        pl.col("strength", "strength_next").fill_null(0) + TEAM_SIZE * pl.col("newcomer") + pl.col("stays_behind")
    )


def _competition_means(rated: pl.LazyFrame, past: pl.LazyFrame) -> pl.LazyFrame:
    """Of the clubs in each competition's last months."""
    recent = past.with_columns(latest=pl.col("date").max().over("league")).filter(
        pl.col("date") > pl.col("latest") - SUMMER
    )
    members = (
        recent.select("league", "team_id", "latest").unique().join(rated.drop("league"), on="team_id").sort("team_id")
    )
    return members.group_by("league").agg(
        pl.col("latest").first(), mean=pl.col("strength").mean(), group=pl.col("comparison_group").mode().min()
    )
