"""The adjustments take out what is not regulation, and leave what is."""

from dataclasses import replace

import numpy as np
import pytest

import priornet
from priornet.design.adjusted import Adjusted
from priornet.design.outliers import ordinary_share
from priornet.loading.load import load_dataset
from priornet.simulate import nuisances
from priornet.simulate.dynamics import Kinetics, structural_samples
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study
from support import by_pair, precision, steady_state


def infer(study, **options):
    return priornet.infer(study.expression, study.samples, regulators=study.regulators, **options)


def adjusted(study, regulators=None):
    data = load_dataset(study.expression, study.samples, scale=study.scale).data
    return Adjusted.of(data.experiment, regulators=regulators)


def kinetic(seed):
    rng, times = np.random.default_rng(seed), np.arange(21) * 50.0
    weights = random_network(60, 60, rng)
    return Study.of(Kinetics(weights, rng).series(10, times), weights, times)


def relaxing(seed, genes, series):
    """Every culture is released from the same push."""
    rng, times = np.random.default_rng(seed), np.arange(6) * 20.0
    weights = random_network(genes, genes, rng)
    kinetics, push = Kinetics(weights, rng), rng.normal(0, 0.3, genes) + rng.normal(0, 0.1, (series, genes))
    state, measured = kinetics.advance(np.full((2, series, genes), 0.5), push, 600), []
    for _ in times:
        measured.append(kinetics.measure(state, 0.1))
        state = kinetics.advance(state, 0 * push, 20)
    return Study.of(np.stack(measured, axis=1), weights, times)


def hub(seed, samples, share):
    rng, weights = np.random.default_rng(seed), np.zeros((40, 400))
    targets = 40 + rng.choice(360, int(share * 400), replace=False)
    weights[0, targets] = rng.choice([-1, 1], len(targets)) * rng.uniform(0.7, 1.3, len(targets))
    levels = rng.normal(size=(samples, 400))
    return Study.of(levels + levels[:, :40] @ weights, weights)


@pytest.mark.parametrize("seed", range(3))
def test_it_hardly_matters_where_zero_lies(seed):
    study = kinetic(seed)
    values, plain = study.expression, adjusted(study)
    assert plain.power < 0.9
    np.testing.assert_allclose(
        adjusted(replace(study, expression=values - 7)).levels, plain.levels, atol=1e-4
    )
    centred = replace(study, expression=values.sub(values.mean(axis=1), axis=0))
    assert adjusted(centred).power < 0.9
    assert precision(infer(centred), study) > 0.95 * precision(infer(study), study)


@pytest.mark.parametrize("seed", range(3))
def test_positive_values_with_even_noise_keep_their_scale(seed):
    study = steady_state(genes=100, seed=seed)
    assert adjusted(replace(study, expression=study.expression + 8)).power == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(("genes", "series"), [(100, 46), (60, 25)])
def test_series_that_relax_alike_lose_nothing_to_factors(genes, series):
    studies = [relaxing(seed, genes, series) for seed in range(10, 14)]
    found, unadjusted = (
        np.mean([precision(infer(study, without=parts), study) for study in studies])
        for parts in ([], ["factors"])
    )
    assert found > 0.98 * unadjusted


@pytest.mark.parametrize("samples", [20, 50])
@pytest.mark.parametrize("share", [0.6, 0.85])
def test_a_hub_over_most_genes_is_no_hidden_factor(samples, share):
    assert sum(adjusted(hub(seed, samples, share)).structure.factors for seed in range(20)) <= 1
    study = hub(0, samples, share)
    edges = by_pair(infer(study))
    true = edges.selected[by_pair(study.truth()).index]
    assert true.mean() > 0.4 and true.sum() > 0.85 * edges.selected.sum()


def test_a_hub_is_told_from_the_factors_beside_it_and_is_one_if_it_is_no_candidate():
    for seed in range(3):
        study = hub(seed, 100, 0.85)
        assert adjusted(study, np.arange(1, 40)).structure.factors == 1
        mixed = nuisances.hidden_factors(study, np.random.default_rng(seed + 10), 2).expression
        mixed.iloc[0] = study.expression.iloc[0]
        assert adjusted(replace(study, expression=mixed)).structure.factors == 2


@pytest.mark.parametrize(("samples", "extreme"), [(30, 2), (100, 3), (500, 5)])
def test_a_few_samples_that_are_extreme_in_several_genes_make_no_edges(samples, extreme):
    found = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        levels = rng.normal(size=(samples, 200))
        levels[:extreme, np.r_[:2, 100:118]] += rng.uniform(8, 12, (extreme, 20))
        found.append(infer(Study.of(levels, np.zeros((20, 200)))).selected.sum())
        shares = ordinary_share(levels.T)
        assert shares[100:118].max() < 0.85 and np.median(shares) > 0.99
    assert np.mean(found) <= 200 / 100


def test_heavy_tailed_noise_costs_about_what_normal_noise_of_equal_information_does():
    """Added to a normal level, 0.3 t(2) takes as much Fisher information as normal noise of spread 0.56."""
    kept = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        weights = np.triu(random_network(150, 20, rng))
        study = Study.of(structural_samples(weights, 100, rng, measurement_noise=0.3), weights)
        noisy = nuisances.heavy_tails(study, rng, 2, 0.3)
        normal = nuisances.heavy_tails(study, rng, 1000, 0.56)
        kept.append(precision(infer(noisy), study) / precision(infer(normal), study))
    assert np.mean(kept) >= 0.9


def test_the_reliability_of_sparse_counts_follows_what_they_keep_of_the_levels():
    study = steady_state(genes=150, samples=600)
    cells = nuisances.single_cell_counts(study, np.random.default_rng(0))
    found = adjusted(cells)
    kept = np.mean(found.levels * adjusted(study).levels, axis=1) ** 2
    assert np.corrcoef(found.reliability, kept)[0, 1] > 0.9
    assert (adjusted(study).reliability == 1).all()


def test_sparse_cells_in_which_any_gene_may_regulate_give_few_false_edges():
    false = []
    for seed in range(3):
        rng = np.random.default_rng(seed)
        weights = np.triu(random_network(150, 150, rng))
        study = Study.of(structural_samples(weights, 500, rng, measurement_noise=0.3), weights)
        edges = by_pair(infer(nuisances.single_cell_counts(study, rng), scale="counts"))
        false.append(edges.selected.drop(by_pair(study.truth()).index, errors="ignore").sum())
    assert np.mean(false) <= 2 * 150 / 100
