"""Activities, drivers, contrasts and interventions."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import priornet
from priornet.activity.analysis import analyse
from priornet.activity.enrichment import Enrichment
from priornet.loading.load import load_dataset
from priornet.methods.registry import resolve
from priornet.model.false_discoveries import q_values
from priornet.running.inference import infer_network
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study
from support import CONTRAST, by_pair, expression_of, precision, prior_of, steady_state


def two_arms(units, times=(0, 2, 6), paired=False):
    rows = [(arm, time, unit) for arm in ("act", "ctr") for time in times for unit in range(units)]
    sheet = pd.DataFrame(rows, columns=["condition", "time", "donor"])
    sheet.insert(0, "sample", [f"s{i:03}" for i in range(len(sheet))])
    return sheet if paired else sheet.drop(columns="donor")


def findings_of(expression, sheet, prior, **keys):
    loaded = load_dataset(expression, sheet, prior=prior, **keys)
    assert not loaded.audit.problems
    found, _ = analyse(loaded.data)
    return found.activities, found


@pytest.mark.parametrize("seed", range(3))
def test_activities_follow_the_truth_and_beat_a_plain_sum_when_half_the_targets_are_wrong(seed):
    rng = np.random.default_rng(seed)
    prior = prior_of(rng)
    truth = pd.DataFrame(rng.normal(size=(20, 100)), prior.regulator.unique())
    expression = expression_of(rng, prior[::2], map(str, range(100)), **truth.T)
    found = priornet.activities(expression, prior).loc[truth.index, expression.columns]
    plain = (
        expression.loc[prior.target]
        .mul(prior["sign"].to_numpy(), axis=0)
        .groupby(prior.regulator.to_numpy())
        .sum()
    )
    ours, theirs = (stats.pearsonr(table, truth, axis=1).statistic.mean() for table in (found, plain))
    assert ours > theirs > 0.7


def test_random_genes_have_activities_of_unit_spread_at_any_size_and_in_any_order():
    rng = np.random.default_rng(0)
    prior = prior_of(rng, [5] * 40 + [200] * 40)
    expression = expression_of(rng, prior, map(str, range(50))) + np.outer(
        rng.normal(size=600), rng.normal(size=50)
    )
    found = priornet.activities(expression, prior)
    assert found.std(axis=1).groupby(np.arange(80) // 40).mean().tolist() == pytest.approx([1, 1], abs=0.3)
    pd.testing.assert_frame_equal(
        found, priornet.activities(expression.iloc[::-1, ::-1], prior[::-1]), atol=1e-4
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_small_regulon_that_changes_outranks_large_ones_that_only_share_the_trend(seed):
    rng, sheet = np.random.default_rng(seed), two_arms(3)
    prior = prior_of(rng, [10] + [250] * 19)
    expression = expression_of(
        rng, prior, sheet["sample"], R00=2.0 * (sheet.condition == "act") * (sheet.time > 0)
    )
    expression += np.outer(rng.normal(size=600), sheet.time / 6)
    _, found = findings_of(expression, sheet, prior, **CONTRAST)
    assert (
        found.regulators.regulator[0] == "R00"
        and found.regulators.q_value[0] < 0.01
        and found.regulators.targets[0] == 10
    )
    rows = found.contrasts[found.contrasts.regulator == "R00"]
    assert rows.time.tolist()[1:] == [0, 2, 6] and np.isnan(rows.time.iloc[0])
    assert ((rows.q_value < 0.05) & (rows.effect > 0)).tolist() == [True, False, True, True]


@pytest.mark.parametrize("paired", [False, True])
def test_shuffled_labels_seldom_give_a_driver_or_contrast(paired):
    passed = 0
    for seed in range(30):
        rng, sheet = np.random.default_rng(seed), two_arms(3, paired=paired)
        prior = prior_of(rng)
        expression = expression_of(rng, prior, sheet["sample"], R00=2 * rng.normal(size=len(sheet)))
        _, found = findings_of(expression, sheet, prior, **CONTRAST)
        passed += (found.regulators.q_value < 0.05).any() or (found.contrasts.q_value < 0.05).any()
    assert passed <= 3


def test_a_shared_baseline_counts_toward_drivers_and_has_no_contrast_of_its_own():
    rng, sheet = np.random.default_rng(0), two_arms(3, paired=True)
    sheet = sheet[(sheet.time > 0) | (sheet.condition == "ctr")].copy()
    sheet.loc[sheet.time == 0, "condition"] = "untreated"
    prior = prior_of(rng)
    moves = {"R00": 2.0 * (sheet.condition == "act"), "R01": 2.0 * (sheet.time > 0)}
    _, found = findings_of(expression_of(rng, prior, sheet["sample"], **moves), sheet, prior, **CONTRAST)
    assert set(found.regulators.regulator[:2]) == {"R00", "R01"}
    assert (
        found.contrasts.time.dropna().unique().tolist() == [2, 6]
        and found.contrasts.regulator.iloc[0] == "R00"
    )


def test_a_batch_is_taken_out_of_the_activities_and_the_condition_is_not():
    rng, sheet = np.random.default_rng(0), two_arms(12, times=[0]).drop(columns="time")
    sheet["batch"] = ["a"] * 9 + ["b"] * 3 + ["a"] * 3 + ["b"] * 9
    prior = prior_of(rng)
    expression = expression_of(
        rng, prior, sheet["sample"], R00=2.0 * (sheet.condition == "act"), R01=3.0 * (sheet.batch == "a")
    )
    activities, found = findings_of(expression, sheet, prior, **CONTRAST)
    means = activities.T.groupby(sheet.condition.to_numpy()).mean()
    assert means.R00.act - means.R00.ctr > 3 and abs(means.R01.act - means.R01.ctr) < 1
    assert found.contrasts.regulator[found.contrasts.q_value < 0.05].tolist() == ["R00"]


def test_a_prior_without_a_target_among_the_genes_is_refused():
    expression = expression_of(np.random.default_rng(0), None, "abcd")
    with pytest.raises(priornet.InputError, match="No regulator has a target"):
        priornet.activities(expression, None)


def knock_outs(seed, genes=40):
    """Each gene set low in one sample of a noisy cascade."""
    rng = np.random.default_rng(seed)
    weights = np.triu(random_network(genes, genes, rng, parents=2.5))
    levels = 0.3 * rng.normal(size=(genes, genes))
    for gene in range(genes):
        levels[:, gene] += 0.6 * levels @ weights[:, gene]
        levels[gene, gene] = -3
    study = Study.of(levels, weights)
    return study, study.sheet().assign(perturbed=study.expression.index)


@pytest.mark.parametrize("seed", range(3))
def test_knock_outs_give_direction_and_sign(seed):
    study, sheet = knock_outs(seed)
    edges = priornet.infer(study.expression, sheet)
    assert precision(edges, study) > 1.3 * precision(priornet.infer(study.expression), study)
    truth = by_pair(study.truth()).index
    forward, backward = (by_pair(edges).loc[pairs] for pairs in (truth, truth.swaplevel()))
    assert forward.probability.mean() > 10 * backward.probability.mean()
    assert (forward["sign"] == np.sign(study.weights[study.weights != 0])).mean() > 0.8


def test_one_knock_out_does_not_claim_all_that_it_moves():
    rng = np.random.default_rng(0)
    levels = rng.normal(size=(8, 300))
    levels[:4, ::3] -= 6 * rng.choice([-1, 1], 100)
    study = Study.of(levels, np.zeros((30, 300)))
    sheet = study.sheet().assign(perturbed=["G001"] * 4 + ["WT"] * 4)
    listed = pd.DataFrame({"regulator": "G001", "target": ["G004", "G005"], "probability": 0.5})
    edges = by_pair(priornet.infer(study.expression, sheet, listed, study.regulators))
    assert (
        edges.selected.sum() <= 5
        and edges.probability["G001", "G004"] > 0.5 > edges.probability["G001", "G005"]
    )


def test_steady_perturbed_samples_may_stand_beside_a_time_course_but_a_slip_may_not():
    study, sheet = knock_outs(0, genes=12)
    sheet = sheet.assign(series=["a"] * 4 + [""] * 8, time=["0", "1", "2", "3"] + [""] * 8)
    sheet.loc[:3, "perturbed"] = ""
    experiment = load_dataset(study.expression, sheet).data.experiment
    assert (len(experiment.rows[0]), len(experiment.perturbed), len(experiment.series)) == (3, 8, 12)
    sheet.loc[2, "time"] = ""
    assert "has the time ''" in load_dataset(study.expression, sheet).audit.problems[0]


@pytest.mark.parametrize("method", ["bh", "by"])
def test_q_values_are_scipys_and_skip_what_was_not_tested(method):
    p_values = np.random.default_rng(0).random(60) ** 4
    p_values[20:25] = np.nan
    found, tested = q_values(p_values, method), ~np.isnan(p_values)
    np.testing.assert_allclose(found[tested], stats.false_discovery_control(p_values[tested], method=method))
    assert np.isnan(found[~tested]).all() and np.isnan(q_values(p_values[20:25])).all()


def test_without_knowledge_the_network_gives_the_targets_and_nothing_is_tested():
    study = steady_state(genes=30, samples=200)
    sheet = study.sheet().assign(condition=np.where(study.expression.iloc[0] > 0, "act", "ctr"))
    data = load_dataset(study.expression, sheet, **CONTRAST).data
    network = infer_network(resolve("ibma-size", {}), data, 0, "")
    found, _ = analyse(data, network)
    assert found.regulators.targets.sum() == network.columns["selected"].sum() > 10
    assert found.contrasts.q_value.isna().all() and "these same data" in found.basis["effect"]


@pytest.mark.parametrize("size", [6, 40])
def test_a_regulons_p_value_is_that_of_random_genes_and_never_rests_on_two(size):
    rng = np.random.default_rng(size)
    genes = np.array([rng.choice(3000, size, replace=False) for _ in range(20_000)])
    listed = sparse.csc_array((rng.choice([1.0, 1, -1], genes.size), genes.ravel(), np.arange(20_001) * size))
    p_values = Enrichment.of(listed).scores(rng.standard_t(4, 3000)).p_values
    rates = [np.mean(p_values < level) / level for level in (0.05, 0.01, 0.001)]
    assert max(rates) <= 1.2 and min(rates) > (0.5 if size > 30 else 0)
    statistics = rng.normal(size=3000)
    statistics[genes[0, :2]] = 50 * listed[genes[0, :2], 0].toarray()
    assert Enrichment.of(listed).scores(statistics).p_values[0] > 1e-3


def test_regulators_with_the_same_targets_are_one_finding_and_papers_weigh_an_edge():
    rng, sheet = np.random.default_rng(0), two_arms(4, times=[0]).drop(columns="time")
    prior = prior_of(rng, [25] * 10).assign(PMID="11111")
    expression = expression_of(
        rng,
        prior,
        sheet["sample"],
        R00=4.0 * (sheet.condition == "act"),
        R01=4.0 * (sheet.condition == "act"),
    )
    prior.loc[1, "PMID"] = ";".join(map(str, range(11111, 11120)))
    twin, few = prior[prior.regulator == "R00"].assign(regulator="TWIN"), prior[25:28].assign(regulator="FEW")
    found = priornet.drivers(expression, sheet, pd.concat([prior, twin, few]), **CONTRAST)
    for table in (found.contrasts, found.regulators):
        calls = table.query("q_value <= 0.05").set_index("regulator").explained_by
        assert calls.fillna("").to_dict() == {"R00": "", "R01": "", "TWIN": "R00"}
        assert table.regulator.iloc[-1] == "FEW" and np.isnan(table.q_value.iloc[-1])
    plain = priornet.drivers(
        expression, sheet, pd.concat([prior, twin, few]).drop(columns="PMID"), **CONTRAST
    )
    cited, once = (
        one.driver_targets.query("regulator == 'R00'").set_index("target").share for one in (found, plain)
    )
    assert cited[prior.target[1]] > 2 * once[prior.target[1]]


def test_a_gene_that_hardly_varies_is_not_blown_up_and_two_targets_that_disagree_both_count():
    rng = np.random.default_rng(0)
    expression = pd.DataFrame(rng.normal(size=(200, 40))).rename("g{:03}".format).add_prefix("s")
    expression.iloc[1] = rng.normal(size=40) - expression.iloc[0]
    expression.iloc[2] *= 1e-4
    regulators = ["PAIR", "PAIR", "QUIET", *["OTHER"] * 50]
    found = priornet.activities(
        expression, pd.DataFrame({"regulator": regulators, "target": expression.index[:53]})
    )
    plain = expression[:2].div(expression[:2].std(axis=1), axis=0).sum()
    assert found.loc["PAIR"].corr(plain) > 0.9 and found.loc["QUIET"].std() < 0.2
