"""Options that several commands share."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Literal

import typer

Format = Literal["table", "csv", "json"]

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home", metavar="DIR", help="Where everything is kept. Default: PLUSMINUS_HOME, or ./plusminus-home"
    ),
]
FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the table")]
ModelOption = Annotated[str, typer.Option(help="impact, the paper's pm, xgpm or xppm, or any other in `models`")]


def date_option(name: str, description: str) -> dt.date:
    def parse(text: str) -> dt.date:
        try:
            return dt.date.fromisoformat(text)
        except ValueError:
            raise typer.BadParameter(f"{text!r} is not a date such as 2024-01-31") from None

    return typer.Option(name, parser=parse, metavar="DATE", help=description)
