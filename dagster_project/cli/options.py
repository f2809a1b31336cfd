"""Options that several commands share."""

import datetime as dt
from pathlib import Path
from typing import Annotated, Literal

import typer

from pm_pipeline.spans import MOST_SEASONS

LEAST_EUROS = 1000
NAME_HELP = "A name, in any case and with or without accents, or an id"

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


def euros_option(name: str, description: str) -> float:
    def parse(text: str) -> float:
        from pm_pipeline.feeds.tabular.cells import euros

        try:
            value = euros(text)
        except ValueError:
            raise typer.BadParameter(f"{text!r} is not a sum in euros, such as 15m or 800k") from None
        if 0 < value < LEAST_EUROS:
            raise typer.BadParameter(f"that is {value:g} euros. For millions, write {value:g}m")
        return value

    return typer.Option(name, parser=parse, metavar="EUROS", help=description)


LeagueOption = Annotated[
    list[str] | None, typer.Option(help="Part of its name will do, such as France. Repeat it for more")
]
MinAgeOption = Annotated[int | None, typer.Option(min=0, max=99, help="In whole years, on the rating date")]
MaxAgeOption = Annotated[int | None, typer.Option(min=0, max=99, help="24 for players under 25")]
MinMinutesOption = Annotated[
    int | None, typer.Option(min=0, max=10**6, help="Default: 900, or less if the data is short")
]
ContractOption = Annotated[
    dt.date | None, date_option("--contract-ends-by", "Only players whose contract ends by DATE")
]
YearsOption = Annotated[int, typer.Option(min=1, max=MOST_SEASONS, help="The length of the contract")]
InactiveOption = Annotated[
    bool, typer.Option("--include-inactive", help="Also players who have not played for 300 days")
]
OutputOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the list: .csv, .xlsx or .parquet")]
