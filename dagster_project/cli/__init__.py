"""The `plusminus` command. Each command imports what it needs when it runs, so that the quick ones stay quick."""

import io
import sys

import typer

from dagster_project.cli import fetching, forecasts, lists, questions, running, signings
from dagster_project.cli.repeats import Command

PANELS = {
    "Make ratings": (running.demo, running.run, running.status, running.ui, running.backtest, running.study),
    "Ask about them": (
        lists.top,
        questions.player,
        questions.compare,
        questions.pairs,
        questions.leagues,
        questions.export,
        questions.report,
    ),
    "Recruit": (signings.squad, lists.replace, signings.lineup, signings.brief),
    "Look ahead": (forecasts.predict, forecasts.fixtures, forecasts.season),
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
        app.command(cls=Command, rich_help_panel=panel)(command)
app.add_typer(fetching.app, name="fetch", rich_help_panel="Make ratings")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected on Windows, it would have a code page that lacks `ć`
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app()
    except Exception as error:
        from dagster_project.cli.failures import message_for
        from dagster_project.cli.output import tell

        if (message := message_for(error)) is None:
            raise
        tell(f"Error: {message}")
        sys.exit(1)
