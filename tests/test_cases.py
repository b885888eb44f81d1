"""Small files in the shape of public ones and of bug reports, each with its right result."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import priornet
from priornet import InputError
from priornet.loading.load import load_dataset
from support import ROOT, read_edges, supported

CASES = ROOT / "tests/cases"
TF_GENES = [("TFA", "G1"), ("TFB", "G2")]


def load(case, expression="../expression.tsv", **given):
    def placed(name):
        return CASES / case / name if isinstance(name, str) and "." in name else name

    loaded = load_dataset(placed(expression), **{key: placed(value) for key, value in given.items()})
    if loaded.audit.problems:
        raise InputError(" ".join(loaded.audit.problems))
    return loaded


def regulators(loaded):
    return [loaded.data.genes[i] for i in loaded.data.regulators]


@pytest.mark.parametrize(
    ("case", "file", "edges", "signs"),
    [
        ("celloracle-base-grn", "base.csv", [("G4", "G1"), *TF_GENES], [0, 0, 0]),
        ("dorothea-confidence", "dorothea.csv", TF_GENES, [1, -1]),
        ("omnipath-genesymbol", "omnipath.tsv", TF_GENES, [1, -1]),
        (
            "gmt",
            "targets.gmt",
            [(f"TF{t}", f"G{g}") for t, g in ["A1", "A3", "A4", "B2", "B3", "B4"]],
            [0] * 6,
        ),
        ("trrust-pmids", "trrust.tsv", [("TFA", f"G{g}") for g in "134"] + [("TFB", "G2")], [1, 0, 0, -1]),
        (
            "mode-coded-as-zero",
            "known.tsv",
            [(f"TF{t}", f"G{g}") for t, g in ["A1", "A3", "B2", "B4"]],
            [0] * 4,
        ),
    ],
)
@pytest.mark.parametrize("role", ["prior", "known"])
def test_public_networks_are_read_with_their_signs(case, file, edges, signs, role):
    loaded = load(case, **{role: file}, regulators=["TFA", "TFB", "G4"])
    assert supported(loaded.data) == dict(zip(edges, signs, strict=True))


def test_a_header_that_starts_with_the_target():
    with pytest.raises(InputError, match=r"'corr' may grade.*value: corr"):
        load("target-column-first", prior="prior.tsv")
    settled = {"path": CASES / "target-column-first/prior.tsv", "value": "corr"}
    for given in ({"prior": settled}, {"known": "prior.tsv"}):
        loaded = load("target-column-first", **given)
        assert list(supported(loaded.data)) == TF_GENES
        assert "TFA regulates G1, TFB regulates G2" in loaded.audit.text()


@pytest.mark.parametrize("role", ["prior", "known"])
def test_a_square_matrix_with_targets_in_rows(role):
    loaded = load("square-matrix-targets-in-rows", **{role: "prior.tsv"}, regulators="tf_names.tsv")
    assert list(supported(loaded.data)) == [("TFA", "G1"), ("TFA", "G3"), ("TFA", "G4"), ("TFB", "G2")]
    assert "regulators_in: rows" in loaded.audit.warnings[-1]


def test_lists_of_regulators():
    assert regulators(load("csv-with-semicolons", regulators="tfs.csv")) == ["G1", "G2", "TFA", "TFB"]
    marked = load("tf-table-with-non-tfs", regulators="tfs.tsv")
    assert regulators(marked) == ["TFA", "TFB"] and "left out 2 rows" in marked.audit.text()


def test_genes_match_through_the_tables_own_symbols():
    folder = CASES / "salmon-gene-name"
    edges = priornet.infer(folder / "counts.tsv", regulators=folder / "tfs.txt", scale="counts")
    assert set(edges.regulator) == {"ENSG90000000000", "ENSG90000000001"}
    assert set(edges.regulator_symbol) == {"TFA", "TFB"}


@pytest.mark.parametrize(
    ("case", "file", "given"),
    [
        ("cells-in-rows", "cells.tsv", {}),
        ("cells-in-rows", "cells.tsv", {"regulators": "tfs.txt"}),
        ("deseq2-statistics-as-samples", "results.csv", {}),
        ("nfcore-samplesheet-lanes", "../expression.tsv", {"samples": "samplesheet.csv"}),
    ],
)
def test_twelve_samples_of_six_genes(case, file, given):
    values, clean = (one.data.experiment.values for one in (load(case, file, **given), load(case)))
    np.testing.assert_array_equal(np.sort(values), np.sort(clean))


def test_the_inferelators_sheet_gives_two_series():
    read = load("inferelator-meta-data", samples="meta_data.tsv").data.experiment
    assert read.series.tolist() == [0] * 6 + [1] * 6 and read.times.tolist() == list(range(0, 180, 30)) * 2
    np.testing.assert_array_equal(
        read.values, pd.read_csv(CASES / "expression.tsv", sep="\t", index_col=0).sort_index()
    )


def test_silent_genes_do_not_count_towards_the_limit():
    assert len(load("over-60000-mostly-zero", "counts.tsv.gz", scale="counts").data.genes) == 6


@pytest.mark.parametrize(
    ("case", "given", "cause"),
    [
        ("counts-without-header", {"expression": "counts.tsv", "scale": "counts"}, "Add a header"),
        ("counts-without-names", {"expression": "counts.tsv", "scale": "counts"}, "column of gene names"),
        ("pseudotime-sheet", {"samples": "PseudoTime.csv"}, "time: PseudoTime1"),
    ],
)
def test_what_has_two_readings_is_refused(case, given, cause):
    with pytest.raises(InputError, match=cause):
        load(case, **given)


def test_ensembl_versions_from_a_config_saved_by_notepad(tmp_path, mirror):
    shutil.copytree(CASES / "ensembl-versions", tmp_path, dirs_exist_ok=True)
    config = (tmp_path / "config.yaml").rename(tmp_path / "config.yml")
    config.write_text("# 37 °C\n" + config.read_text(), encoding="utf-16")
    command = [sys.executable, "-c", "import priornet.cli; priornet.cli.main()", "run", "--cores", "1"]
    target = "results/ensv/bma-adaptive/edges.tsv"
    subprocess.run([*command, target], cwd=tmp_path, check=True, env=os.environ | {"PRIORNET_MIRROR": mirror})
    assert set(read_edges(tmp_path / target).regulator_symbol) == {"Myc", "Trp53"}
