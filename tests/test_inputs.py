"""The files that people bring, each with its right result."""

import gzip
import logging
import xml.etree.ElementTree as ElementTree

import numpy as np
import pandas as pd
import pytest

import priornet
from priornet import InputError
from priornet.loading.load import load_dataset
from priornet.recognising.times import parse_times
from priornet.runtime import limits
from support import EXAMPLE, by_pair, prior_for, read_edges, snakemake, time_course

STUDY = time_course(genes=6, series=4, times=5)
VALUES, SHEET = STUDY.expression.round(3), STUDY.samples
PRIOR = prior_for(STUDY).round(4)
MATRIX = PRIOR.pivot(index="regulator", columns="target", values="probability")
TSV = VALUES.to_csv(sep="\t")


def read(expression=VALUES, samples=SHEET, **inputs):
    loaded = load_dataset(expression, samples, **inputs)
    assert not loaded.audit.problems
    return loaded


def refusal(expression=VALUES, samples=SHEET, **inputs):
    with pytest.raises(InputError) as error:
        priornet.infer(expression, samples, **inputs)
    return str(error.value)


def assert_clean(loaded):
    clean = read().data
    assert loaded.data.genes == clean.genes
    for part in ("values", "series", "times"):
        np.testing.assert_array_equal(getattr(loaded.data.experiment, part), getattr(clean.experiment, part))


def priors(loaded):
    return np.array([loaded.data.prior_of(target) for target in range(len(loaded.data.genes))])


def annotated(table):
    table = table.set_axis("aligned/" + table.columns + ".bam", axis=1).rename_axis("Geneid")
    table.insert(0, "Length", 1500)
    table.insert(0, "Strand", "+;+")
    return table.assign(unused=1.0)


