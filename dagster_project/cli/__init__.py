"""The `plusminus` command. Each command imports what it needs when it runs, so that the quick ones stay quick."""

import sys

import typer

from dagster_project.cli import fetching, questions, running
from pm_pipeline.errors import PlusMinusError

PANELS = {
    "Make ratings": (running.demo, running.run, running.status, running.ui, running.backtest, running.study),
    "Ask about them": (
        questions.top,
        questions.player,
        questions.compare,
        questions.lineup,
        questions.pairs,
        questions.predict,
        questions.leagues,
        questions.export,
        questions.report,
    ),
    "More": (running.simulate, running.worker),
}

app = typer.Typer(
    help="Plus-minus player ratings for soccer. Start with `plusminus demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
for panel, commands in PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(fetching.app, name="fetch", rich_help_panel="Make ratings")


def main() -> None:
    try:
        app()
    except Exception as error:
        import duckdb

        from dagster_project.cli.output import tell

        if not isinstance(error, PlusMinusError | OSError | duckdb.OperationalError | duckdb.FatalException):
            raise
        tell(f"Error: {error}")
        sys.exit(1)
