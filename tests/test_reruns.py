"""Results belong to their inputs, and a run touches only what priornet wrote."""

import os
import shutil
import subprocess
import tarfile
import time

import pandas as pd
import pytest

import priornet
from support import EXAMPLE, ROOT, example_dataset, jobs_run, read_edges, snakemake

RELEASES = ["c57db9b", "de0891c"]
VALUES = pd.read_csv(EXAMPLE / "expression.tsv", sep="\t", index_col=0)
EDGES = "results/study/correlation/edges.tsv"


def config_of(**keys):
    return {"datasets": {"study": {"expression": "values.tsv", "methods": ["correlation"]} | keys}}


def assert_belongs(folder, **keys):
    expected = priornet.infer(folder / "values.tsv", method="correlation", **keys)
    pd.testing.assert_frame_equal(read_edges(folder / EDGES), expected, check_dtype=False)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    VALUES[:5].to_csv(folder / "values.tsv", sep="\t")
    snakemake(folder, config=config_of())
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    """A copy without .snakemake."""
    return shutil.copytree(finished, tmp_path / "copy", ignore=shutil.ignore_patterns(".snakemake"))


def test_contents_decide_and_dates_do_not(folder):
    (folder / "values.tsv").touch()
    assert "Nothing to be done" in snakemake(folder, config=config_of())
    VALUES[5:10].to_csv(folder / "values.tsv", sep="\t")
    os.utime(folder / "values.tsv", (1e9, 1e9))
    snakemake(folder, config=config_of())
    assert_belongs(folder)
    assert "G10" in (folder / "results/report.html").read_text()


@pytest.mark.parametrize("place", ["resources/tables/mine.tsv", "resources/downloads/mine.tsv"])
def test_a_users_file_among_priornets_own_is_judged_by_its_contents_too(folder, place):
    (folder / place).parent.mkdir(parents=True)
    for genes in (VALUES[:4], VALUES[5:10]):
        genes.to_csv(folder / place, sep="\t")
        os.utime(folder / place, (1e9, 1e9))
        snakemake(folder, EDGES, config=config_of(expression=place))
        assert set(read_edges(folder / EDGES).target) == set(genes.index)


def test_a_users_file_that_a_resource_would_overwrite_is_refused(folder):
    own = folder / "resources/tables/trrust.tsv"
    own.parent.mkdir(parents=True)
    own.write_text("G01\tG02\n")
    output = snakemake(folder, config=config_of(prior="resources/tables/trrust.tsv"), fails=True)
    assert "Write `resource:trrust`, or move your own file" in output and own.read_text() == "G01\tG02\n"


def test_a_copy_follows_a_new_setting_even_after_a_run_that_stopped(folder):
    snakemake(folder, "work/datasets.checked.json", config=config_of(max_genes=3))
    now = time.time()
    for path in folder.rglob("*"):  # as cp -r may leave them
        os.utime(path, (now, now))
    snakemake(folder, config=config_of(max_genes=3))
    assert_belongs(folder, max_genes=3)


def test_what_was_deleted_is_made_again_and_without_work_everything(folder):
    deleted = [folder / EDGES, folder / "results/study/audit.txt"]
    for path in deleted:
        path.unlink()
    assert "run_tasks" not in jobs_run(snakemake(folder, config=config_of()))
    deleted.append(folder / "results/study/figures/network.pdf")
    deleted[-1].unlink()
    assert jobs_run(snakemake(folder, config=config_of())) == ["describe", "report", "all"]
    assert all(path.exists() for path in deleted)
    shutil.rmtree(folder / "work")
    assert {"prepare", "run_tasks", "report"} <= set(jobs_run(snakemake(folder, config=config_of())))


def test_a_dropped_methods_tables_go_and_the_users_files_stay(folder):
    study = folder / "results/study"
    shutil.copytree(study / "correlation", study / "backup")
    own = [study / "figures/mine.png", study / "correlation/notes.txt"]
    for path in own:
        path.write_text("mine")
    shutil.rmtree(folder / "work")
    snakemake(folder, config=config_of(methods=["other"]) | {"methods": {"other": {"use": "correlation"}}})
    assert [path.read_text() for path in own] == ["mine"] * 2 and list(
        (study / "correlation").iterdir()
    ) == own[1:]
    assert (study / "backup/edges.tsv").read_bytes() == (study / "other/edges.tsv").read_bytes()


def test_an_edit_reruns_only_the_steps_that_use_that_code(tmp_path):
    clone = tmp_path / "a clone"
    for part in ("rules", "scripts", "config", "envs", "profiles"):
        shutil.copytree(ROOT / part, clone / part)
    shutil.copy(ROOT / "Snakefile", clone)
    config = {"datasets": {"study": example_dataset(methods=["correlation"])}}

    def run(edited=None):
        if edited:
            with (clone / "scripts/priornet" / edited).open("a") as file:
                file.write("# edited\n")
        return jobs_run(snakemake(tmp_path, config=config, root=clone))

    assert run().count("run_tasks") == 2
    assert run("report/curve_plots.py") == ["draw", "draw", "describe", "report", "all"]
    config["datasets"]["study"]["references"] = {"truth": str(EXAMPLE / "reference.tsv")}
    assert "run_tasks" not in run()
    assert run("regression/controls.py").count("run_tasks") == 1


@pytest.mark.parametrize("commit", RELEASES)
def test_a_folder_of_a_release_goes_on_with_its_config(tmp_path, commit):
    archive = subprocess.run(["git", "-C", ROOT, "archive", "-o", tmp_path / "release.tar", commit])
    if archive.returncode:
        pytest.skip("This copy has no history")
    with tarfile.open(tmp_path / "release.tar") as release:
        release.extractall(tmp_path / "release", filter="data")
    VALUES[:5].to_csv(tmp_path / "values.tsv", sep="\t")
    config = config_of(references={"truth": {"path": str(EXAMPLE / "reference.tsv"), "complete": True}})
    snakemake(tmp_path, config=config, root=tmp_path / "release")
    before = read_edges(tmp_path / EDGES)
    shutil.copy(tmp_path / "results/config.yaml", tmp_path / "saved.yaml")
    (tmp_path / "results/study/figures/mine.txt").write_text("mine")
    snakemake(tmp_path, config=config)
    after = read_edges(tmp_path / EDGES).replace({"support": {"none": "data"}})  # the changelog's step
    pd.testing.assert_frame_equal(after[before.columns], before)
    assert_belongs(tmp_path)
    assert (tmp_path / "results/study/figures/mine.txt").exists()
    snakemake(tmp_path, "--dry-run", "--configfile", tmp_path / "saved.yaml")
