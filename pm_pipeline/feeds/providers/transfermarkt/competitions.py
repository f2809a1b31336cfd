"""Transfermarkt's competitions: their names, kinds and tiers, and which of them the user wants."""

from collections import Counter

import polars as pl

from pm_pipeline.errors import FeedError
from pm_pipeline.feeds.providers.transfermarkt.tables import Tables
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.names import fold
from pm_pipeline.settings import TransfermarktSettings
from pm_pipeline.table import INT, TEXT

# Where the table's name is a sponsor's, or is not what people and other feeds call it.
NAMES = {
    "GB1": "England Premier League", "ES1": "Spain La Liga", "L1": "Germany Bundesliga", "IT1": "Italy Serie A",
    "FR1": "France Ligue 1", "PO1": "Portugal Primeira Liga", "NL1": "Netherlands Eredivisie",
    "BE1": "Belgium Pro League", "DK1": "Denmark Superliga", "GR1": "Greece Super League",
    "RU1": "Russia Premier League", "SC1": "Scotland Premiership", "TR1": "Turkey Super Lig",
    "UKR1": "Ukraine Premier League", "FAC": "England FA Cup", "CGB": "England EFL Cup", "CDR": "Spain Copa del Rey",
    "DFB": "Germany DFB-Pokal", "CIT": "Italy Coppa Italia", "NLP": "Netherlands KNVB Cup", "DKP": "Denmark Cup",
    "SFA": "Scotland Cup", "GRP": "Greece Cup", "RUP": "Russia Cup", "UKRP": "Ukraine Cup",
    "POCP": "Portugal League Cup", "CL": "UEFA Champions League", "CLQ": "UEFA Champions League Qualifying",
    "EL": "UEFA Europa League", "ELQ": "UEFA Europa League Qualifying", "UCOL": "UEFA Conference League",
    "ECLQ": "UEFA Conference League Qualifying", "USC": "UEFA Super Cup", "KLUB": "FIFA Club World Cup",
    "FIWC": "World Cup", "EURO": "European Championship",
}  # fmt: skip
KINDS = {"domestic_league": "league", "national_team_competition": "international"}  # the others are cups
TIERS = {f"{word}_tier": tier for tier, word in enumerate(("first", "second", "third", "fourth", "fifth"), 1)}


def described(tables: Tables) -> pl.DataFrame:
    """`competition_id`, `league`, `type`, `country` and `tier`."""
    sheet = tables.sheet("competitions")
    rows = pl.DataFrame(
        [sheet.text(column) for column in ("competition_id", "name", "type", "sub_type", "country_name")]
    )
    rows = rows.drop_nulls("competition_id").unique("competition_id", keep="first", maintain_order=True)
    names = {
        code: NAMES.get(code) or " ".join(filter(None, [country, (slug or code).replace("-", " ").title()]))
        for code, slug, country in rows.select("competition_id", "name", "country_name").rows()
    }
    uses = Counter(names.values())
    return rows.select(
        "competition_id",
        league=pl.Series([f"{name} {code}" if uses[name] > 1 else name for code, name in names.items()], dtype=TEXT),
        type="type",
        country="country_name",
        tier=pl.col("sub_type").str.to_lowercase().replace_strict(TIERS, default=None, return_dtype=INT),
    )


def chosen(
    listed: pl.DataFrame, competitions: pl.DataFrame, choice: TransfermarktSettings, folder: str
) -> pl.DataFrame:
    if choice.last_seasons:
        listed = listed.filter(pl.col("first_year") > pl.col("first_year").max() - choice.last_seasons)
    if choice.seasons is not None:
        try:
            seasons = [cells.season(season) for season in choice.seasons]
        except ValueError as error:
            raise FeedError(f"{folder}: one of `seasons` under [transfermarkt] {error}") from None
        # 2024 is also the season that starts in it, and 2024-25 also Transfermarkt's season 2024 in Brazil.
        years = [int(season[:4]) for season in seasons]
        is_year = ~pl.col("season").str.contains("-") & pl.lit(all("-" not in season for season in seasons))
        listed = listed.filter(pl.col("season").is_in(seasons) | (pl.col("first_year").is_in(years) & ~is_year))
    if choice.competitions is not None:
        known = dict(
            pl.concat(each.select("competition_id", "league") for each in (competitions, listed)).drop_nulls().rows()
        )
        listed = listed.filter(
            pl.col("competition_id").is_in([_meant(each, known, folder) for each in choice.competitions])
        )
    return listed


def _meant(typed: str, known: dict[str, str], folder: str) -> str:
    """By id, by name, or by the end of one name alone."""
    found = [code for code, name in known.items() if fold(typed) in (fold(code), fold(name))]
    found = found or [code for code, name in known.items() if fold(name).endswith(f" {fold(typed)}")]
    if len(found) != 1:
        options = ", ".join(f"{code} ({known[code]})" for code in sorted(found or known))
        raise FeedError(
            f"{folder}: {typed!r}, in `competitions` under [transfermarkt], "
            f"{'could be any' if found else 'is none'} of {options}"
        )
    return found[0]
