"""The reference pages, written from the code. `make docs` saves them, and a test checks that it was run."""

import json
from pathlib import Path

import typer.main

from dagster_project.cli import app
from pm_pipeline.settings import ClusterSettings, FetchSettings, Settings, TransfermarktSettings, XgSettings
from pm_pipeline.store.schema import WAREHOUSE_TABLES

DOCS = Path(__file__).parents[2] / "docs"
MARK = "<!-- `make docs` writes the rest from the code. -->\n"
TYPES = {
    "String": "text",
    "Int32": "integer",
    "Float64": "number",
    "Boolean": "boolean",
    "Date": "date",
    "Datetime": "timestamp",
    "List": "list",
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return (
        "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines) if rows else ""
    )


def commands(group=None, prefix="plusminus"):
    text = ""
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            text += commands(command, f"{prefix} {name}")
            continue
        rows, usage = [], f"{prefix} {name}"
        for each in command.params:
            is_argument = each.param_type_name == "argument"
            if is_argument:
                usage += f" {each.name.upper()}" if each.required else f" [{each.name.upper()}]"
            default = f" (default {each.default})" if each.default and not isinstance(each.default, bool) else ""
            if each.help and each.name != "home":
                rows.append(
                    [
                        f"`{each.name.upper() if is_argument else ', '.join(each.opts + each.secondary_opts)}`",
                        each.help + default,
                    ]
                )
        text += f"\n## `{usage}`\n\n{command.help}\n" + ("\n" + table(["Option", "Meaning"], rows) if rows else "")
    return text


def settings():
    text = ""
    sections = {
        "xg": XgSettings,
        "transfermarkt": TransfermarktSettings,
        "fetch": FetchSettings,
        "cluster": ClusterSettings,
    }
    for title, section in ({"Top level": Settings} | {f"`[{name}]`": each for name, each in sections.items()}).items():
        rows = [
            [
                f"`{name}`",
                "required" if each.is_required() else "" if each.default is None else f"`{json.dumps(each.default)}`",
                each.description,
            ]
            for name, each in section.model_fields.items()
            if each.description
        ]
        text += f"\n## {title}\n\n" + table(["Key", "Default", "Meaning"], rows)
    return text


def tables():
    return "".join(
        f"\n## `{each.name}`\n\n{each.description}.\n\n"
        + table(
            ["Column", "Type", "Meaning"],
            [[f"`{name}`", TYPES[type(dtype).__name__], comment] for name, (dtype, comment) in each.columns.items()],
        )
        for each in WAREHOUSE_TABLES
    )


def pages():
    paths = {DOCS / f"{write.__name__}.md": write for write in (commands, settings, tables)}
    return {path: path.read_text(encoding="utf-8").partition(MARK)[0] + MARK + write() for path, write in paths.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
