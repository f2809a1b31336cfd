"""The product outside its checkout, and Dagster's own command inside it."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from pm_pipeline.home import Home
from tests.support.servers import daemon

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_works_once_installed(origin, tmp_path):
    source, python = tmp_path / "source", tmp_path / "venv" / "bin" / "python"
    shutil.copytree(
        CHECKOUT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "build", "plusminus-*")
    )
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source], check=True)
        target = next(tmp_path.glob("*.whl"))
    else:
        for step in (["init"], ["add", "."], ["commit", "-m", "All"]):
            subprocess.run(
                ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *step], cwd=source, check=True
            )
        target = f"git+{source.as_uri()}"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--no-deps", target], check=True)
    # The dependencies are borrowed. The checkout is not: only a site folder's own .pth files are followed.
    packages = Path(sysconfig.get_path("purelib", vars={"base": tmp_path / "venv"}))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    shutil.rmtree(source)
    demo = subprocess.run([python.with_name("plusminus"), "demo"], cwd=tmp_path, capture_output=True, text=True)
    assert demo.returncode == 0, demo.stderr
    assert all(
        words in demo.stdout for words in ("Simulated Player", "plusminus fetch transfermarkt", "report/index.html")
    )


def test_dagster_dev_loads_from_the_checkout(tmp_path):
    home = Home.locate(tmp_path / "home")
    command = [sys.executable, "-m", "dagster", "dev", "-w", "workspace.yaml", "--host", "127.0.0.1"]
    with daemon(home, command, cwd=CHECKOUT, env=os.environ | {"PLUSMINUS_HOME": str(home.root)}) as ui:
        assert "landing" in ui.until_it_says("No matches yet")
