from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from sklearn import linear_model, metrics

import priornet
from priornet.design.design import Design
from priornet.loading.load import load_dataset
from priornet.methods.penalised import LirnetOptions
from priornet.model.knowledge import Knowledge
from priornet.regression import lirnet
from priornet.regression.lars import lars_path
from priornet.regression.meta_prior import MetaPrior, module_features
from priornet.regression.modules import RIDGE, ModuleFit
from support import by_pair, prior_for, time_course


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
    path = lars_path(
        x[5:].T @ x[5:], np.arange(count), products, scales, 0 * scales, ridge, penalties, True, count
    )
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
    path = lars_path(x.T @ x, np.arange(25), y @ x, np.ones(25), np.zeros(25), 0.0, penalties, False, 25)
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


def planted_modules(regulators=20, modules=6, size=15, samples=80):
    """The values, each target's module, and the modules' programs of two regulators each."""
    rng, programs = np.random.default_rng(0), np.zeros((modules, regulators))
    for module in range(modules):
        programs[module, [2 * module, 2 * module + 1]] = 1, -0.8
    levels, member = rng.normal(size=(regulators, samples)), np.arange(modules * size) % modules
    targets = programs[member] @ levels + rng.normal(size=(len(member), samples))
    names = [f"r{i:02d}" for i in range(regulators)] + [f"t{i:02d}" for i in range(len(member))]
    return pd.DataFrame(np.vstack([levels, targets]), names).add_prefix("s"), member, programs


def with_features(values, features):
    data = load_dataset(values, regulators=list(values.index[:20])).data
    return replace(data, knowledge=Knowledge(features=features))


@pytest.mark.parametrize("held_out", [0, 16])
def test_a_program_is_the_elastic_net_of_its_genes_stacked(held_out):
    data, rng = with_features(planted_modules()[0], None), np.random.default_rng(1)
    design, modules, rates = Design.of(data), rng.integers(7, size=110), rng.uniform(0.25, 1.75, (7, 20))
    x, y, share = design.predictors[:, held_out:], design.responses[:, held_out:], 1 - held_out / 80
    fit = ModuleFit(data, design, np.arange(held_out), x @ x.T)
    found = fit.programs(modules, rates, np.array([0.05]))[0]
    others = np.arange(110)[:, None] != np.arange(20)  # no gene predicts itself
    for module, program in enumerate(found):
        # The ridge enters as extra rows, and the rates as the columns' scales.
        members = np.flatnonzero(modules == module)
        paid = share * len(members)
        rows = np.vstack([*(x.T * others[gene] for gene in members), np.sqrt(RIDGE * paid) * np.eye(20)])
        model = linear_model.Lasso(0.05 * paid / len(rows), fit_intercept=False, tol=1e-12, max_iter=10**6)
        model.fit(rows / rates[module], np.append(y[members], np.zeros(20)))
        np.testing.assert_allclose(program, model.coef_ / rates[module], atol=1e-7)
        assert 0 < np.count_nonzero(program) < 20

    # Every gene under every program.
    squares = np.square(design.responses[:, None] - (found * others[:, None]) @ design.predictors)
    assert fit.error(modules, found) == pytest.approx(squares[range(110), modules, :held_out].sum())
    costs = share * (0.05 * rates * np.abs(found) + RIDGE * found**2 / 2).sum(axis=1)
    best = (squares[..., held_out:].sum(axis=2) / 2 + costs).argmin(axis=1)
    assert metrics.adjusted_rand_score(best, fit.reassigned(modules, found, 0.05 * rates)) == 1


def test_the_meta_prior_maximises_a_laplace_likelihood():
    rng = np.random.default_rng(0)
    features = rng.normal(3, 2, size=(30, 40, 2))
    scores = stats.zscore(features.reshape(-1, 2))

    def rates(weights):
        potential = special.expit(weights[0] + scores @ weights[1:])
        return 0.25 * potential + 1.75 * (1 - potential)

    drawn = rng.laplace(scale=1 / rates([-1, 2, 0]))
    drawn /= np.abs(drawn).mean()
    expected = optimize.minimize(
        lambda w: -stats.laplace.logpdf(drawn, scale=1 / rates(w)).sum() - stats.norm.logpdf(w).sum(),
        np.zeros(3),
        method="Nelder-Mead",
    ).x
    found = MetaPrior.flat(features, 0.75).refitted(features, 7 * drawn.reshape(30, 40))
    np.testing.assert_allclose(found.rates(features).ravel(), rates(expected), atol=2e-3)


def test_lirnet_finds_planted_modules_and_the_feature_that_matters():
    values, member, programs = planted_modules()
    features = np.random.default_rng(0).normal(size=(110, 20, 2))
    features[20:, :, 0] += 2 * (programs[member] != 0)
    data = with_features(values, features)
    plan = lirnet.plan(data, LirnetOptions(), 0)
    # A planted module may be split, but two are not merged.
    assert metrics.homogeneity_score(member, plan.modules[20:]) > 0.95 and len(plan.programs) < 30
    found = plan.programs[plan.modules[20:]]
    assert (np.sign(found * (np.abs(found) > 0.2)) == np.sign(programs[member])).mean() > 0.99
    _, useful, useless = plan.meta_prior.weights
    assert useful > 3 * abs(useless)
    means = pd.DataFrame(features[:, :, 0]).groupby(plan.modules).mean()
    np.testing.assert_allclose(module_features(data, plan.modules)[:, :, 0], means)


@pytest.mark.parametrize("per_gene", [1.5, 2.76, 8])
def test_lirnet_gives_genes_as_many_regulators_as_asked(per_gene):
    data = with_features(planted_modules()[0], np.zeros((110, 20, 1)))
    plan = lirnet.plan(data, LirnetOptions(regulators_per_gene=per_gene), 0)
    assert np.count_nonzero(plan.programs[plan.modules]) / 110 == pytest.approx(per_gene, rel=0.15)


@pytest.mark.parametrize("seed", range(3))
def test_a_large_module_does_not_take_the_edges_of_small_ones(seed):
    rng = np.random.default_rng(seed)
    levels, member = rng.normal(size=(20, 80)), np.repeat(np.arange(6), [400, 8, 8, 8, 8, 8])
    signals = np.vstack([levels[10:14].sum(axis=0), 2 * levels[1:6]])
    targets = signals[member] + rng.normal(size=(len(member), 80))
    values = pd.DataFrame(np.vstack([levels, targets])).rename("g{:03d}".format).add_prefix("s")
    data = with_features(values, np.zeros((len(values), 20, 1)))
    plan = lirnet.plan(data, LirnetOptions(modules=32, regulators_per_gene=2), seed)
    found = plan.programs[plan.modules[20:]] != 0
    assert found[np.arange(len(member)), member][member > 0].mean() > 0.9


def test_genes_of_a_module_have_the_same_regulators():
    values = planted_modules()[0]
    prior = pd.DataFrame({"regulator": ["r00"], "target": ["t00"], "probability": [0.5]})
    edges = priornet.infer(
        values,
        prior=prior,
        regulators=list(values.index[:20]),
        method="lirnet",
        modules=4,
        remove_cycles=False,
    )
    chosen = edges[edges.selected & edges.target.str.startswith("t")]
    assert 1 < chosen.groupby("target").regulator.apply(frozenset).nunique() <= 4
