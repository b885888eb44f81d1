from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logsumexp

import priornet
from priornet.design.adjusted import Adjusted
from priornet.loading.load import load_dataset
from priornet.methods.adaptive import Adaptive
from priornet.network.indirect import explained_by_path
from priornet.regression.adaptive import evidence, focus
from priornet.regression.adaptive.evidence import Fit, Regression
from priornet.regression.adaptive.rows import Dynamics, Rows
from priornet.runtime.seeds import kernel_state
from priornet.simulate.dynamics import Kinetics
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study
from support import by_pair, precision, prior_for, steady_state, time_course

UNEVEN = np.array([0, 10, 20, 40, 60, 90, 120, 180, 240, 360, 480.0])


def kinetic(times, seed=0):
    rng = np.random.default_rng(seed)
    weights = random_network(40, 40, rng)
    return Study.of(Kinetics(weights, rng).series(12, times), weights, times)


@pytest.mark.parametrize("stored", [6000, 100, 0])
def test_the_sampler_equals_enumeration_of_its_models(monkeypatch, stored):
    monkeypatch.setattr(evidence, "MOST_PRODUCTS_STORED", stored)
    study = time_course(genes=4, series=2, times=16, seed=1)
    study.expression.iloc[3, 5] = np.nan
    data = load_dataset(study.expression, study.samples).data
    adjusted = Adjusted.of(data.experiment)
    regression = Regression.of(
        Rows(data, adjusted.levels, Dynamics(measurement=0.4, pulse=5, push_odds=0.2, push_size=1.5)),
        True,
        adjusted,
    )
    fit, log_odds = Fit(np.array([0.4, 0.3, 0.2, 0.1]), 0.6, 1), np.array([-1, 0.5, -2, -np.inf])
    found = regression.evidence(3, np.exp(log_odds), fit, 400_000, kernel_state(0))

    # The response's density with the coefficients and the noise integrated out, in what the covariates leave.
    left = np.linalg.svd(regression.covariates(3))[2][3:]
    response, columns = left @ regression.own[3, 0], regression.columns @ left.T
    models, scores = list(product(*[range(-1, 4)] * 3, *[(False, True)] * 2)), []
    for *shapes, first, second in models:
        effects = [(shape, gene) for gene, shape in enumerate(shapes) if shape >= 0]
        design = [0.6 * columns[4 * shape + gene] for shape, gene in effects]
        design = np.reshape([*design, *1.5 * columns[16:][[first, second]]], (-1, len(response)))
        covariance = np.eye(len(response)) + design.T @ design
        score = -np.linalg.slogdet(covariance)[1] / 2 - 27 / 2 * np.log(
            response @ np.linalg.solve(covariance, response)
        )
        score += sum(log_odds[gene] + np.log(fit.shapes[shape]) for shape, gene in effects)
        scores.append(score + (first + second) * np.log(0.2))
    expected = np.exp(scores - logsumexp(scores)) @ (np.array(models)[:, :3] >= 0)
    np.testing.assert_allclose(expit(log_odds + found.log_factors)[:3], expected, atol=0.01)


def wide_regression():
    data = load_dataset(steady_state(genes=500, samples=60, seed=3).expression).data
    adjusted = Adjusted.of(data.experiment, ["square-root", "outliers"])
    return Regression.of(Rows(data, adjusted.levels, Dynamics()), False, adjusted)


def test_steps_spent_on_the_contenders_give_the_probabilities_of_a_long_walk_over_all(monkeypatch):
    regression, targets = wide_regression(), range(200, 400, 10)

    def probabilities(steps, seed):
        odds = 0.007 * (np.arange(500) != np.array(targets)[:, None])
        found = [
            regression.evidence(target, row, Fit(np.ones(1), 0.7), steps, kernel_state(seed, target))
            for target, row in zip(targets, odds, strict=True)
        ]
        return np.array([one.inclusion for one in found])

    focused = np.mean([probabilities(500, seed) for seed in range(50)], axis=0)
    monkeypatch.setattr(focus, "FEWEST_WIDE_STEPS", 20_000)
    expected = probabilities(20_000, 0)
    assert (expected > 0.5).sum() >= 10
    np.testing.assert_allclose(focused, expected, atol=0.06)
    assert focused.sum() == pytest.approx(expected.sum(), rel=0.05)


