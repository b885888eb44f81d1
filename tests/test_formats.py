"""Encodings, workbooks, and the formats of the field."""

import gzip
import zipfile

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

import priornet
from priornet import InputError
from priornet.loading.load import load_dataset
from priornet.sources.gene_names import read_aliases
from support import supported

GENES = ["TFA", "TFB", "G1", "G2", "G3", "Gé"]
VALUES = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (6, 12)).round(4), GENES).add_prefix("s")
COUNTS = pd.DataFrame(np.random.default_rng(0).poisson(3, (6, 40)), GENES).add_prefix("cell")


def read(expression=VALUES, **given):
    loaded = load_dataset(expression, **given)
    assert not loaded.audit.problems
    return loaded.data


def assert_same(data, clean):
    assert sorted(data.experiment.symbols) == clean.genes
    np.testing.assert_allclose(
        data.experiment.values[np.argsort(data.experiment.symbols)], clean.experiment.values
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_excels_encodings(tmp_path, encoding):
    VALUES.to_csv(tmp_path / "a.txt", sep="\t", encoding=encoding, lineterminator="\r\n")
    assert_same(read(tmp_path / "a.txt"), read())


def test_a_point_that_may_mark_thousands_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("gene;a;b;c\nA;1.022;393;12\nB;200;2.500;31\n")
    with pytest.raises(InputError, match="decimals or thousands"):
        priornet.infer(tmp_path / "a.csv", scale="counts")


def test_a_worksheet_is_chosen_by_name_or_asked_for(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        (VALUES + 1).to_excel(book, sheet_name="raw")
        VALUES.to_excel(book, sheet_name="normalised")
        pd.DataFrame({"tf": ["TFA"], "target": "G1"}).to_excel(book, sheet_name="Known", index=False)
    with pytest.raises(InputError, match=r"'raw', 'normalised'.*sheet: raw"):
        priornet.infer(tmp_path / "a.xlsx")
    data = read({"path": tmp_path / "a.xlsx", "sheet": "normalised"}, known=tmp_path / "a.xlsx")
    assert_same(data, read())
    assert supported(data) == {("TFA", "G1"): 0}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a.zip", "archive. Unpack"),
        ("a.rds", "R object"),
        ("a.xlsx", "damaged"),
        ("a.xls", "damaged"),
        ("a.h5ad", "damaged"),
        ("a.h5", "damaged"),
        ("a.tsv", "no text"),
        ("a.tsv.gz", "whole"),
        ("matrix.mtx", "barcodes.tsv"),
    ],
)
def test_what_cannot_be_opened_names_the_cause(tmp_path, name, cause):
    with zipfile.ZipFile(tmp_path / name, "w") as archive:
        archive.writestr("a.csv", VALUES.to_csv())
    with pytest.raises(InputError, match=cause):
        priornet.infer(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sif", "TFA activates G1 G2\nTFB represses G3\nG2\n"),
        ("a.sif", "TFA\tactivates\tG1\tG2\nTFB\trepresses\tG3\n"),
        (
            "regulondb.tsv",
            "# Licence\n# Columns:\n1)regulatorId\t2)regulatorName\t3)RegulatorGeneName\t4)regulatedId\t"
            "5)regulatedName\t6)function\t7)confidenceLevel\n"
            "R1\tTfA\tTFA\tX1\tG1\t+\tStrong\nR1\tTfA\tTFA\tX2\tG2\t+\tWeak\nR2\tTfB\tTFB\tX3\tG3\t-\t?\n",
        ),
        (
            "network_tf_gene.txt",
            "# (1) TF\n# (2) Gene\n#\n"
            "TfA\tG1\t+\t[BCE, GEA]\tWeak\t\nTfA\tG2\t+\t[]\tnull\t\nTfB\tG3\t-\t[SM]\tStrong\t\n",
        ),
        ("collectri.csv", "source,target,weight,PMID\nTFA,G1,1,1;2\nTFA,G2,1,3\nTFB,G3,-1,4\n"),
    ],
)
def test_signed_networks(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert supported(read(prior=tmp_path / name)) == {("TFA", "G1"): 1, ("TFA", "G2"): 1, ("TFB", "G3"): -1}


def test_a_gene_set_with_a_description_and_a_list_with_its_source(tmp_path):
    (tmp_path / "a.gmt").write_text("TFA\thttps://example.org/G3\tG1\tG2\nTFB\t\tG3\n")
    (tmp_path / "tfs.csv").write_text("gene,source\nTFA,Lambert\nTFB,mine\n")
    data = read(prior=tmp_path / "a.gmt", regulators=tmp_path / "tfs.csv")
    assert (
        list(supported(data)) == [("TFA", "G1"), ("TFA", "G2"), ("TFB", "G3")] and len(data.regulators) == 2
    )


def test_gct(tmp_path):
    table = VALUES.rename_axis("Name")
    table.insert(0, "Description", "na")
    (tmp_path / "a.gct").write_text("#1.2\n6\t12\n" + table.to_csv(sep="\t"), "utf-8")
    annotated = pd.concat([table[:1].rename(index={"TFA": "dose"}), table])
    (tmp_path / "b.gct").write_text("#1.3\n6\t12\t1\t1\n" + annotated.to_csv(sep="\t"), "utf-8")
    table.assign(Description=GENES).set_axis(list("abcdef")).to_csv(tmp_path / "c.gct", sep="\t")
    (tmp_path / "c.gct").write_bytes(b"#1.2\n6\t12\n" + (tmp_path / "c.gct").read_bytes())
    for name in "abc":
        assert_same(read(tmp_path / f"{name}.gct"), read())


def test_cell_rangers_files_without_their_antibodies(tmp_path):
    matrix = sparse.csc_array(np.vstack([COUNTS, np.arange(40)]))
    features = pd.DataFrame(
        {"id": list("abcdefg"), "name": [*GENES, "CD3"], "feature_type": "Gene Expression"}
    )
    features.loc[6, "feature_type"] = "Antibody Capture"
    with gzip.open(tmp_path / "GSM1_matrix.mtx.gz", "wb") as file:
        io.mmwrite(file, matrix)
    features.to_csv(tmp_path / "GSM1_features.tsv.gz", sep="\t", header=False, index=False)
    (tmp_path / "GSM1_barcodes.tsv").write_text("\n".join(COUNTS.columns))
    with h5py.File(tmp_path / "a.h5", "w") as file:
        for part in ("data", "indices", "indptr", "shape"):
            file[f"matrix/{part}"] = getattr(matrix, part)
        file["matrix/barcodes"] = COUNTS.columns.to_numpy("S")
        for name, cells in features.items():
            file[f"matrix/features/{name}"] = np.array([cell.encode() for cell in cells])
    for name in ("GSM1_matrix.mtx.gz", "a.h5"):
        assert_same(read(tmp_path / name, scale="counts"), read(COUNTS, scale="counts"))


@pytest.mark.filterwarnings("ignore")
def test_an_h5ad_with_layers_and_no_x(tmp_path):
    cells = anndata.AnnData(VALUES.T)
    cells.layers["logcounts"], cells.X = cells.X, None
    cells.write_h5ad(tmp_path / "one.h5ad")
    assert_same(read(tmp_path / "one.h5ad"), read())
    with h5py.File(tmp_path / "one.h5ad", "a") as file:
        anndata.io.write_elem(file, "X", None)
    assert_same(read(tmp_path / "one.h5ad"), read())
    cells.layers["other"] = cells.layers["logcounts"] + 1
    with pytest.raises(InputError, match="'layer': 'logcounts'"):
        priornet.infer(cells)
    assert_same(read({"path": cells, "layer": "logcounts"}), read())


def test_mitochondrial_genes_have_their_official_symbols(public_file):
    aliases = read_aliases("human", public_file("ncbi-human/Homo_sapiens.gene_info.gz"))
    assert aliases.id("MT-CO1") == "4512" and aliases.id("ENSG00000141510.18") == aliases.id("TP53")
