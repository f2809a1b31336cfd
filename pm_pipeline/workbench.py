"""Trying an idea against the backtest. Nothing is written, and a home is only read."""

import datetime as dt
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from pm_pipeline.cache import Cache
from pm_pipeline.errors import PlusMinusError
from pm_pipeline.evaluation.backtest import forecast_from
from pm_pipeline.evaluation.calendar import default_backtest_start
from pm_pipeline.evaluation.scores import score_forecasts
from pm_pipeline.evaluation.trial import Trial
from pm_pipeline.evaluation.walk_forward import TargetModels, WalkForward
from pm_pipeline.feeds.schema import MATCHES, PEOPLE
from pm_pipeline.feeds.tabular import cells
from pm_pipeline.feeds.tabular.dates import read_dates
from pm_pipeline.feeds.tabular.sheet import Sheet, sheet_from_frame
from pm_pipeline.frames import as_polars
from pm_pipeline.linking.clusters import same_as
from pm_pipeline.linking.schema import LINKS
from pm_pipeline.progress import progress
from pm_pipeline.queries.warehouse import Warehouse
from pm_pipeline.ratings.design.arrays import Targets
from pm_pipeline.ratings.design.outside import SIGNAL, Outside
from pm_pipeline.ratings.design.timeline import Timeline
from pm_pipeline.ratings.model import RatingModel
from pm_pipeline.ratings.models import MODELS
from pm_pipeline.settings import Settings, parse_settings
from pm_pipeline.steps import matches, outside
from pm_pipeline.steps.in_memory import run_on
from pm_pipeline.stints import schema
from pm_pipeline.stints.corpus import Corpus
from pm_pipeline.table import FLOAT, TEXT

OUTSIDE_TABLES = ("odds", "valuations", "fifa_ratings", "leagues", "transfers")


