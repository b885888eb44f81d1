"""Columns get their roles by meaning; what has two readings is refused, with the line that settles it."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml

import priornet
from priornet import InputError
from priornet.loading.load import load_dataset
from support import supported

RNG = np.random.default_rng(0)
GENES = ["TFA", "TFB", *(f"G{i}" for i in range(1, 39))]
SAMPLES = [f"s{i:02}" for i in range(24)]
VALUES = pd.DataFrame(RNG.normal(8, 1, (40, 24)).round(4), GENES, SAMPLES)
EDGES = pd.DataFrame({"regulator": ["TFA"] * 5 + ["TFB"] * 5, "target": GENES[2:12]})
LISTED = dict.fromkeys(sorted(map(tuple, EDGES.to_numpy())), 0)
COURSE = pd.DataFrame({"sample": SAMPLES, "time": np.tile([0, 2, 4, 8], 6)})
ARMS = np.repeat(["a", "b"], 12)


def load(expression=VALUES, **given):
    loaded = load_dataset(expression, **given)
    if loaded.audit.problems:
        raise InputError(" ".join(loaded.audit.problems))
    return loaded


def priors(**given):
    data = load(**given).data
    return pd.DataFrame([data.prior_of(i) for i in range(40)], data.genes, data.genes).T


def of_edges(matrix):
    return np.array([matrix.loc[pair] for pair in map(tuple, EDGES.to_numpy())])


@pytest.mark.parametrize("heading", ["p_value", "FDR", "padj", "q-value"])
def test_small_p_values_are_the_best_edges(heading):
    matrix = priors(prior=EDGES.assign(**{heading: [0, *np.logspace(-12, 0, 9)]}))
    assert (np.diff(of_edges(matrix)) <= 0).all() and of_edges(matrix)[:3].min() > 0.49
    assert of_edges(matrix).min() == pytest.approx(matrix.loc["TFA", "G30"])


def test_a_score_is_used_only_if_its_meaning_is_known_or_given():
    far = load(prior=EDGES.assign(distance_to_TSS=np.arange(10) * 100))
    assert supported(far.data) == LISTED and "'distance_to_TSS' are not used" in far.audit.warnings[-1]
    for heading, values in (("importance", RNG.random(10)), ("score", np.logspace(-9, -3, 10))):
        table = EDGES.assign(**{heading: values})
        with pytest.raises(InputError, match=r"value|meaning"):
            load(prior=table)
        matrix = priors(prior={"path": table, "value": heading, "meaning": "score"})
        assert of_edges(matrix).argsort().tolist() == values.argsort().tolist()
        assert of_edges(matrix).min() > matrix.loc["TFA", "G30"]


@pytest.mark.parametrize("marks", [[True, False], ["TRUE", "FALSE"], ["yes", "no"], ["x", ""], [1, 0]])
def test_known_edges_that_failed_validation_are_dropped_and_counted(marks):
    loaded = load(known=EDGES.assign(validated=marks * 5))
    assert list(supported(loaded.data)) == sorted(map(tuple, EDGES[::2].to_numpy()))
    assert "5 of its 10 pairs are edges; 5 with" in loaded.audit.text()


def test_known_edges_with_p_values():
    assert supported(load(known=EDGES.assign(p=[0, 0.01] * 5)).data) == LISTED
    with pytest.raises(InputError, match="may be no edges"):
        load(known=EDGES.assign(p=[0.9, 0.01] * 5))


@pytest.mark.parametrize(
    "header", [("reg", "target"), ("Regulator gene", "Target gene"), ("a", "b"), ("TF", "gene")]
)
def test_the_direction_comes_from_the_header_or_the_shape(header):
    assert supported(load(known=EDGES.set_axis(header, axis=1).iloc[:, ::-1]).data) == LISTED


def test_the_direction_comes_from_the_regulators_or_is_asked_for(tmp_path):
    EDGES.iloc[:, ::-1].to_csv(tmp_path / "bare.csv", header=False, index=False)
    assert supported(load(known=tmp_path / "bare.csv", regulators=["TFA", "TFB"]).data) == LISTED
    with pytest.raises(InputError, match="regulator: 2, target: 1"):
        load(known=tmp_path / "bare.csv")
    assert supported(load(known={"path": tmp_path / "bare.csv", "regulator": 2, "target": 1}).data) == LISTED


def test_one_cell_makes_no_cliff_and_no_value_forces_an_edge():
    bound = pd.crosstab(EDGES.regulator, EDGES.target).reindex(columns=GENES, fill_value=0).astype(float)
    edited = bound.copy()
    edited.loc["TFA", "G1"] = 0.9
    np.testing.assert_allclose(priors(prior=edited), priors(prior=bound), atol=0.051)
    assert priors(prior=edited).min(axis=None) > 0.05
    edges = priornet.infer(VALUES, prior=EDGES.assign(probability=1))
    assert edges.prior.max() == 0.5 and edges.probability.max() < 0.9


def test_edges_are_forbidden_and_forced_by_name():
    ruled = {"forced": EDGES[:1], "forbidden": pd.DataFrame({"tf": "TFB", "target": ["G6", "G30"]})}
    for prior in (None, EDGES.assign(sign=-1)):
        matrix = priors(prior=prior, **ruled).stack()
        assert matrix[matrix % 1 == 0].to_dict() == {("TFA", "G1"): 1, ("TFB", "G6"): 0, ("TFB", "G30"): 0}
    with pytest.raises(InputError, match=r"also forbidden.*TFA -> G1"):
        load(forced=EDGES, forbidden=EDGES[:1])


@pytest.mark.parametrize(
    "heading", ["genotype", "drug", "dose", "tissue", "patient", "day", "batch", "anything"]
)
@pytest.mark.parametrize("replicates", [{}, {"replicate": np.tile(np.repeat([1, 2, 3], 4), 2)}])
def test_samples_that_differ_in_a_column_are_never_merged(heading, replicates):
    read = load(samples=COURSE.assign(**{heading: np.repeat([1, 2], 12)}, **replicates)).data.experiment
    assert pd.Series(ARMS).groupby(read.series[read.point_of_sample]).nunique().max() == 1
    assert read.series.max() + 1 == (6 if replicates else 2)


def test_arms_that_were_sampled_in_turn_are_not_joined():
    in_turn = COURSE.assign(time=COURSE.time + (ARMS == "b"))
    assert load(samples=in_turn.assign(genotype=ARMS)).data.experiment.series.tolist() == [0] * 4 + [1] * 4
    with pytest.raises(InputError, match="differ in 'drug'"):
        load(samples=in_turn.assign(drug=ARMS))
    settled = {"path": in_turn.assign(drug=ARMS), "arms": ["drug"]}
    assert load(samples=settled).data.experiment.series.max() == 1


@pytest.mark.parametrize("heading", ["hour", "week", "hpi", "sampling_time", "Days post infection", "ZT"])
def test_time_has_many_headings(heading):
    assert load(samples=COURSE.rename(columns={"time": heading})).data.experiment.times.tolist() == [
        0,
        2,
        4,
        8,
    ]


def test_tumor_and_temperature_are_no_times():
    loaded = load(samples=COURSE.rename(columns={"time": "temperature"}).assign(tumor=ARMS))
    assert loaded.data.experiment.times is None and "time" not in " ".join(loaded.audit.warnings)


def test_the_sample_column_is_the_one_that_matches():
    runs = COURSE.rename(columns={"sample": "Run"}).assign(**{"Sample Name": "GSM" + COURSE["sample"]})
    assert load(samples=runs.iloc[:, ::-1]).data.experiment.sheet.samples == SAMPLES


@pytest.mark.parametrize(
    "form",
    [
        "{}_Aligned.sortedByCoord.out.bam",
        "star/{}/Aligned.bam",
        "{}.markdup.sorted.bam",
        "C:\\x\\{}Aligned.bam",
    ],
)
def test_samples_match_the_names_of_their_files(form):
    names = {name: f"S{int(name[1:])}" for name in SAMPLES}
    sheet = COURSE.replace(names)
    read = load(VALUES.rename(columns=lambda name: form.format(names[name])), samples=sheet).data.experiment
    np.testing.assert_allclose(read.values, load(samples=COURSE).data.experiment.values)


@pytest.mark.parametrize("extra", [["logFC", "logCPM", "F", "PValue", "FDR"], ["Total"], ["KO_vs_WT_padj"]])
def test_statistics_are_no_samples_and_stars_totals_no_genes(extra):
    table = VALUES.assign(**dict.fromkeys(extra, RNG.random(40)))
    for name in ("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"):
        table.loc[name] = RNG.random(table.shape[1])
    np.testing.assert_array_equal(load(table).data.experiment.values, VALUES.sort_index())


def test_a_row_of_times_is_no_gene():
    with pytest.raises(InputError, match="column of the sample sheet"):
        load(pd.concat([VALUES, COURSE.set_index("sample").T]))


def test_one_samples_quantification_is_refused():
    quant = VALUES.iloc[:, :4].set_axis(["Length", "EffectiveLength", "TPM", "NumReads"], axis=1)
    with pytest.raises(InputError, match=r"quant.sf"):
        load(quant.rename_axis("Name"))


def test_genes_in_columns_are_told_by_the_other_inputs():
    for given in ({"regulators": ["TFA"]}, {"prior": EDGES}):
        np.testing.assert_array_equal(load(VALUES.T, **given).data.experiment.values, VALUES.sort_index())


def test_a_gene_id_matches_with_or_without_its_version():
    versioned = VALUES.set_axis([f"ENSG{i:011}.{i}" for i in range(40)])
    assert load(versioned, regulators=["ENSG00000000003", "ENSG00000000004.9"]).data.regulators.tolist() == [
        3,
        4,
    ]


def outcome(role, table, others):
    """All that the models see of the inputs, or None for a refusal."""
    try:
        data = load(**{"expression": VALUES, **others, role: table}).data
    except InputError:
        return None
    read, prior = data.experiment, [data.prior_of(i) for i in range(len(data.genes))]
    return [data.genes, data.regulators, read.values, read.series, read.times, prior, supported(data)]


TABLES = {
    "prior": ("prior", EDGES.assign(probability=RNG.uniform(0.3, 0.9, 10), sign=[1, -1] * 5), {}),
    "p-values": ("prior", EDGES.assign(p_value=np.logspace(-9, -2, 10)), {}),
    "known": ("known", EDGES.assign(validated=[True, False] * 5, effect=list("++-?-") * 2), {}),
    "one to one": ("known", pd.DataFrame({"tf": GENES[:5], "target": GENES[5:10]}), {}),
    "regulators": ("regulators", pd.DataFrame({"symbol": GENES[:6], "is_tf": ["yes", "no"] * 3}), {}),
    "series": ("samples", COURSE.assign(series=np.repeat(list("abcdef"), 4)), {}),
    "arms": ("samples", COURSE.assign(genotype=ARMS, time=COURSE.time.astype(str) + "h"), {}),
    "expression": (
        "expression",
        VALUES.assign(gene_id=[f"E{i:02}" for i in range(40)], gene_name=GENES, Length=900),
        {"samples": COURSE, "regulators": ["TFA"]},
    ),
}


@pytest.mark.parametrize("kind", TABLES)
@pytest.mark.parametrize("change", ["reorder", "rename", "add"])
def test_changed_columns_give_the_same_result_or_a_refusal(kind, change, tmp_path):
    role, table, others = TABLES[kind]

    def result(changed):
        changed.to_csv(tmp_path / "table.csv", index=False)
        return outcome(role, tmp_path / "table.csv", others)

    expected, same = result(table), 0
    assert expected is not None
    for seed in range(20):
        rng = np.random.default_rng(seed)
        changed, rows = table.iloc[:, rng.permutation(table.shape[1])], len(table)
        if change == "rename":
            renamed = [name for name in table if name not in SAMPLES and rng.random() < 0.5]
            changed = changed.rename(
                columns={name: "".join(rng.choice(list("jkqxz"), 5)) for name in renamed}
            )
        if change == "add":
            kinds = (
                rng.random(rows),
                rng.integers(0, 2, rows),
                rng.integers(3, 900, rows),
                rng.choice(["u", "v"], rows),
            )
            changed.insert(rng.integers(table.shape[1]), "other", kinds[seed % 4])
        if (found := result(changed)) is not None:
            np.testing.assert_equal(found, expected, f"seed {seed}: {list(changed)}")
            same += 1
    assert same == 20 if change == "reorder" else same > 0


@pytest.mark.parametrize(
    ("role", "table"),
    [
        ("prior", EDGES.assign(importance=RNG.random(10))),
        ("prior", EDGES.assign(weight=np.arange(10.0))),
        ("known", EDGES.assign(checked=[True, False] * 5)),
        ("known", pd.DataFrame({"one": GENES[:5], "two": GENES[5:10]})),
        ("regulators", pd.DataFrame({"symbol": GENES[:6], "binds DNA": ["yes", "no"] * 3})),
        ("samples", COURSE.rename(columns={"time": "PseudoTime1"})),
        ("samples", COURSE.assign(hood=RNG.choice(["u", "v"], 24))),
    ],
)
def test_the_line_that_a_refusal_shows_settles_it(role, table, tmp_path):
    table.to_csv(tmp_path / "my table.csv", index=False)
    with pytest.raises(InputError) as error:
        priornet.infer(VALUES, **{role: tmp_path / "my table.csv"})
    lines = re.findall(rf"`({role}: .*?)`", str(error.value))
    assert lines
    for line in lines:
        assert len(priornet.infer(VALUES, method="correlation", **yaml.safe_load(line)))


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        ("status", ["confirmed", "rejected"]),
        ("validated", ["yes", "not tested"]),
        ("Confirmed", ["+", "-"]),
        ("keep", ["x", ""]),
        ("validated", [False, False]),
    ],
)
def test_words_that_may_rule_edges_out_are_never_passed_over(heading, words):
    table = EDGES.assign(**{heading: words * 5})
    with pytest.raises(InputError, match="'value': 'none'"):
        load(known=table)
    assert supported(load(known={"path": table, "value": "none"}).data) == LISTED


def test_forbidden_pairs_that_keep_their_probability_of_0_are_not_lost():
    with pytest.raises(InputError, match="every value is 0"):
        load(forbidden=EDGES.assign(probability=0))


def test_a_regulator_table_is_cut_by_its_marks_or_refused():
    genes = pd.DataFrame({"gene": GENES[:3]})
    data = load(regulators=genes.assign(is_TF=["x", "x", ""])).data
    assert [data.genes[i] for i in data.regulators] == GENES[:2]
    with pytest.raises(InputError, match="may rule rows out"):
        load(regulators=genes.assign(type=["TF", "TF", "non-TF"]))


@pytest.mark.parametrize(
    ("column", "signs"),
    [
        ({"strand": list("++-+-") * 2}, [0] * 5),
        ({"evidence": "-"}, [0] * 5),
        ({"mode": ["Activation", "Repression", "Binding", "Activation", "Unknown"] * 2}, [1, -1, 0, 1, 0]),
        ({"interaction": ["ac", "re", "du", "ac", "ac"] * 2}, [1, -1, 0, 1, 1]),
    ],
)
def test_only_signs_are_read_as_signs(column, signs):
    found = supported(load(known=EDGES.assign(**column)).data)
    assert [found[pair] for pair in map(tuple, EDGES.to_numpy())] == signs * 2


@pytest.mark.parametrize(("corner", "turned"), [("TF\\target", False), ("target/TF", True)])
def test_a_corner_names_the_rows_first(corner, turned):
    matrix = pd.crosstab(EDGES.regulator, EDGES.target).reindex(index=GENES, columns=GENES, fill_value=0)
    assert supported(load(prior=(matrix.T if turned else matrix).rename_axis(corner)).data) == LISTED


def test_frames_keep_the_names_in_their_index():
    assert supported(load(prior=EDGES.assign(weight=0.8).set_index(["regulator", "target"])).data) == LISTED
    ids = {gene: 1000 + i for i, gene in enumerate(GENES)}
    matrix = pd.crosstab(EDGES.regulator.map(ids), EDGES.target.map(ids)).rename_axis(None)
    assert set(supported(load(VALUES.rename(ids), prior=matrix).data)) == {
        (str(ids[a]), str(ids[b])) for a, b in LISTED
    }


def test_columns_are_named_and_counted_as_the_user_sees_them():
    table = pd.DataFrame({"note": "u", "G20": EDGES.regulator, "2020": EDGES.target})
    for regulator, target in ((2, 3), ("G20", "2020")):
        known = {"path": table, "regulator": regulator, "target": target, "ignore": ["note"]}
        assert supported(load(known=known).data) == LISTED


@pytest.mark.parametrize("extra", ["GeneID", "baseMeanA", "gc_content", "start_position", "width"])
def test_numbers_that_describe_genes_are_no_samples(extra):
    table = VALUES.rename_axis("Symbol").assign(**{extra: np.arange(40) + 1000})
    assert load(table).data.experiment.sheet.samples == SAMPLES


def test_a_column_that_may_be_a_summary_is_asked_about():
    table = VALUES.assign(mean_WT=VALUES.mean(axis=1))
    with pytest.raises(InputError, match="'mean_WT' may be no samples"):
        load(table)
    assert load({"path": table, "ignore": []}).data.size.samples == 25


@pytest.mark.parametrize(
    "table",
    [
        VALUES.rename_axis("gene").reset_index()[::-1],
        VALUES.add_prefix("log2FC_"),
        VALUES.T.rename(lambda name: f"cell_{name[1:]}"),
        VALUES.astype(pd.SparseDtype(float, 0)),
    ],
)
def test_the_same_values_in_other_shapes(table):
    experiment = load(table).data.experiment
    assert experiment.genes == sorted(GENES)
    np.testing.assert_array_equal(experiment.values, VALUES.sort_index())


def test_files_that_lack_names_or_a_header_are_refused(tmp_path):
    VALUES.reset_index(drop=True).to_csv(tmp_path / "numbered.csv")
    VALUES.assign(s00=np.nan).to_csv(tmp_path / "bare.csv", header=False, na_rep="NA")
    COURSE.to_csv(tmp_path / "sheet.csv", header=False, index=False)
    (VALUES * 100).astype(int).map("{:,}".format).to_csv(tmp_path / "thousands.csv", sep=";")
    for given, cause in (
        ({"expression": tmp_path / "numbered.csv"}, "counts the rows"),
        ({"expression": tmp_path / "bare.csv"}, "Add a header"),
        ({"samples": tmp_path / "sheet.csv"}, "Add a header"),
        ({"expression": tmp_path / "thousands.csv", "scale": "counts"}, "decimals or thousands"),
    ):
        with pytest.raises(InputError, match=cause):
            load(**given)


def test_arms_that_are_written_into_other_labels_are_not_merged():
    arms = pd.Series(np.repeat(["WT_", "KO_"], 12)) + COURSE.time.astype(str) + "h"
    assert load(samples=COURSE.assign(group=arms)).data.experiment.series.tolist() == [0] * 4 + [1] * 4
    for column in (
        {"title": arms + "_" + COURSE["sample"]},
        {"mouse": arms.str[:2]},
        {"patient": SAMPLES[::-1]},
    ):
        with pytest.raises(InputError, match="would be averaged"):
            load(samples={"path": COURSE.assign(**column), "sample": "sample", "series": "none"})


def test_times_under_other_headings_are_read_or_refused():
    for heading in ("time:ch1", "Factor Value[time]", "month"):
        assert load(samples=COURSE.rename(columns={"time": heading})).data.experiment.is_time_series
    with pytest.raises(InputError, match="'age' may be one"):
        load(samples=COURSE[["sample"]].assign(age=COURSE.time.astype(str) + " weeks"))
    assert not load(samples=COURSE[["sample"]].assign(treatment_time="24h")).data.experiment.is_time_series


def test_file_names_match_in_the_sheet_and_as_r_renames_them():
    assert load(samples=COURSE.assign(sample=COURSE["sample"] + ".bam")).data.size.samples == 4
    assert load(VALUES.rename(columns="X.data.{}.sorted.bam".format), samples=COURSE).data.size.samples == 4


def test_a_bad_sheet_does_not_hide_the_other_problems():
    given = {
        "samples": COURSE.assign(time="soon"),
        "prior": EDGES.assign(probability=7),
        "regulators": ["nobody"],
    }
    assert len(load_dataset(VALUES, **given).audit.problems) == 3


def test_the_inferelators_branches_may_repeat_their_start():
    names = [SAMPLES[i] for i in (0, 1, 2, 0, 3, 4)]
    before = [None, *names[:2], None, *names[3:5]]
    read = load(samples=pd.DataFrame({"condName": names, "prevCol": before, "del.t": 45})).data.experiment
    assert read.series.tolist() == [0, 0, 0, 1, 1] and read.times.tolist() == [0, 45, 90, 45, 90]


def test_regulons_match_without_their_suffixes(tmp_path):
    sets = [["TFA(+)", "na", *GENES[2:7]], ["TFB_TARGET_GENES", "na", *GENES[7:12]]]
    (tmp_path / "sets.gmt").write_text("\n".join(map("\t".join, sets)))
    assert supported(load(prior=tmp_path / "sets.gmt").data) == LISTED


@pytest.mark.parametrize("cell", ["1 481", "1,481,200", "#DIV/0!"])
def test_a_sample_of_spoilt_numbers_is_not_skipped_as_text(cell):
    with pytest.raises(InputError, match="not a finite number"):
        load(VALUES.assign(s03=cell))
