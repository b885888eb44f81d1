"""Nothing is found in noise, batches or hidden factors, and real edges are still found under them."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import priornet
from priornet.design.adjusted import Adjusted
from priornet.design.design import published_levels
from priornet.loading.load import load_dataset
from priornet.simulate import nuisances
from priornet.simulate.dynamics import autoregressive_series, structural_samples
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study
from support import by_pair, precision, steady_state, time_course

NUISANCES = {
    "named batches": nuisances.batches,
    "unnamed batches": partial(nuisances.batches, named=False),
    "three factors": partial(nuisances.hidden_factors, count=3),
    "a noisy sample": nuisances.noisy_sample,
    "copies": nuisances.repeated_samples,
}


def infer(study, listed=True, **options):
    regulators = study.regulators if listed else None
    return priornet.infer(
        study.expression, study.samples, regulators=regulators, scale=study.scale, **options
    )


def adjusted(study, **reading):
    return Adjusted.of(load_dataset(study.expression, study.samples, **reading).data.experiment)


@cache
def network(timed, seed):
    rng = np.random.default_rng(seed)
    weights = random_network(150, 20, rng)
    if timed:
        return Study.of(autoregressive_series(weights, 20, 6, rng, measurement_noise=0.3), weights)
    return Study.of(structural_samples(np.triu(weights), 100, rng, measurement_noise=0.3), np.triu(weights))


@cache
def clean_precision(timed, seed):
    return precision(infer(network(timed, seed)), network(timed, seed))


@pytest.mark.parametrize("case", nuisances.NULL_CASES)
def test_data_without_regulation_give_at_most_one_edge_per_100_genes(case):
    for seed, genes, listed in [(0, 200, True), (1, 300, True), (2, 200, False)]:
        study = nuisances.null_study(case, np.random.default_rng(seed), genes)
        assert infer(study, listed).selected.sum() <= genes / 100


@pytest.mark.parametrize("case", ["batches", "hidden-factor", "repeated-samples", "smooth-curves"])
def test_bn_adaptive_finds_few_there_too(case):
    study = nuisances.null_study(case, np.random.default_rng(0), 100, 15)
    edges = infer(study, method="bn-adaptive", chains=1).query("regulator != target")
    assert edges.selected.sum() <= 5


@pytest.mark.parametrize("timed", [False, True])
@pytest.mark.parametrize("nuisance", NUISANCES)
def test_edges_are_still_found_under_a_nuisance(nuisance, timed):
    kept, overstated = [], []
    for seed in range(3):
        study = NUISANCES[nuisance](network(timed, seed), np.random.default_rng(seed + 10))
        edges = infer(study)
        chosen = by_pair(edges[edges.selected])
        assert len(chosen) > 100
        kept.append(precision(edges, study) / clean_precision(timed, seed))
        overstated.append(chosen.probability.mean() - chosen.index.isin(by_pair(study.truth()).index).mean())
    assert min(kept) >= 0.8 and np.mean(overstated) <= 0.1


@pytest.mark.parametrize("count", [0, 1, 2, 4])
def test_the_number_of_factors_is_learned_and_a_hub_is_none(count):
    for seed in range(3):
        study = network(True, seed)
        if count:
            study = nuisances.hidden_factors(study, np.random.default_rng(seed + 10), count, size=2.0)
        assert adjusted(study).structure.factors == count


def test_a_group_without_a_driver_is_withheld_and_one_with_a_driver_is_not():
    found = np.zeros(2)
    for seed in range(4):
        rng = np.random.default_rng(seed)
        cause, levels = rng.normal(size=(100, 1)), rng.normal(size=(100, 200))
        levels[:, ::4] += cause
        found[0] += infer(Study.of(levels, np.zeros((20, 200)))).selected.sum()
        levels[:, :1] = cause + 0.3 * levels[:, 1:2]
        found[1] += infer(Study.of(levels, np.zeros((20, 200)))).query("regulator == 'G001'").selected.sum()
    assert found[0] <= 4 * 2 and found[1] >= 4 * 45


def test_named_covariates_are_regressed_out_as_statsmodels_does():
    study, rng = steady_state(), np.random.default_rng(0)
    sheet = study.sheet().assign(
        sex=rng.choice(["F", "M"], 60), age=rng.normal(50, 9, 60), donor=[1, 2, 3] * 20
    )
    data = load_dataset(study.expression, sheet, covariates=["sex", "Age", "donor"]).data
    design = sm.add_constant(
        pd.get_dummies(sheet.drop(columns="sample"), columns=["sex", "donor"], dtype=float)
    )
    for found, values in zip(published_levels(data), study.expression.to_numpy(), strict=True):
        residuals = sm.OLS(values, design.drop(columns=["sex_F", "donor_1"])).fit().resid
        np.testing.assert_allclose(found - found.mean(), residuals, atol=1e-9)


def test_the_papers_methods_follow_only_covariates_that_are_named():
    study = nuisances.batches(steady_state(), np.random.default_rng(0))
    plain, default, named = (
        infer(one, method="ibma-size", **more).probability
        for one, more in [(replace(study, samples=None), {}), (study, {}), (study, {"covariates": "batch"})]
    )
    assert plain.equals(default) and not plain.equals(named)
    assert (adjusted(study).structure.lost, adjusted(study, covariates=[]).structure.lost) == (1, 0)


@pytest.mark.parametrize(
    ("column", "message"),
    [("sex", "does not name one column"), ("gappy", "have no 'gappy'"), ("id", "would leave nothing")],
)
def test_a_covariate_that_cannot_serve_is_refused(column, message):
    study = steady_state()
    sheet = study.sheet().assign(gappy=["a", "b", ""] * 20, id=[f"x{i}" for i in range(60)])
    with pytest.raises(priornet.InputError, match=message):
        priornet.infer(study.expression, sheet, covariates=[column])
    audit = priornet.infer(study.expression, sheet.assign(batch=sheet.id)).attrs["audit"]
    assert "not adjusted for" in audit[0]


def test_genes_seen_in_few_samples_are_listed_and_are_no_evidence():
    study = steady_state(genes=20, samples=24)
    study.expression.iloc[:2] = np.eye(24)[5]
    edges = infer(study)
    assert "set aside the values of 2 genes" in " ".join(edges.attrs["audit"])
    assert edges.attrs["summary"]["genes_without_evidence"] == 2
    assert by_pair(edges).probability["G01", "G02"] < 0.3


def test_replicates_tell_the_noise():
    study, rng = time_course(genes=30, series=1, times=40), np.random.default_rng(0)
    noise = np.linspace(0.1, 2, 30)[:, None]
    values = pd.concat([study.expression + noise * rng.normal(size=(30, 40)) for _ in range(3)], axis=1)
    sheet = pd.DataFrame({"sample": range(120), "time": np.tile(range(40), 3)})
    replicated = Study(values.set_axis(range(120), axis=1), sheet, study.weights)
    found = adjusted(replicated)
    np.testing.assert_allclose(
        np.sqrt(3 * found.noise) * found.spreads, noise[:, 0], rtol=0.3
    )  # 3.8 standard errors
    noisy = study.expression.index[-5:]
    runs = (
        infer(replicated, without=parts, data_weight=1).set_index("target") for parts in ([], ["replicates"])
    )
    with_noise, without = (edges.data_log_odds[noisy].std() for edges in runs)
    assert with_noise < without