@dataclass(frozen=True)
class Workbench:
    corpus: Corpus  # the matches, stints, appearances and shots, from which to work out a signal or a target
    settings: Settings
    _outside: Outside
    _keeper_ratings: pl.DataFrame
    _links: pl.DataFrame
    _learned: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of_home(cls, home: str | Path | None = None, **settings: Any) -> "Workbench":
        """From what the folder `home` has published. `settings` take the place of those that it was made with."""
        with Warehouse(home) as published:
            if published.fit["format_version"] == "1":
                raise PlusMinusError(
                    f"{published.home.root} was made by an earlier release: `plusminus run` renews it."
                )
            chosen = parse_settings(json.loads(published.fit["settings"]) | settings, "Workbench")
            kinds = (
                MATCHES,
                schema.STINTS,
                schema.APPEARANCES,
                schema.GOALS,
                schema.DISMISSALS,
                schema.PLACED_SHOTS,
                PEOPLE,
            )
            names = {"placed_shots": "shots", "people": "players"}
            corpus = Corpus.of(
                {each.name: each.conform(published.table(names.get(each.name, each.name))) for each in kinds}
            )
            known = Outside(**{name: published.table(name) for name in OUTSIDE_TABLES})
            return cls(corpus, chosen, known, published.table("keeper_ratings"), published.table("links"))

    @classmethod
    def of_frames(cls, **tables_and_settings: Any) -> "Workbench":
        """From plain tables and settings, named as for `rate`."""
        names = ("matches", "lineups", "events", "shots", "players", "valuations", "leagues")
        tables = {name: tables_and_settings.pop(name, None) for name in names}
        run = run_on(tables, tables_and_settings, "Workbench")
        for step in (*outside.outside.needs, matches.keeper_skills):
            run.bring_up_to_date(step)
        known = run.view(outside.all_outside)
        return cls(run.view(matches.corpus), run.settings, known, run.view(matches.keeper_ratings), LINKS.from_rows())

    def backtest(
        self, model: str | RatingModel = "impact", *, signal: Any = None, target: Any = None, **settings: Any
    ) -> Trial:
        """Forecast every match from `backtest_from` on, exactly as `plusminus backtest` does, with one model.

        `model` is a name in the `models` table, or a `RatingModel` of your own.
        `signal` has `player_id`, `date` and `value`. Impact learns its weight, and uses a value from the day after its
        date. A player with none counts as average.
        `target` has `match_id`, `stint`, `home` and `away`: what each side produced, in goals, in place of xG.
        `settings` are those of plusminus.toml, for this trial.
        """
        chosen, its_model = self.settings.with_overrides(settings, "backtest()"), _model_named(model)
        corpus = self.corpus.before(chosen.rating_date or dt.date.max)
        first = chosen.backtest_from or (
            default_backtest_start(corpus.matches["date"]) if corpus.matches.height else None
        )
        if not (first and corpus.matches.height and corpus.first_date < first < corpus.day_after):
            raise PlusMinusError("Set `backtest_from` to a day that has matches both before it and on or after it.")
        if signal is not None and isinstance(model, str) and not model.startswith("impact"):
            raise PlusMinusError(f"Only impact, or a model of your own, can use a signal: {model} cannot.")
        walk = replace(self, corpus=corpus, settings=chosen).walk_forward(
            [its_model], self._signal(signal, first), None if target is None else self._target(target, corpus)
        )
        forecasts = forecast_from(walk, first)
        if forecasts.is_empty():
            raise PlusMinusError(f"{its_model.name} has nothing to learn from before {first}.")
        played = corpus.matches.with_columns(has_shots=True)
        scores = score_forecasts(forecasts, self._outside.odds, played, against=its_model.name)["backtest_scores"]
        return Trial(forecasts, scores, played)

    def walk_forward(
        self, models: Sequence[RatingModel], signal: pl.DataFrame | None = None, target: np.ndarray | None = None
    ) -> WalkForward:
        """What could be known on any earlier day, for tests other than the backtest."""
        known = replace(
            self._outside.as_allowed(self.settings), signal=SIGNAL.from_rows() if signal is None else signal
        )
        timeline = Timeline.of(self.corpus, known)
        return _Walk(
            timeline,
            self._keeper_ratings,
            self.settings,
            Cache(),
            progress,
            models=models,
            own=target,
            learned=self._learned,
        )

    def _signal(self, signal: Any, first: dt.date) -> pl.DataFrame:
        """In standard deviations of the values from before the backtest."""
        if signal is None:
            return SIGNAL.from_rows()
        sheet = sheet_from_frame("signal", as_polars("signal", signal))
        sheet.require(*SIGNAL.columns)
        ids = self._ids(sheet, "player_id", self.corpus.appearances["player_id"], "player")
        rows = pl.DataFrame([ids, read_dates(sheet, "date", required=True), sheet.numbers("value")])
        _refuse_flaws(sheet)
        rows = rows.drop_nulls().group_by("player_id", "date").agg(pl.col("value").sort().mean()).sort(pl.all())
        earlier = rows.filter(pl.col("date") < first)["value"].to_numpy()
        if not len(earlier) or not earlier.std():
            raise PlusMinusError(f"signal: it needs differing values from before {first}, which set its scale.")
        return rows.with_columns((pl.col("value") - earlier.mean()) / earlier.std())

    def _target(self, target: Any, corpus: Corpus) -> np.ndarray:
        """By stint and side. It is 0 in a stint with no row, and NaN in a match with none."""
        sheet = sheet_from_frame("target", as_polars("target", target))
        sheet.require("match_id", "stint", "home", "away")
        ids = self._ids(sheet, "match_id", self.corpus.matches["match_id"], "match")
        rows = pl.DataFrame([ids, *(sheet.numbers(name, required=True) for name in ("stint", "home", "away"))])
        _refuse_flaws(sheet)
        stints = corpus.stints.select("match_id", pl.col("stint").cast(FLOAT))
        found = stints.join(rows.group_by(stints.columns).sum(), on=stints.columns, how="left", maintain_order="left")
        return found.select(
            pl.when(pl.col("home").count().over("match_id") > 0).then(pl.col("home", "away").fill_null(0))
        ).to_numpy()

    def _ids(self, sheet: Sheet, column: str, known: pl.Series, kind: str) -> pl.Series:
        """Ours, for ids with or without their feed."""
        ours = {each: each for each in known.unique()} | same_as(self._links, kind)
        bare = pl.DataFrame({"id": [each.partition(":")[2] for each in ours], "ours": list(ours.values())}).unique()
        ours |= dict(bare.unique("id", keep="none").rows())
        ids = sheet.parse(column, cells.identifier, TEXT, required=True).replace_strict(
            ours, default=None, return_dtype=TEXT
        )
        if not ids.count():
            raise PlusMinusError(f"{sheet.origin}: no {column} is one of these matches', such as {known[0]}.")
        return ids


@dataclass(frozen=True)
class _Walk(WalkForward):
    """Trials share the xG and in-play models, which depend on little that they change."""

    own: np.ndarray | None = None
    learned: dict[str, Any] = field(default_factory=dict)

    def target_models(self, date: dt.date) -> TargetModels:
        if (key := f"{date} {self.settings.xg}") not in self.learned:
            self.learned[key] = super().target_models(date)
        return self.learned[key]

    def targets(self, models: TargetModels, until: dt.date) -> Targets:
        usual = super().targets(models, until)
        return usual if self.own is None else replace(usual, xg=self.own)


def _model_named(model: str | RatingModel) -> RatingModel:
    if found := [model] if isinstance(model, RatingModel) else [each for each in MODELS if each.name == model]:
        return found[0]
    raise PlusMinusError(f"There is no model {model!r}. There are: {', '.join(each.name for each in MODELS)}.")


def _refuse_flaws(sheet: Sheet) -> None:
    if flaw := sheet.first_flaws().drop_nulls().first():
        raise PlusMinusError(f"{sheet.origin}, {flaw!s}")