def test_a_prior_that_wants_more_regulators_than_a_model_holds_fills_it():
    odds = 1e6 * (np.arange(500) > 0)
    found = wide_regression().evidence(0, odds, Fit(np.ones(1)), 500, kernel_state(0))
    assert np.isfinite(found.log_factors).all() and np.isfinite(found.coefficients).all()


def test_whitening_undoes_the_noise_of_a_measured_decay_process():
    study, rng = kinetic(UNEVEN), np.random.default_rng(0)
    data = load_dataset(study.expression, study.samples).data
    rows = Rows(data, data.experiment.values, Dynamics(memory=0.5, measurement=0.6))
    kept = 0.5**rows.gaps
    errors = rng.normal(size=(20_000, len(data.experiment.series))) * np.sqrt(0.6 / 1.25)
    noise = rng.normal(size=(20_000, len(kept))) * np.sqrt(0.4 * (1 - kept**2) / 0.75)
    noise += errors[:, data.experiment.rows[1]] - kept * errors[:, data.experiment.rows[0]]
    np.testing.assert_allclose(np.cov(rows.whiten(noise).T), np.eye(len(kept)), atol=0.04)


@pytest.mark.parametrize("dynamics", [{}, {"effect": 0.8, "response": np.tanh, "measurement_noise": 0.5}])
def test_probabilities_are_calibrated_and_false_edges_are_foreseen(dynamics):
    true, claimed = [], []
    for seed in range(10):
        study = time_course(genes=50, series=15, seed=seed, **dynamics)
        edges = priornet.infer(study.expression, study.samples, prior_for(study, seed=seed))
        chosen = by_pair(edges[edges.selected])
        assert edges.attrs["summary"]["expected_false_edges"] == pytest.approx((1 - chosen.probability).sum())
        true += list(chosen.index.isin(by_pair(study.truth()).index))
        claimed += list(chosen.probability)
    true, claimed = np.array(true), np.array(claimed)
    assert 0.7 < true[np.abs(claimed - 0.8) < 0.1].mean() < 0.9
    assert (~true).sum() == pytest.approx((1 - claimed).sum(), rel=0.35)


def test_signs_coefficients_and_the_split_of_the_log_odds():
    study = time_course(genes=20, series=150)
    edges = priornet.infer(study.expression, study.samples, prior_for(study))
    np.testing.assert_allclose(
        expit(edges.prior_log_odds + edges.data_log_odds), edges.probability, atol=1e-12
    )
    found = by_pair(edges).loc[by_pair(study.truth()).index]
    effects = 0.35 * study.weights[study.weights != 0]
    assert (found["sign"] == np.sign(effects)).all() and np.abs(found.coefficient - effects).mean() < 0.04


def test_it_learns_the_pulse_and_uses_the_real_times():
    study = kinetic(UNEVEN)
    edges = priornet.infer(study.expression, study.samples)
    assert edges.attrs["summary"]["dynamics"]["pulse"] == 240
    assert precision(edges, study) > precision(
        priornet.infer(study.expression, study.samples, without=["gaps"]), study
    )
    in_seconds = priornet.infer(study.expression, study.samples.assign(time=study.samples.time * 60))
    pd.testing.assert_frame_equal(edges, in_seconds)


@pytest.mark.parametrize(
    "simulate", [lambda: time_course(genes=30, series=30), lambda: steady_state(30, 150)]
)
def test_missing_values_cost_little(simulate):
    study = simulate()
    gappy = study.expression.mask(np.random.default_rng(0).random(study.expression.shape) < 0.1)
    whole = precision(priornet.infer(study.expression, study.samples), study)
    assert precision(priornet.infer(gappy, study.samples), study) > 0.8 * whole


