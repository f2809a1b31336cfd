"""One page on one signing, which needs no other file and no script, and prints on one sheet."""

import datetime as dt
from importlib import resources
from typing import Any

import numpy as np
import polars as pl

from pm_pipeline.queries import signings, wording
from pm_pipeline.queries.comparisons import projection
from pm_pipeline.queries.lookup import Row, among, find_club
from pm_pipeline.queries.players import histories
from pm_pipeline.queries.squads import squad
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.recruitment.schema import YEARS_AHEAD
from pm_pipeline.spans import YEAR_DAYS

TEMPLATE = resources.files("pm_pipeline.report") / "templates" / "brief.html"
YEARS_BACK, ALTERNATIVES, OLDER_BY = 3, 3, 2
LEFT, RIGHT, TOP, BOTTOM = 44, 680, 8, 168  # of the chart


def brief(
    warehouse: Warehouse, player: str, club: str, *, replacing: str | None = None, years: int = signings.CONTRACT_YEARS
) -> str:
    """A page of HTML on `player` as a signing for `club`, over a contract of `years`.

    `replacing` is who would give way: by default, the lowest-rated first choice in that role.
    """
    from jinja2 import Environment, StrictUndefined

    fit, ours = warehouse.fit, signings.club_worth(warehouse, find_club(warehouse, club)["team_id"])
    ((entrant, leaver),) = signings.swaps(warehouse, ours, [player], among(replacing))
    gain = signings.gains(warehouse, ours, pl.DataFrame([entrant]), leaver, years * ours["season_length"])
    peers = {"budget": entrant["value_eur"], "max_age": entrant["age"] and entrant["age"] + OLDER_BY}
    others = signings.replace(warehouse, leaver["player_id"], years=years, **peers)
    # With no value to go by, they would just be the best players anywhere.
    others = others.filter(pl.col("player_id") != entrant["player_id"]).head(ALTERNATIVES * bool(entrant["value_eur"]))
    role = squad(warehouse, ours["team_id"]).roles.filter(
        pl.col("role").eq_missing(leaver["role"] or leaver["position"])
    )
    ratings = warehouse.query("ratings_of", players=[entrant["player_id"]]).filter(model="impact")
    pages = Environment(autoescape=True, undefined=StrictUndefined, finalize=_blank_if_unknown)
    pages.filters.update(signed=_signed, percent="{:.0%}".format, euros=wording.euros)
    return pages.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        fit=fit,
        wording=wording,
        club=ours,
        years=years,
        entrant=entrant,
        leaver=leaver,
        gain=signings.with_points(gain, ours).row(0, named=True),
        parts=ratings.row(0, named=True),
        role=next(role.iter_rows(named=True), None),
        others=others.to_dicts(),
        p_playing=projection(warehouse, entrant["player_id"])["p_playing"][years - 1],
        chart=_chart(warehouse, [entrant, leaver]),
    )


def _signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def _blank_if_unknown(value: object) -> object:
    return "" if value is None else value


def _chart(warehouse: Warehouse, players: list[Row]) -> dict[str, Any]:
    """Points for SVG. Time is in years from the rating date."""
    day: dt.date = warehouse.fit["rating_date"]
    years_on = (pl.col("rating_date") - day).dt.total_days() / YEAR_DAYS
    pasts = [
        histories(warehouse, [each["player_id"]]).with_columns(at=years_on).filter(pl.col("at") >= -YEARS_BACK)
        for each in players
    ]
    aheads = [
        projection(warehouse, each["player_id"]).with_columns(pl.col("low", "high").fill_null(pl.col("rating")))
        for each in players
    ]
    values = np.concatenate(
        [[0], *(each["impact"] for each in pasts), *(each[end] for each in aheads for end in ("low", "high"))]
    )
    step = 0.05 if np.ptp(values) < 0.35 else 0.1
    ticks = step * np.arange(np.floor(values.min() / step), np.ceil(values.max() / step) + 1)

    def across(at: Any) -> Any:
        return np.interp(at, [-YEARS_BACK, YEARS_AHEAD[-1]], [LEFT, RIGHT]).round(1)

    def up(rating: Any) -> Any:
        return np.interp(rating, ticks[[0, -1]], [BOTTOM, TOP]).round(1)

    def line(at: pl.Series, ratings: pl.Series) -> str:
        return " ".join(f"{x},{y}" for x, y in zip(across(at), up(ratings), strict=True))

    return {
        "levels": [(up(tick), tick) for tick in ticks],
        "years": [(across(year), f"{day:%b} {day.year + year}") for year in range(-YEARS_BACK, YEARS_AHEAD[-1] + 1)],
        "today": across(0),
        "lines": [
            {
                "past": line(past["at"], past["impact"]),
                "ahead": line(ahead["years_ahead"], ahead["rating"]),
                "band": " ".join(
                    [line(ahead["years_ahead"], ahead["low"]), line(*ahead["years_ahead", "high"].reverse())]
                ),
            }
            for past, ahead in zip(pasts, aheads, strict=True)
        ],
    }