SPELLINGS = {
    "csv": VALUES.to_csv(),
    "semicolons": VALUES.to_csv(sep=";", decimal=","),
    "tabs with decimal commas": VALUES.to_csv(sep="\t", decimal=","),
    "spaces": VALUES.to_csv(sep=" "),
    "bom and crlf": "\ufeff" + TSV.replace("\n", "\r\n"),
    "quotes": VALUES.to_csv(quoting=1),
    "blank rows": "\n" + TSV.replace("\nG3", "\n\n \n" + "\t" * 20 + "\nG3") + "\n\n",
    "title": "My experiment, run 2\n\n" + TSV,
    "padded title": "My experiment" + "," * 20 + "\n" + VALUES.to_csv(),
    "r header": VALUES.to_csv(sep="\t", index_label=False),
    "row numbers": VALUES.reset_index().to_csv(),
    "names last": VALUES.assign(gene=VALUES.index).to_csv(index=False),
    "exponents and minus signs": VALUES.to_csv(float_format="%.6E").replace(",-", ",\u2212"),
    "stray spaces and case": VALUES.rename(columns=lambda name: f" {name.lower()} ").to_csv(),
    "transposed": VALUES.T.to_csv(),
    "geo": '!Series_title\t"A study"\n\n!Sample_title'
    + '\t"x"' * 20
    + f"\n!series_matrix_table_begin\n{TSV}!series_matrix_table_end\n",
    "featurecounts": '# Program:featureCounts v2.0.1; Command:"featureCounts"\n'
    + annotated(VALUES).to_csv(sep="\t"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_ordinary_spellings_equal_the_clean_file(tmp_path, spelling):
    (tmp_path / "my file.txt").write_bytes(SPELLINGS[spelling].encode())
    assert_clean(read(tmp_path / "my file.txt"))


@pytest.mark.filterwarnings("ignore")
def test_workbooks_archives_and_h5ad(tmp_path):
    import anndata

    with pd.ExcelWriter(tmp_path / "a.XLSX", engine="openpyxl") as book:
        pd.DataFrame(["Notes"]).to_excel(book, sheet_name="Read me")
        VALUES.to_excel(book, sheet_name="Data", startrow=2, startcol=1)
    SHEET.to_excel(tmp_path / "sheet.xlsx", index=False)
    (tmp_path / "a.tsv.gz").write_bytes(gzip.compress(TSV.encode()))
    plain = VALUES.set_axis(VALUES.index.astype(object)).set_axis(VALUES.columns.astype(object), axis=1)
    anndata.AnnData(plain.T).write_h5ad(tmp_path / "a.h5ad")
    for name in ("a.XLSX", "a.tsv.gz", "a.h5ad"):
        assert_clean(read(tmp_path / name, tmp_path / "sheet.xlsx"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no table"),
        (TSV.replace("\nG3", "\t1\nG3").encode(), "fields.*G2"),
        (
            (VALUES.abs() + 1).mul(1000).round().map("{:,.0f}".format).to_csv(sep="\t").encode(),
            "decimals or thousands",
        ),
    ],
    ids=["empty", "ragged", "thousands"],
)
def test_what_cannot_be_read_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.tsv").write_bytes(content)
    with pytest.raises(InputError, match=rf"a\.tsv.*{cause}"):
        priornet.infer(tmp_path / "a.tsv", SHEET)


def test_the_log_says_which_way_and_which_columns_were_read(tmp_path, caplog):
    one_table = pd.concat([SHEET.set_index("sample"), VALUES.T], axis=1).sample(frac=1, random_state=0)
    for index in (True, False):
        one_table.to_csv(tmp_path / "one.csv", index=index)
        assert_clean(read(tmp_path / "one.csv", None))
    with caplog.at_level(logging.INFO, "priornet"):
        priornet.infer(VALUES.assign(extra=1.0).T, SHEET, method="correlation")
    assert "genes in columns" in caplog.text and "not used: 'extra'" in caplog.text


def test_awkward_names_stay_as_typed_in_every_file(tmp_path):
    names = [
        "nan",
        "NA",
        "007",
        "ADE5,7",
        "IMP2'",
        "<b>x</b>",
        "=SUM(A1)",
        'say "a"',
        "$\\x$",
        "1-Oct",
        "</script>",
    ]
    (tmp_path / "my data").mkdir()
    time_course(genes=11, series=20).expression.set_axis(names).to_csv(tmp_path / "my data/a b.csv")
    pd.DataFrame({"regulator": names[:5], "target": names[1:6]}).to_csv(
        tmp_path / "my data/r.csv", index=False
    )
    dataset = {"expression": "my data/a b.csv", "references": {"r": "my data/r.csv"}, "methods": ["chosen"]}
    methods = {"chosen": {"use": "bma-adaptive", "threshold": "1e-9", "remove_cycles": False}}
    output = snakemake(tmp_path, config={"datasets": {"odd": dataset}, "methods": methods})
    assert "look like dates" in output and "'1-Oct'" in output
    folder = tmp_path / "results/odd"
    assert set(read_edges(folder / "chosen/edges.tsv").regulator) == set(names)
    nodes = ElementTree.parse(folder / "chosen/network.graphml").iterfind(".//{*}node/{*}data[@key='name']")
    assert {node.text for node in nodes} == set(names)
    assert {line.split("\t")[0] for line in (folder / "chosen/network.sif").read_text().splitlines()} == set(
        names
    )
    assert pd.read_csv(folder / "assessment.tsv", sep="\t")["tp"].tolist() == [5]
    page = (tmp_path / "results/report.html").read_text()
    assert "<b>x</b>" not in page and page.count("</script>") == page.count("<script")


def test_repeats_are_refused_by_name_or_merged(tmp_path):
    twice = pd.concat([VALUES - 0.25 * (VALUES.index == "G2")[:, None], VALUES.loc[["G2"]] + 0.25])
    assert "repeats the gene 'G2'" in refusal(twice)
    np.testing.assert_allclose(
        read(twice, duplicates="mean").data.experiment.values, read().data.experiment.values
    )
    pd.concat([VALUES, VALUES[["C1_0"]]], axis=1).to_csv(tmp_path / "a.csv")
    assert "repeats the sample 'C1_0'" in refusal(tmp_path / "a.csv") + refusal(tmp_path / "a.csv", None)
    assert_clean(read(tmp_path / "a.csv", duplicates="mean"))
    assert "repeats the sample 'C1_0'" in refusal(samples=pd.concat([SHEET, SHEET[:1]]))


def test_names_match_whatever_their_case_and_spaces():
    loose = PRIOR.assign(regulator=PRIOR.regulator.str.lower() + " ")
    loaded = read(prior=loose, regulators=[" g2", "G1"])
    np.testing.assert_array_equal(priors(loaded), MATRIX.iloc[:2].T)


@pytest.mark.parametrize("role", ["regulators", "prior", "known"])
def test_a_list_that_matches_no_gene_is_refused_with_both_sides(role):
    foreign = (
        ["TP53", "MDM2"] if role == "regulators" else pd.DataFrame({"regulator": ["TP53"], "target": "MDM2"})
    )
    message = refusal(**{role: foreign})
    assert all(text in message for text in ("0 of its 2", "6 genes", "TP53", "G1", "organism"))


def test_a_low_overlap_warns():
    assert "low overlap" in read(regulators=["G1", *"abcdef"]).audit.text()


@pytest.mark.parametrize("value", [1.2, -0.1])
def test_a_prior_outside_0_and_1_is_refused(value):
    assert f"G1 -> G2: {value}" in refusal(
        prior=PRIOR.assign(probability=PRIOR.probability.mask(PRIOR.index == 1, value))
    )


def test_a_0_1_matrix_is_weak_and_strong_support():
    bound = (MATRIX.rank(axis=1) > 4).astype(int)
    for form in (
        bound,
        bound.stack().rename("probability").reset_index(),
        bound.stack()[lambda v: v > 0].index.to_frame(index=False),
    ):
        loaded = read(prior=form)
        np.testing.assert_array_equal(priors(loaded), np.where(bound.T, 0.5, 0.1))
        assert "strong support" in loaded.audit.text()


def test_partial_signed_and_transposed_priors(tmp_path):
    PRIOR[1:2].to_csv(tmp_path / "bare.tsv", sep="\t", header=False, index=False)
    partial = priors(read(prior=tmp_path / "bare.tsv"))
    assert partial[1, 0] == PRIOR.probability[1] and np.isclose(partial, 2.76 / 6).sum() == 35
    np.testing.assert_array_equal(priors(read(prior=MATRIX * np.where(np.eye(6, k=1), -1, 1))), MATRIX.T)
    two = MATRIX.iloc[:2]
    for transposed in (two.T, two.reindex(MATRIX.index, fill_value=0).T):
        np.testing.assert_array_equal(priors(read(prior=transposed, regulators=["G1", "G2"])), two.T)
    assert "looks transposed" in refusal(prior=two.T.rename_axis(None))
    assert "several values" in refusal(prior=pd.concat([PRIOR, PRIOR[1:2].assign(probability=0.123)]))


def test_counts_need_their_scale_which_removes_library_size():
    counts = pd.read_csv(EXAMPLE / "counts.csv", index_col=0)
    assert "`scale: counts`" in refusal(counts, None)
    deeper = counts * np.where(np.arange(80) % 2, 9, 1)
    change = (
        read(deeper, None, scale="counts").data.experiment.values
        - read(counts, None, scale="counts").data.experiment.values
    )
    np.testing.assert_allclose(change, np.log2(3), atol=0.1)
    assert "negative" in refusal(scale="counts")


def test_flat_and_empty_genes_are_set_aside_and_listed():
    values = VALUES.copy()
    values.loc["flat"], values.loc["empty"], values.loc["late"] = (
        1.0,
        np.nan,
        (SHEET.time == 4).to_numpy(float),
    )
    loaded = read(values)
    assert_clean(loaded)
    assert {row[1] for row in loaded.audit.names if row[2] == "set aside"} == {"flat", "empty", "late"}


@pytest.mark.parametrize("mark", ["", "NA", "#N/A", "NaN", " n/a "])
def test_a_gap_is_filled_for_its_gene_alone(tmp_path, mark):
    VALUES.mask((VALUES.iloc[1, 2] == VALUES) & (VALUES.columns == "C1_2")).to_csv(
        tmp_path / "a.csv", na_rep=mark
    )
    data, expected = read(tmp_path / "a.csv").data, VALUES.to_numpy().copy()
    expected[1, 2] = expected[1, [1, 3]].mean()
    np.testing.assert_allclose(data.experiment.values, expected)
    assert np.argwhere(~data.experiment.observed).tolist() == [[1, 2]]


def test_text_and_infinity_are_refused_by_cell_and_with_every_other_problem():
    values = VALUES.astype(object)
    values.iloc[1, 2], values.iloc[3, 4] = "oops", np.inf
    message = refusal(values, regulators=["TP53"])
    assert "'oops' in row 'G2', column 'C1_2'" in message and "'inf' in row 'G4', column 'C1_4'" in message
    assert "2 problems" in message and "TP53" in message


def test_times_are_read_with_their_units_and_sorted():
    assert parse_times(["0", "10 min", "0.5h", "1,5 hr", "Day 1"], list("abcde"), "").tolist() == [
        0,
        10,
        30,
        90,
        1440,
    ]
    typed = SHEET.assign(time=SHEET.time.map({0: "0", 1: "30 min", 2: "1h", 3: "100min", 4: "0.5 d"}))[:-1][
        ::-1
    ]
    loaded = read(samples=typed.rename(columns=str.title))
    np.testing.assert_array_equal(loaded.data.experiment.values, VALUES.to_numpy()[:, :-1])
    assert "other methods ignore them" in loaded.audit.text()
    assert "mix units" in refusal(samples=typed.replace("1h", "60"))
    assert "no `time` column" in refusal(samples=SHEET.rename(columns={"time": "tiem"}))


def test_untracked_replicates_are_averaged_but_conditions_never():
    for sheet in (SHEET.drop(columns="series"), SHEET.assign(series=SHEET["sample"])):
        loaded = read(samples=sheet)
        np.testing.assert_allclose(
            loaded.data.experiment.values, VALUES.to_numpy().reshape(6, 4, 5).mean(axis=1)
        )
        assert "averaged per time" in loaded.audit.text()
    assert_clean(read(samples=SHEET.rename(columns={"series": "condition"})))


@pytest.mark.parametrize("method", ["bma-adaptive", "ibma-prior", "bn-adaptive", "lasso-shortlist"])
def test_three_times_by_three_replicates_runs_and_says_how_little_that_is(method):
    study = time_course(genes=40, series=3, times=3)
    edges = priornet.infer(study.expression, study.samples, prior_for(study), method=method)
    assert "only 6 transitions" in edges.attrs["audit"][0] and "prior" in edges.attrs["audit"][0]
    assert edges.score.notna().all() and len(by_pair(edges)) >= 40 * 39


def test_past_the_size_limit_comes_a_refusal_with_an_estimate():
    assert limits.MOST_GENES > 25_000 and limits.MOST_SAMPLES > 10_000
    message = refusal(pd.DataFrame(np.ones((60_001, 3))), None)
    assert "60,001 genes" in message and "estimated" in message and "Restrict" in message
    assert "30,000 samples" in refusal(pd.DataFrame(np.broadcast_to(1.0, (50_000, 30_000)), copy=False), None)


def test_an_empty_list_of_known_edges_is_no_list():
    assert not len(read(known=pd.DataFrame(columns=["regulator", "target"])).data.knowledge.known)
