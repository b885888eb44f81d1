"""Each kind of evidence stands alone, and what the data are said to support rests on the edge's own target."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import priornet
from priornet.simulate.dynamics import autoregressive_series, structural_samples
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study
from support import (
    CONTRAST,
    GENES,
    by_pair,
    expression_of,
    precision,
    prior_for,
    prior_of,
    regulons,
    sheet_of,
    time_course,
)

SEEDS = range(4)


def findings(edges):
    return edges[edges.selected & edges.support.isin(["data", "both"])]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_correct_prior_on_other_regulators_leaves_a_knock_outs_evidence_whole(seed):
    rng = np.random.default_rng(seed)
    weights = random_network(300, 20, rng, 1.5, 0.5)
    weights[:, :20] = weights[0] = 0
    weights[0, rng.choice(np.arange(20, 300), 15, replace=False)] = 1
    activities = rng.normal(size=(80, 20))
    activities[:, 0] = -3 * (np.arange(80) < 4)
    levels = activities @ weights + 0.7 * rng.normal(size=(80, 300))
    levels[:4, 0] -= 5
    study = Study.of(levels, weights)
    sheet, truth = study.sheet().assign(perturbed=["G001"] * 4 + [""] * 76), study.truth()
    alone, beside = (
        set(
            findings(priornet.infer(study.expression, sheet, prior, study.regulators))
            .query("regulator == 'G001'")
            .target
        )
        for prior in (None, truth.query("regulator != 'G001'"))
    )
    own = set(truth.query("regulator == 'G001'").target)
    assert len(beside & own) >= len(alone & own) >= 12 and len(beside - own) <= 2


@pytest.mark.parametrize(("controls", "cases"), [(3, 3), (2, 4), (4, 4)])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_small_experiment_supports_the_targets_that_moved_with_its_driver(seed, controls, cases):
    rng = np.random.default_rng(seed)
    prior = prior_of(rng, (40,) * 20)
    prior = prior.assign(regulator=prior.regulator.map(lambda name: GENES[int(name[1:])])).query(
        "target > 'g019'"
    )
    listed, sheet = (
        prior.query("regulator == 'g000'"),
        sheet_of(condition=["ctr"] * controls + ["act"] * cases),
    )
    at_work, against = listed[:24], listed[24:27]
    acting = pd.concat([at_work, against.assign(sign=-against["sign"])])
    values = expression_of(rng, acting, sheet["sample"], g000=7.0 * (sheet.condition == "act"))
    edges = priornet.infer(values, sheet, prior, GENES[:20], **CONTRAST)
    found = by_pair(findings(edges))
    assert found.index.isin(by_pair(at_work).index).sum() >= 20
    assert (found["sign"] * by_pair(at_work)["sign"]).dropna().eq(1).all()
    supported = edges[edges.support.isin(["data", "both"])]
    assert set(supported.regulator) == {"g000"} and supported.target.isin(acting.target).mean() > 0.9
    idle = by_pair(edges).loc[by_pair(listed[24:]).index]
    assert (idle.selected | (idle.support != "prior")).sum() <= 1  # a gene may change by chance
    assert edges.attrs["summary"]["prior_fits"]


@pytest.mark.parametrize("samples", [6, 12, 40])
def test_noise_supports_nothing_and_leaves_no_edge_on_the_threshold(samples):
    passed = []
    for seed in range(8):
        study = regulons(seed, samples=samples)
        noise = study.expression * 0 + np.random.default_rng(seed).normal(size=study.expression.shape)
        edges = priornet.infer(noise, prior=study.truth(), regulators=study.regulators)
        assert (edges.probability > 0.4).sum() <= 4
        summary = edges.attrs["summary"]
        assert ("regression" in summary["failed_checks"]) == (summary["data_weight"] == 0)
        passed.append([summary["prior_fits"], "regression" not in summary["failed_checks"]])
    assert (np.sum(passed, axis=0) <= 1).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_scrambled_prior_is_named(seed):
    study = regulons(seed)
    truth = study.truth()
    scrambled = truth.assign(target=np.random.default_rng(seed).permutation(truth.target))
    right, wrong = (
        priornet.infer(study.expression, prior=one, regulators=study.regulators) for one in (truth, scrambled)
    )
    assert right.attrs["summary"]["prior_fits"] and not wrong.attrs["summary"]["prior_fits"]
    assert len(findings(right)) > 300 and not wrong.selected.any()


@pytest.mark.parametrize("seed", range(3))
def test_a_prior_on_a_low_scale_gains_from_the_data(seed):
    rng = np.random.default_rng(seed)
    weights = np.vstack([random_network(200, 20, rng), np.zeros((180, 200))])
    study = Study.of(autoregressive_series(weights[:20], 30, 6, rng, effect=0.18), weights)
    log_odds = (
        -10 + 1.5 * rng.normal(size=weights.shape) + 3 * (weights != 0) + 3 * (np.arange(200) < 20)[:, None]
    )
    both, prior, data = (
        precision(
            priornet.infer(study.expression, study.samples, study.pairs(expit(log_odds)), **options), study
        )
        for options in ({}, {"method": "prior-only"}, {"control": "no-prior"})
    )
    assert both > 1.12 * max(prior, data)


@pytest.mark.parametrize("graded", [False, True])
def test_knowing_some_of_a_priors_edges_costs_the_others_nothing(graded):
    found = []
    for seed in range(12):
        study = time_course(60, 15, seed=seed)
        listed = study.truth().sample(60, random_state=seed)
        prior = prior_for(study, seed=seed) if graded else listed
        runs = (
            priornet.infer(study.expression, study.samples, prior, known=known)
            for known in (None, listed[:35])
        )
        found.append(
            [
                precision(by_pair(edges).drop(by_pair(listed[:35]).index).reset_index(), study)
                for edges in runs
            ]
        )
    without, with_known = np.mean(found, axis=0)
    assert with_known > 0.99 * without


@pytest.mark.parametrize("samples", [20, 50])
def test_a_clean_hub_has_about_the_false_edges_that_are_stated(samples):
    false, stated, found = [], [], []
    for seed, targets in enumerate([20, 40, 80, 160, 240] * 2):
        rng, weights = np.random.default_rng(seed), np.zeros((400, 400))
        chosen = rng.choice(np.arange(1, 400), targets, replace=False)
        weights[0, chosen] = rng.choice([-1, 1], targets) * rng.uniform(0.5, 1, targets)
        study = Study.of(structural_samples(weights, samples, rng, 1.0), weights)
        edges = by_pair(priornet.infer(study.expression, regulators=study.regulators[:30]).query("selected"))
        true = edges.index.isin(by_pair(study.truth()).index)
        false, stated = [*false, (~true).sum()], [*stated, (1 - edges.probability).sum()]
        found.append(true.sum() / targets)
    assert sum(false) < 1.4 * sum(stated) and np.mean(found) > 0.6


@pytest.mark.parametrize("seed", SEEDS)
def test_signs_come_from_the_activity_where_the_prior_has_none(seed):
    study = regulons(seed)
    edges = by_pair(priornet.infer(study.expression, prior=study.truth(), regulators=study.regulators))
    agreement = edges["sign"][by_pair(study.truth()).index] * np.sign(study.weights[study.weights != 0])
    assert (agreement != 0).mean() > 0.8 and (agreement[agreement != 0] > 0).mean() > 0.95


def test_a_driver_without_a_row_shows_that_the_prior_fits():
    rng, sheet = np.random.default_rng(0), sheet_of(condition=["ctr"] * 3 + ["act"] * 3)
    prior = prior_of(rng, (40,) * 20).replace({"regulator": {"R01": "g001", "R02": "g002"}})
    values = expression_of(rng, prior, sheet["sample"], R00=7.0 * (sheet.condition == "act"))
    edges = priornet.infer(values, sheet, prior, **CONTRAST)
    assert edges.attrs["summary"]["prior_fits"] and not edges.selected.any()