def test_at_steady_state_an_edge_and_its_reverse_share_their_evidence():
    def both_ways(**options):
        edges = by_pair(priornet.infer(steady_state(20, 300).expression, **options))["probability"]
        return (edges + edges.swaplevel().reindex(edges.index).to_numpy()).nlargest(40)

    assert both_ways().mean() == pytest.approx(1, abs=0.1)
    assert both_ways(without=["direction"]).mean() > 1.9


@pytest.mark.parametrize("simulate", [time_course, steady_state])
def test_edges_are_forbidden_and_forced(simulate):
    study = simulate()
    prior = prior_for(study)
    pairs = [tuple(study.truth().iloc[-1]), ("G12", "G01")]
    never, always = (pd.DataFrame([pair], columns=["regulator", "target"]) for pair in pairs)
    edges = by_pair(priornet.infer(study.expression, study.samples, prior, forbidden=never, forced=always))
    assert edges.loc[pairs, "probability"].tolist() == [0, 1]


@pytest.mark.parametrize(("genes", "series", "times"), [(2, 1, 3), (3, 3, 3), (40, 1, 4), (5, 2, 2)])
@pytest.mark.parametrize("steady", [False, True])
def test_the_least_data_leave_the_prior_in_charge(genes, series, times, steady):
    study = time_course(genes=genes, series=series, times=times)
    prior = study.pairs(np.random.default_rng(0).uniform(0.01, 0.3, (genes, genes)))
    edges = priornet.infer(study.expression, None if steady else study.samples, prior)
    assert np.isfinite(edges[["probability", "coefficient", "data_log_odds"]]).all(axis=None)
    assert genes < 40 or edges.probability.corr(edges.prior, method="spearman") > 0.6


def test_copies_and_exact_functions_of_a_gene_give_finite_answers():
    study = time_course(genes=8, series=20)
    values = study.expression
    values.iloc[1] = values.iloc[0]
    values.iloc[2] = np.roll(values.iloc[0], 1)
    values.iloc[3] = study.samples.time.to_numpy(float)
    for samples in (study.samples, None):
        edges = priornet.infer(values, samples)
        assert np.isfinite(edges[["probability", "coefficient"]]).all(axis=None)
        assert (
            by_pair(edges)
            .probability[[("G1", "G3"), ("G2", "G3") if samples is not None else ("G1", "G2")]]
            .sum()
            > 0.4
        )


def test_an_edge_is_flagged_when_two_stronger_ones_of_the_same_sign_explain_it():
    edges = np.array([[0, 1], [1, 2], [0, 2], [0, 3], [1, 3]])
    assert explained_by_path(edges, np.array([1, -1, -1, 1, 1])).tolist() == [
        False,
        False,
        True,
        False,
        False,
    ]
    assert not explained_by_path(edges, np.array([1, -1, 1, 1, 1])).any()


@pytest.mark.parametrize("simulate", [lambda: time_course(series=40), lambda: steady_state(samples=200)])
def test_genie3_finds_edges(simulate):
    study = simulate()
    edges = priornet.infer(study.expression, study.samples, method="genie3", trees=50)
    assert precision(edges, study) > 2 * len(study.truth()) / len(edges) and edges.probability.isna().all()


def test_a_prior_of_high_scores_does_not_flood_the_network():
    study = time_course(genes=60, series=4)
    edges = priornet.infer(
        study.expression, study.samples, study.pairs(np.random.default_rng(0).uniform(0.1, 0.9, (60, 60)))
    )
    assert edges.selected.sum() < 3 * 60


def test_a_long_run_is_announced_before_it_starts_and_a_short_one_is_not(monkeypatch, caplog):
    expression = steady_state().expression
    priornet.infer(expression)
    assert "will take" not in caplog.text
    monkeypatch.setattr(Adaptive, "seconds", lambda self, size: 15)
    priornet.infer(expression)
    assert "bma-adaptive will take about 3 minutes on one core" in caplog.text
