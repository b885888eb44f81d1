"""The installed package, and the commands and code that the manual shows."""

import os
import re
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import priornet
from priornet.methods.registry import METHODS
from support import EXAMPLE, ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """An environment whose priornet comes from a wheel, in a folder that must stay untouched."""
    folder = tmp_path_factory.mktemp("site")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    ZipFile(next(folder.glob("*.whl"))).extractall(folder)
    before = set(folder.rglob("*"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    yield os.environ | {"PYTHONPATH": str(folder), "PATH": path, "PYTHONDONTWRITEBYTECODE": "1"}
    assert set(folder.rglob("*")) == before


def shell(script, folder, environment):
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stdout + done.stderr


def test_the_readmes_own_data_commands_end_in_the_report(installed, tmp_path):
    (script,) = (block for block in blocks("README.md", "bash") if "priornet init" in block)
    output = shell(re.sub(r"(?m)^.*pip install.*\n", "", script), tmp_path, installed)
    assert installed["PYTHONPATH"] in output and (tmp_path / "demo/results/report.html").exists()
    assert shell("priornet --version", tmp_path, installed) == f"priornet {priornet.__version__}\n"
    (tmp_path / "demo/config.yaml").write_text("mine")
    assert "would overwrite" in shell("! priornet init demo", tmp_path, installed)
    assert (tmp_path / "demo/config.yaml").read_text() == "mine"
    for code in blocks("README.md", "python") + blocks("docs/python.md", "python"):
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path / "demo", env=installed, check=True)


def test_the_tutorial(installed, mirror, tmp_path):
    output = shell("\n".join(blocks("docs/tutorial.md", "bash")), tmp_path, installed)
    results = tmp_path / "liver/results/liver"
    drivers = pd.read_csv(results / "regulators.tsv", sep="\t", index_col="symbol")[:5]
    assert (drivers.q_value[["Clock", "Arntl"]] < 0.05).all()
    riser = pd.read_csv(results / "contrasts.tsv", sep="\t").iloc[0]
    assert (riser.symbol, riser.effect > 0, riser.q_value < 0.05) == ("Ppara", True, True)
    assert "\t1\tClock\tDbp\tboth\n" in output
    assert pd.read_csv(results / "activities.tsv", sep="\t", index_col=0).shape[1] == 36


def test_the_examples_count_table_and_sheet_are_read():
    edges = priornet.infer(
        EXAMPLE / "rnaseq_counts.tsv",
        EXAMPLE / "rnaseq_samples.csv",
        EXAMPLE / "binding.tsv",
        EXAMPLE / "regulators.txt",
        scale="counts",
    )
    assert edges.selected.sum() > 10 and edges.prior.notna().all()


def test_the_manual_names_every_method_and_option_and_its_links_hold():
    manual = (ROOT / "docs/methods.md").read_text()
    for name, method in METHODS.items():
        assert all(f"`{word}`" in manual for word in (name, *type(method.options).model_fields))
    for page in [ROOT / "README.md", ROOT / "config/README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
