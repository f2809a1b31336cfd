"""The published warehouse, opened read-only."""

import json
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, Self

import duckdb
import polars as pl

from pm_pipeline.errors import PlusMinusError
from pm_pipeline.home import Home
from pm_pipeline.memo import Memo
from pm_pipeline.store.database import READING, sql

OPINIONS = {"values": "use_valuations", "fifa_ratings": "use_fifa_ratings", "odds": "use_odds"}


class Warehouse:
    """That of the folder `home`; by default PLUSMINUS_HOME, or ./plusminus-home.

    It goes on seeing the fit that was there when it was opened.
    """

    def __init__(self, home: str | Path | None = None) -> None:
        self.home, self.memo = Home.locate(home), Memo()  # the memo is for what many questions need
        if not any(path.exists() for path in self.home.warehouses):
            raise PlusMinusError(f"There is no warehouse in {self.home.root}: try `plusminus run PATH`, or --home.")
        # Attached, because connecting by path would share any older file that this process still has open.
        self._database, self._turn = duckdb.connect(config=READING), Lock()  # it answers one thread at a time
        for path in self.home.warehouses:  # one that was waiting may have just been swapped in
            if not (cause := self._attach(path)):
                return
        raise PlusMinusError(f"{path} cannot be opened ({cause}). If it is damaged, `plusminus run` makes it again.")

    def _attach(self, path: Path) -> str | None:
        """Or say why not."""
        try:
            size = path.stat().st_size
            self._database.execute(
                f"ATTACH {duckdb.ConstantExpression(str(path))} AS published (READ_ONLY, TYPE duckdb)"
            )
        except (duckdb.Error, FileNotFoundError) as error:
            return str(error).partition("\n")[0]
        if self._database.sql(f"FROM pragma_database_size() WHERE total_blocks * block_size > {size}").fetchall():
            self._database.execute("DETACH published")
            return "it is cut short"
        self._database.execute("USE published")
        if self._database.sql("FROM fit WHERE format_version = '1'").fetchall():
            self._database.execute(sql("queries/as_format_1"))
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def query(self, name: str, **parameters: Any) -> pl.DataFrame:
        """Run `sql/queries/<name>.sql`."""
        return self._rows(sql(f"queries/{name}"), parameters)

    def tables(self) -> pl.DataFrame:
        """Each table's name, rows and description."""
        return self.query("tables")

    def table(self, name: str) -> pl.DataFrame:
        if name not in self._names:
            raise PlusMinusError(f"There is no table {name!r}. There are: {', '.join(self.tables()['name'])}.")
        return self._rows(f'FROM "{name}"')

    def _rows(self, query: str, parameters: dict[str, Any] | None = None) -> pl.DataFrame:
        with self._turn:
            return self._database.sql(query, params=parameters).pl()

    @cached_property
    def _names(self) -> set[str]:
        return set(self._rows("SHOW TABLES")["name"])

    @cached_property
    def fit(self) -> dict[str, Any]:
        """The `fit` table's row, what the data can support, and which outside opinions impact used."""
        fit = self.table("fit").row(0, named=True) | self.query("coverage").row(0, named=True)
        settings = json.loads(fit["settings"])
        uses = {
            f"uses_{name}": fit[f"has_{name}"] and settings.get(setting, False) for name, setting in OPINIONS.items()
        }
        return fit | uses | {"window_days": settings["window_days"]}

    @cached_property
    def player_names(self) -> pl.DataFrame:
        return self.query("player_names")

    @cached_property
    def units(self) -> dict[str, str]:
        """What each rating model counts, whether or not it had data."""
        return dict(self.table("models").filter(is_baseline=False).select("model", "unit").rows())

    def require_model(self, model: str) -> None:
        if model not in (models := self.fit["models"] or []):
            others = f"There are: {', '.join(models)}." if models else "Nothing could be rated: see `plusminus status`."
            raise PlusMinusError(f"This warehouse has no {model!r} ratings. {others}")
