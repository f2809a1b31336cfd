"""The contents of `plusminus.toml`."""

import datetime as dt
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from pm_pipeline.errors import PlusMinusError

Family = Literal["logistic", "random_forest", "gradient_boosting", "neural_network"]
FeedName = Literal[
    "opta", "statsperform", "statsbomb", "wyscout", "understat", "tables", "espn", "api-football", "transfermarkt"
]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class XgSettings(Section):
    source: Literal["model", "provider"] = Field(
        "model", description="`provider` uses the feed's own xG for the shots that have one"
    )
    open_play: Family = Field("logistic", description="Model family for shots with the foot")
    header: Family = Field("logistic", description="Model family for headers")
    free_kick: Family = Field("logistic", description="Model family for direct free kicks")
    penalty: Family = Field("logistic", description="Model family for penalties")


class TransfermarktSettings(Section):
    competitions: tuple[str, ...] | None = Field(
        None,
        description="Whose matches to read, by id or name, such as `GB1` or `Champions League`. Unset: all. "
        "With `[]`, only its players, values and tiers are used",
    )
    seasons: tuple[str, ...] | None = Field(None, description="Such as `2024-25`. Unset: all")
    last_seasons: int | None = Field(None, ge=1, description="Only so many, counted back from the newest in the files")


class FetchSettings(Section):
    transfermarkt: bool = Field(False, description="Fetch Transfermarkt's open data set")
    espn: tuple[str, ...] = Field((), description="ESPN's codes of leagues to follow, such as `eng.1`")
    api_football: tuple[int, ...] = Field((), description="API-Football's ids of leagues to follow, such as `39`")
    odds: tuple[str, ...] = Field((), description="football-data.co.uk's divisions to follow, such as `E0`")
    every_hours: float = Field(12, ge=0.01, le=24 * 366, description="How long the schedule waits between fetches")
    mirrors: dict[Literal["transfermarkt", "espn", "api_football", "odds"], str] = Field(
        {}, description="By source, another address with the same layout"
    )

    @property
    def named(self) -> list[str]:
        return [name for name in ("transfermarkt", "espn", "api_football", "odds") if getattr(self, name)]


def _postgres_address(url: str) -> str:
    if not re.match(r"postgres(ql)?(\+\w+)?://", url):
        raise ValueError("it must look like postgresql://user:password@host:5432/database")
    return url


def _redis_address(url: str) -> str:
    """Celery quotes an address that it cannot parse, or takes part of its password for the host."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if re.match(r"rediss?(\+\w+)?://", url) and parts.netloc.count("@") == url.count("@") and parts.port != 0:
            return url
    raise ValueError("it must look like redis://:password@host:6379/0, with /, ? or # in a password as %2F, %3F or %23")


class ClusterSettings(Section):
    postgres_url: Annotated[str, AfterValidator(_postgres_address)] = Field(description="Where Dagster keeps its state")
    broker_url: Annotated[str, AfterValidator(_redis_address)] = Field(
        description="The Redis server that hands runs to workers"
    )
    max_runs: int = Field(8, ge=1, description="Runs in flight at once, over all workers")


class Settings(Section):
    sources: tuple[str, ...] = Field((), description="Folders or files to watch, besides `landing/`")
    feed_preference: tuple[FeedName, ...] = Field(
        get_args(FeedName),
        description="Which feed's version of a match counts; one left out comes last",
    )
    rating_date: dt.date | None = Field(
        None, description="Learn and rate from matches before this date. Unset: the day after the last match"
    )
    window_days: int = Field(
        730,
        ge=1,
        le=36500,
        description="Who is rated: those who played in these days. The paper's ratings look no further back",
    )
    penalties: tuple[Positive, ...] = Field(
        (3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, 10000.0),
        min_length=1,
        max_length=32,
        description="Ridge penalties tried for `pm`, `xgpm` and `xppm`",
    )
    half_lives_days: tuple[Positive, ...] = Field(
        (120.0, 240.0, 480.0, 1213.0),
        min_length=1,
        max_length=16,
        description="Half-lives of time decay tried for them",
    )
    backtest_from: dt.date | None = Field(None, description="First day of the backtest. Unset: about the last season")
    use_valuations: bool = Field(True, description="Let `impact` and `club` use market values from before each date")
    use_fifa_ratings: bool = Field(True, description="Let them use EA FIFA's overall ratings where there is no value")
    use_odds: bool = Field(True, description="Let them use the odds of earlier matches. A match's own are never used")
    xg: XgSettings = XgSettings()
    transfermarkt: TransfermarktSettings = TransfermarktSettings()
    fetch: FetchSettings = FetchSettings()
    settle_seconds: float = Field(
        10, ge=0, le=3600, description="How long files must stay unchanged before the sensor reads them"
    )
    run_timeout_minutes: Positive = Field(120, description="A run under the daemon is stopped after this")
    cluster: ClusterSettings | None = None

    @property
    def choices(self) -> dict[str, Section]:
        """By provider, what to read of its files."""
        return {"transfermarkt": self.transfermarkt}

    def of_results(self) -> dict[str, Any]:
        """The settings that results depend on. The others may hold passwords, and are never published."""
        return self.model_dump(mode="json", include=set(RESULT_SETTINGS), warnings=False)

    def only(self, names: Collection[str]) -> "Settings":
        """A copy in which reading any other setting raises AttributeError."""
        copy = self.model_copy()
        for name in vars(self).keys() - set(names):
            del vars(copy)[name]
        return copy

    def with_overrides(self, overrides: Mapping[str, Any], origin: str) -> "Settings":
        return parse_settings(self.model_dump() | dict(overrides), origin)


RESULT_SETTINGS = tuple(
    name
    for name in Settings.model_fields
    if name not in ("sources", "transfermarkt", "fetch", "settle_seconds", "run_timeout_minutes", "cluster")
)


def parse_settings(values: Mapping[str, Any], origin: str) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = min(error.errors(), key=lambda each: each["type"] == "missing")  # a misspelt key is also a missing one
        key = ".".join(part for part in first["loc"] if isinstance(part, str))
        key = "…" if _may_be_secret(key) else key
        if first["type"] == "extra_forbidden":
            raise PlusMinusError(f"{origin}: unknown setting '{key}'") from None
        if first["type"] == "missing":
            raise PlusMinusError(f"{origin}: the setting '{key}' is missing") from None
        value = "" if key.startswith("cluster") or _may_be_secret(repr(first["input"])) else f" {first['input']!r}"
        raise PlusMinusError(
            f"{origin}: bad value{value} for '{key}': {first['msg'].removeprefix('Value error, ')}"
        ) from None


def _may_be_secret(text: str) -> bool:
    return "://" in text or "@" in text
