from dataclasses import replace

import numpy as np
import pytest
from sklearn import linear_model

import priornet
from priornet.data.knowledge import Knowledge
from priornet.data.load import load_dataset
from priornet.methods.options import Options
from priornet.regression import penalised
from priornet.regression.lars import lars_path
from support import by_pair, prior_for, steady_state, time_course


def problem(seed, rows, count):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, count)) + rng.normal(size=(rows, 1))
    return x, x[:, :3] @ [1, -1, 0.5] + rng.normal(size=rows), rng


@pytest.mark.parametrize(("rows", "count"), [(60, 12), (30, 80)])
@pytest.mark.parametrize("seed", range(4))
def test_the_weighted_elastic_net_agrees_with_scikit_learn(seed, rows, count):
    x, y, rng = problem(seed, rows, count)
    scales, ridge = (rng.uniform(0.5, 2, count), 0.0) if seed % 2 else (np.ones(count), 3.0 * seed)
    products = y[5:] @ x[5:]
    penalties = np.geomspace(1, 0.02, 8) * np.abs(products * scales).max()
    path = lars_path(x[5:].T @ x[5:], np.arange(count), products, scales, ridge, penalties, True, count)
    for penalty, found in zip(penalties, path, strict=True):
        total = penalty + ridge
        model = linear_model.ElasticNet(total / (rows - 5), l1_ratio=penalty / total, fit_intercept=False)
        expected = model.set_params(tol=1e-12, max_iter=10**6).fit(x[5:] * scales, y[5:]).coef_ * scales
        np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_lar_keeps_its_members_equally_correlated_with_the_residual(seed):
    x, y, _ = problem(seed, 40, 25)
    x[:, 20] = x[:, 0]
    penalties = np.geomspace(0.99, 0.01, 10) * np.abs(y @ x).max()
    path = lars_path(x.T @ x, np.arange(25), y @ x, np.ones(25), 0.0, penalties, False, 25)
    for penalty, beta in zip(penalties, path, strict=True):
        correlation = np.abs((y - x @ beta) @ x)
        np.testing.assert_allclose(correlation[beta != 0], penalty)
        assert correlation.max() < penalty * (1 + 1e-6)
    assert (np.diff((path != 0).astype(int), axis=0) >= 0).all()


@pytest.mark.parametrize(
    "method", ["lasso-noprior", "lar-noprior", "lasso-shortlist", "lar-shortlist", "lirnet"]
)
def test_l1_methods_recover_a_clear_network(method):
    study = time_course(series=60)
    edges = by_pair(priornet.infer(study.expression, study.samples, prior_for(study), method=method))
    assert edges.loc[by_pair(study.truth()).index, "selected"].mean() > 0.85 and edges.selected.mean() < 0.7


def test_only_the_shortlist_can_be_selected():
    study = time_course(series=60)
    edges = priornet.infer(
        study.expression, study.samples, prior_for(study), method="lasso-shortlist", shortlist=3
    )
    assert edges.groupby("target").prior.rank(ascending=False)[edges.selected].max() == 3


def test_lirnet_learns_which_feature_matters():
    study = steady_state(genes=60, samples=80)
    features = np.random.default_rng(0).normal(size=(60, 60, 2))
    features[:, :, 0] += 2 * (study.weights.T != 0)
    data = replace(load_dataset(study.expression).data, knowledge=Knowledge(features=features))
    _, useful, useless = penalised.plan(data, Options(), 0, "lirnet").meta_prior.weights
    assert useful > 5 * abs(useless)
