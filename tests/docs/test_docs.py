"""The docs' examples run, their links lead somewhere, and the reference pages are current."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap

import pytest

from pm_pipeline.fetching import espn
from pm_pipeline.fetching.host import now
from pm_pipeline.home import Home
from pm_pipeline.linking.overrides import read_overrides
from tests.support.current_formats import espn_scoreboard
from tests.support.homes import plusminus
from tests.support.reference import DOCS, pages
from tests.support.site import site

PAGES = [DOCS.parent / "README.md", *DOCS.glob("*.md")]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    return [textwrap.dedent(block) for block in found]


def run_examples(page, folder, mirror=None):
    """How many ran. Every fetch goes to the mirror."""
    shutil.copytree(DOCS / "template", folder / "docs" / "template", dirs_exist_ok=True)
    options = {"cwd": folder, "env": os.environ | {"BROWSER": "true", "no_proxy": "127.0.0.1"}}
    lines = [shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines()]
    results = [
        plusminus(*words[1:], *["--base-url", mirror] * (words[1] == "fetch"), **options)
        for words in lines
        if words[:1] == ["plusminus"]
    ]
    results += [
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)
        for code in blocks(page, "python")
    ]
    assert [result for result in results if result.returncode] == []
    return len(results)


def test_the_reference_pages_are_current():
    assert [path.name for path, text in pages().items() if path.read_text(encoding="utf-8") != text] == [], (
        "run `make docs`"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_files_are_valid(tmp_path):
    for text in blocks("settings.md", "toml") + blocks("unattended.md", "toml") + blocks("sources.md", "toml"):
        (tmp_path / "plusminus.toml").write_text(text, encoding="utf-8")
        assert Home.locate(tmp_path).settings().model_fields_set
    (tmp_path / "links.csv").write_text(blocks("feeds.md", "csv")[0], encoding="utf-8")
    assert read_overrides(tmp_path / "links.csv").height == 5


@pytest.mark.slow
def test_the_template_is_rated(tmp_path):
    assert run_examples("own-data.md", tmp_path) == 2


@pytest.mark.slow
def test_the_tutorial_and_the_readme_run_on_real_matches(real_data, tmp_path):
    with site() as host:
        host.files = {path.name: path.read_bytes() for path in (real_data / "transfermarkt" / "rebuilt").iterdir()}
        host.files[f"{now().year % 100 - 1}{now().year % 100}/E0.csv"] = (real_data / "odds/2122/E0.csv").read_bytes()
        host.files |= {
            f"{league}/scoreboard?dates={now():%Y%m%d}": json.dumps(espn_scoreboard()) for league in espn.BIG_FIVE
        }
        assert [
            run_examples(page, tmp_path, host.url) > 0
            for page in ("tutorial.md", "../README.md", "tables.md", "forecasts.md", "workbench.md", "recruiting.md")
        ] == [True] * 6
    assert (tmp_path / "shortlist.xlsx").exists()
