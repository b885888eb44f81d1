"""The design of the samples, and each gene's statistic, against limma and least squares."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from anndata import AnnData
from scipy import sparse, stats

import priornet
from priornet.loading.load import load_dataset
from support import CONTRAST, GENES, ROOT, any_call, expression_of, overall, prior_of, sheet_of

LIMMA = ROOT / "tests/expected"
TREATED = {"column": "condition", "case": "treated", "control": "control"}
GENOTYPES = {"column": "genotype", "case": "KO", "control": "WT"}


@pytest.mark.parametrize(
    ("design", "rows", "columns", "contrast", "keys"),
    [
        ("paired", range(12), ["donor"], {}, {}),
        ("paired", range(12), ["donor"], {}, {"covariates": ["donor"], "unit": "sample"}),
        ("unbalanced", [0, 1, 2, 4, 6, 8, 10], [], {}, {}),
        ("continuous", range(12), ["age"], {}, {"covariates": ["age"]}),
        ("factorial", range(12), ["genotype"], {"between": GENOTYPES}, {}),
        ("within", range(12), ["genotype"], {"within": {"genotype": "WT"}}, {}),
    ],
)
def test_signatures_are_limmas(design, rows, columns, contrast, keys):
    sheet = pd.read_csv(LIMMA / "limma-samples.tsv", sep="\t").loc[rows, ["sample", "condition", *columns]]
    prior = pd.DataFrame({"regulator": "R", "target": ["g01", "g02"]})
    found = priornet.drivers(
        LIMMA / "limma-values.tsv", sheet, prior, contrasts={"c": TREATED | contrast}, **keys
    )
    expected = pd.read_csv(LIMMA / "limma.tsv", sep="\t").query("design == @design").iloc[:, 1:]
    pd.testing.assert_frame_equal(
        found.signatures[expected.columns], expected.reset_index(drop=True), rtol=1e-5
    )


def drivers_of(sheet, seed=0, keys=CONTRAST, **activities):
    rng = np.random.default_rng(seed)
    prior = prior_of(rng, [25] * 20)
    expression = expression_of(rng, prior, sheet["sample"], **activities)
    return expression, priornet.drivers(expression, sheet, prior, **keys)


@pytest.mark.parametrize("with_donors", [False, True])
def test_strata_split_18_to_2_give_the_least_squares_effect(with_donors):
    sheet = sheet_of(
        condition=["act"] * 18 + ["ctr"] * 2 + ["act"] * 2 + ["ctr"] * 18, tissue=np.repeat(["a", "b"], 20)
    )
    sheet = sheet.assign(donor=range(40)) if with_donors else sheet
    expression, found = drivers_of(sheet, R00=2.0 * (sheet.condition == "act") + 3 * (sheet.tissue == "a"))
    for gene in GENES[:5]:
        fit = smf.ols(
            "y ~ tissue + case",
            sheet.assign(y=expression.loc[gene].to_numpy(), case=1.0 * (sheet.condition == "act")),
        ).fit()
        assert found.signatures.set_index("gene").log_fold_change[gene] == pytest.approx(fit.params["case"])
    assert found.contrasts.regulator[0] == "R00"


def test_a_donor_counts_once_in_each_condition_and_each_time_has_its_own_rows():
    sheet = sheet_of(
        condition=np.repeat(["act", "ctr"], 12),
        time=np.tile(np.repeat([0, 2, 6], 4), 2),
        donor=list("abcd") * 6,
    )
    expression, found = drivers_of(sheet, R00=3.0 * (sheet.condition == "act") * (sheet.time > 0))
    for time, rows in [(np.nan, sheet), (6, sheet[sheet.time == 6])]:
        means = (
            expression[rows["sample"]].T.groupby([rows.condition.to_numpy(), rows.donor.to_numpy()]).mean()
        )
        once = sheet_of(condition=np.repeat(["act", "ctr"], 4), donor=list("abcd") * 2)
        prior = pd.DataFrame({"regulator": "R", "target": GENES[:5]})
        expected = priornet.drivers(
            means.T.set_axis(once["sample"], axis=1), once, prior, **CONTRAST
        ).signatures
        own = found.signatures[found.signatures.time.fillna(-1) == np.nan_to_num(time, nan=-1)]
        np.testing.assert_allclose(own.statistic, expected.statistic)
    rows = found.contrasts[found.contrasts.regulator == "R00"]
    assert rows.time.tolist()[1:] == [0, 2, 6] and (rows.q_value < 0.05).tolist() == [True, False, True, True]
    assert "4 independent units" in found.basis["effect"]


@pytest.mark.parametrize("column", ["covariates", "unit", "donor", "arm"])
def test_the_same_pairs_give_the_same_result_however_they_are_named(column):
    heading = "donor" if column == "donor" else "celltype"
    sheet = sheet_of(condition=["act", "ctr"] * 4, **{heading: np.repeat(list("abcd"), 2)})
    keys = {"covariates": {"covariates": [heading]}, "unit": {"unit": heading}}.get(column, {})
    moves = {"R00": 3.0 * (sheet.condition == "act"), "R01": np.repeat([5.0, -3, 0, 2], 2)}
    expression, found = drivers_of(sheet, keys=CONTRAST | keys, **moves)
    _, paired = drivers_of(sheet.rename(columns={heading: "donor"}), **moves)
    pd.testing.assert_frame_equal(found.contrasts, paired.contrasts)
    pd.testing.assert_frame_equal(found.regulators, paired.regulators)
    assert found.regulators.regulator.tolist() == found.contrasts.regulator.tolist()
    assert found.regulators.query("q_value <= 0.05").regulator.tolist() == ["R00"]
    if column != "arm":
        pd.testing.assert_frame_equal(found.activities, paired.activities, atol=1e-4)
        edges = [
            priornet.infer(expression[:60], one, regulators=GENES[:5], **CONTRAST, **more)
            .set_index(["regulator", "target"])
            .probability.sort_index()
            for one, more in [(sheet, keys), (sheet.rename(columns={heading: "donor"}), {})]
        ]
        pd.testing.assert_series_equal(*edges, atol=1e-3)


@pytest.mark.parametrize(
    ("columns", "keys", "reason"),
    [
        ({"condition": ["act", "ctr", "other", "more"]}, {}, "no replicates"),
        ({"condition": ["act"] * 3 + ["ctr"] * 3, "donor": list("aaabbb")}, {}, "no replicates"),
        ({"condition": ["act"] * 3 + ["ctr"] * 3, "batch": list("aaabbb")}, {}, "a covariate changes"),
    ],
)
def test_a_design_that_cannot_be_tested_is_ranked_without_q_values(columns, keys, reason):
    sheet = sheet_of(**columns)
    _, found = drivers_of(sheet, keys=CONTRAST | keys, R00=5.0 * (sheet.condition == "act"))
    assert reason in found.basis["effect"] and found.contrasts.regulator[0] == "R00"
    assert all(table.q_value.isna().all() for table in (found.contrasts, found.regulators, found.signatures))


def test_a_third_arm_changes_nothing():
    rng, sheet = np.random.default_rng(0), sheet_of(condition=np.repeat(["act", "ctr", "mock"], 3))
    prior = prior_of(rng, [25] * 20)
    expression = expression_of(rng, prior, sheet["sample"], R00=4.0 * (sheet.condition != "mock"))
    others = expression.index.difference(prior.target)
    expression.loc[others] += np.outer(rng.normal(0, 4, len(others)), sheet.condition == "act")
    three, two = (priornet.drivers(expression, rows, prior, **CONTRAST) for rows in (sheet, sheet[:6]))
    pd.testing.assert_frame_equal(three.contrasts, two.contrasts)
    assert not any_call(three)


def test_a_knock_out_leads_whether_or_not_its_cultures_are_named():
    sheet = sheet_of(
        genotype=np.repeat(["WT", "KO"], 12),
        time=np.tile([0, 1, 2, 4], 6),
        series=np.repeat(list("abcdef"), 4),
    )
    for rows in (sheet, sheet.drop(columns="series")):
        first = drivers_of(rows, keys={}, R03=1.0 * sheet.time * (sheet.genotype == "WT"))[1].regulators.iloc[
            0
        ]
        assert first.regulator == "R03" and first.q_value < 0.01


def test_between_is_tested_on_donors_that_have_one_genotype_each():
    sheet = sheet_of(
        condition=["act", "ctr"] * 8, genotype=np.repeat(["WT", "KO"], 8), donor=np.repeat(range(8), 2)
    )
    treated = 1.0 * (sheet.condition == "act")
    keys = {"contrasts": {"needs": CONTRAST["contrasts"]["effect"] | {"between": GENOTYPES}}}
    _, found = drivers_of(sheet, keys=keys, R00=4 * treated, R01=4 * treated * (sheet.genotype == "WT"))
    calls = found.contrasts.query("q_value <= 0.05")
    assert (
        calls.regulator.tolist() == ["R01"]
        and calls.effect[0] < 0
        and "8 independent" in found.basis["needs"]
    )


def test_a_cycle_without_replicates_is_ranked_by_its_change():
    sheet = sheet_of(time=np.arange(24) * 10)
    _, found = drivers_of(sheet, keys={}, R07=2 * np.sin(sheet.time / 12))
    assert (
        found.regulators.regulator[0] == "R07" and found.regulators.score[0] > 3 * found.regulators.score[1]
    )
    assert found.regulators.q_value.isna().all()


def cells_of(seed, sizes=(20,), effect=0.0):
    """Six mice, three of them treated, that differ from each other. `sizes` are the cells of each type in a mouse."""
    rng = np.random.default_rng(seed)
    prior = prior_of(rng, [25] * 10)
    obs = pd.DataFrame(
        [(f"m{m}", "ABC"[k]) for m in range(6) for k, n in enumerate(sizes) for _ in range(n)],
        columns=["mouse", "kind"],
    )
    mouse = obs.mouse.str[1].astype(int).to_numpy()
    obs = obs.assign(condition=np.where(mouse < 3, "act", "ctr")).rename(index="c{:04}".format)
    moves = {f"R{i:02}": rng.normal(0, 0.7, 6)[mouse] for i in range(1, 10)} | {"R00": effect * (mouse < 3)}
    counts = rng.poisson(np.exp(0.7 * expression_of(rng, prior, obs.index, **moves).T.to_numpy() - 1))
    return AnnData(sparse.csr_matrix(np.log1p(counts)), obs, pd.DataFrame(index=GENES)), prior


@pytest.mark.parametrize("heading", ["donor", "sample", "orig.ident", "mouse"])
def test_cells_are_tested_on_their_donors_in_any_layout(heading):
    cells, prior = cells_of(0, effect=2)
    cells.obs = cells.obs.rename(columns={"mouse": heading})
    dense, expected = cells.to_df(), priornet.drivers(cells, None, prior, **CONTRAST)
    assert expected.contrasts.query("q_value <= 0.05").regulator.tolist() == ["R00"]
    table = priornet.drivers(dense.T, cells.obs.reset_index(names="id"), prior, **CONTRAST)
    pd.testing.assert_frame_equal(table.contrasts, expected.contrasts, rtol=1e-3)
    scaled = AnnData(stats.zscore(dense), cells.obs, cells.var)
    found = priornet.drivers(scaled, None, prior, **CONTRAST)
    assert found.basis == expected.basis and found.contrasts.query("q_value <= 0.05").regulator.tolist() == [
        "R00"
    ]


@pytest.mark.parametrize("layout", ["sparse", "scaled", "table"])
def test_cells_without_donors_get_no_q_value_anywhere(layout):
    cells, prior = cells_of(0, (10, 10), effect=2)
    del cells.obs["mouse"]
    given = {
        "sparse": (cells, None),
        "scaled": (AnnData(stats.zscore(cells.to_df()), cells.obs, cells.var), None),
        "table": (cells.to_df().T, cells.obs.reset_index(names="id")),
    }[layout]
    found = priornet.drivers(*given, prior, groups="kind", **CONTRAST)
    assert all(
        one.q_value.isna().all()
        for one in (found.contrasts, found.regulators, found.groups, found.signatures)
    )
    assert overall(found).regulator[0] == "R00" and "`unit`" in found.basis["effect"]
    assert priornet.drivers(*given, prior, unit="sample", **CONTRAST).contrasts.q_value.notna().all()


@pytest.mark.parametrize("sizes", [(40, 40, 2), (200, 140)])
def test_each_type_has_its_own_contrast_also_when_cells_are_pooled(sizes):
    cells, prior = cells_of(1, sizes, effect=2)
    found = priornet.drivers(cells, None, prior, groups="kind", **CONTRAST)
    first = found.contrasts.query("rank == 1")
    assert first.group.fillna("").tolist() == ["", *"ABC"[: len(sizes)]] and set(first.regulator[:3]) == {
        "R00"
    }
    assert (first.q_value[:3] < 0.05).all() and not (found.groups.q_value <= 0.05).any()
    assert found.activities.columns.tolist() == cells.obs_names.tolist()


def test_a_rare_type_gives_few_false_calls():
    runs = (cells_of(seed, (40, 40, 2)) for seed in range(30))
    assert (
        sum(
            any_call(priornet.drivers(cells, None, prior, groups="kind", **CONTRAST)) for cells, prior in runs
        )
        <= 3
    )


def design_of(sheet, **keys):
    loaded = load_dataset(
        pd.DataFrame(np.random.default_rng(0).normal(size=(5, len(sheet))), columns=sheet["sample"]).rename(
            "g{}".format
        ),
        sheet,
        **keys,
    )
    return loaded.data and loaded.data.experiment.design, loaded.audit


@pytest.mark.parametrize(
    ("heading", "values", "stated", "terms"),
    [
        ("age", np.arange(40) % 13 + 20, None, 1),
        ("age", np.arange(40) % 4 + 1, None, 1),
        ("age", np.arange(40) % 13 + 20, "category", 12),
        ("ward", np.arange(40) % 4 + 1, None, 3),
        ("ward", np.arange(40) % 4 + 1, "number", 1),
        ("plate", np.arange(40) % 4 * 17, None, 3),
    ],
)
def test_a_covariate_is_a_number_or_categories_and_the_user_can_say_which(heading, values, stated, terms):
    design, _ = design_of(sheet_of(**{heading: values}), covariates={heading: stated})
    assert len(design.covariate_matrix) == terms


@pytest.mark.parametrize(
    ("typed", "is_slip"), [("control.", True), ("contorl", True), ("control-2", False), ("mock", False)]
)
def test_a_label_that_may_be_a_slip_is_named(typed, is_slip):
    _, audit = design_of(
        sheet_of(condition=["treated"] * 3 + ["control"] * 3 + [typed]), contrasts={"c": TREATED}
    )
    assert any(f"'{typed}' is a label of its own" in text for text in audit.warnings) == is_slip


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"contrasts": {"c": TREATED | {"within": {"genotype": "KO"}}}},
            "needs samples that are 'control and KO'",
        ),
        ({"contrasts": {"c": TREATED | {"within": {"condition": "control"}}}}, "uses one column twice"),
        (
            {"contrasts": {"c": TREATED | {"between": GENOTYPES | {"case": "null"}}}},
            "'null' is not one label",
        ),
        ({"contrasts": {"c": TREATED}, "covariates": ["condition"]}, "cannot be among the `covariates`"),
        ({"unit": "litter"}, "'litter' does not name one column"),
        ({"covariates": {"genotype": "number"}}, "among its numbers"),
    ],
)
def test_a_design_that_the_sheet_cannot_give_is_refused(keys, cause):
    sheet = sheet_of(condition=["treated"] * 4 + ["control"] * 2, genotype=["KO"] * 2 + ["WT"] * 4)
    assert cause in design_of(sheet, **keys)[1].problems[0]


def test_a_batch_for_each_mouse_does_not_take_the_test_away():
    cells, prior = cells_of(0, effect=2)
    expected = priornet.drivers(cells, None, prior, **CONTRAST).contrasts
    cells.obs["batch"] = cells.obs.mouse
    pd.testing.assert_frame_equal(priornet.drivers(cells, None, prior, **CONTRAST).contrasts, expected)
