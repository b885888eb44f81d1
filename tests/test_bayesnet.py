from functools import cache
from itertools import combinations, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_t
from sklearn.metrics import average_precision_score

import priornet
from priornet.bayesnet import adaptive, parent_sets, structure
from priornet.bayesnet.scores import bde_scorer, bge_scorer, discretise, make_scorer, score_sets
from priornet.bayesnet.werhli import log_partition, partition_table
from priornet.loading.load import load_dataset
from priornet.methods.bayesnet import BayesOptions, OrderOptions, StructureOptions
from support import (
    by_pair,
    example_dataset,
    prior_for,
    read_edges,
    snakemake,
    steady_state,
    time_course,
)


def subsets(items, most):
    return [subset for size in range(most + 1) for subset in combinations(items, size)]


def score(scorer, child, parents):
    return score_sets(scorer, child, np.array([parents], np.uint16))[0]


@cache
def all_dags(genes, most=3):
    """(graphs, children, parents), and the number of orders that each graph fits."""
    orders = {}
    for order in permutations(range(genes)):
        choices = [subsets(sorted(order[: order.index(gene)]), most) for gene in range(genes)]
        for graph in product(*choices):
            orders[graph] = orders.get(graph, 0) + 1
    matrices = np.array([[[i in parents for i in range(genes)] for parents in graph] for graph in orders])
    return list(orders), matrices, np.array(list(orders.values()))


def enumerated(values, likelihood, log_prior):
    graphs, matrices, orders = all_dags(len(values))
    scorer = make_scorer(values.to_numpy(), BayesOptions(likelihood=likelihood))
    family = cache(lambda child, parents: score(scorer, child, parents))
    total = np.array([sum(map(family, range(len(graph)), graph)) for graph in graphs]) + log_prior(
        matrices, orders
    )
    return np.tensordot(np.exp(total - logsumexp(total)), matrices, 1)


def as_matrix(edges, column="probability"):
    return edges.pivot(index="target", columns="regulator", values=column).fillna(0).to_numpy()


def small_problem(genes, samples=30):
    study = steady_state(genes=genes, samples=samples, seed=genes)
    belief = np.random.default_rng(0).uniform(0.02, 0.98, (genes, genes))
    return study.expression, study.pairs(belief), belief.T * ~np.eye(genes, dtype=bool)


@pytest.mark.parametrize("samples", [24, 64, 65, 300])
def test_bde_agrees_with_pgmpy(samples):
    from pgmpy.structure_score import BDeu

    levels = discretise(steady_state(genes=5, samples=samples).expression.to_numpy())
    names = list("abcde")
    theirs = BDeu(pd.DataFrame(levels.T, columns=names), 2.5, state_names={name: [0, 1, 2] for name in names})
    for parents in subsets(range(4), 4):
        expected = theirs.local_score("e", tuple(names[i] for i in parents))
        assert score(bde_scorer(levels, 4, 2.5), 4, parents) == pytest.approx(expected, abs=1e-9)


def test_bge_equals_the_product_of_predictive_densities():
    values = steady_state(genes=4, samples=15).expression.to_numpy()
    unit = (values - values.mean(1, keepdims=True)) / values.std(1, ddof=1, keepdims=True)

    def marginal(genes):
        size, total = len(genes), 0.0
        mean, weight, freedom, scatter = np.zeros(size), 2.0, size + 2, np.eye(size) * 2 / 3
        for sample in unit[list(genes)].T if genes else []:
            shape = scatter * (weight + 1) / (weight * (freedom - size + 1))
            total += multivariate_t(mean, shape, freedom - size + 1).logpdf(sample)
            scatter = scatter + weight / (weight + 1) * np.outer(sample - mean, sample - mean)
            mean, weight, freedom = (weight * mean + sample) / (weight + 1), weight + 1, freedom + 1
        return total

    for parents in subsets(range(3), 3):
        assert score(bge_scorer(values, 3, 2), 3, parents) == pytest.approx(
            marginal((*parents, 3)) - marginal(parents)
        )


def test_levels_are_cut_at_one_standard_deviation():
    assert discretise(np.array([[-3.0, -1, 0, 1, 3]])).tolist() == [[0, 1, 1, 1, 2]]


def test_werhlis_partition_function_equals_brute_force():
    belief, allowed = small_problem(6)[2], ~np.eye(6, dtype=bool)
    betas, expected = np.array([0, 0.777, 8.123, 30]), 0
    for child in range(6):
        sets = subsets(np.flatnonzero(allowed[child]), 3)
        energies = [np.abs(belief[child] - np.isin(range(6), parents)).sum() for parents in sets]
        expected += logsumexp(-np.outer(betas, energies), axis=1)
    np.testing.assert_allclose(log_partition(belief.T, allowed, 3, betas), expected, atol=1e-10)
    np.testing.assert_allclose(
        partition_table(belief.T, allowed, 3)[[0, 777, 8123, 30000]], expected, atol=1e-5
    )


@pytest.mark.parametrize(("genes", "likelihood"), [(4, "bde"), (5, "bde"), (4, "bge")])
@pytest.mark.parametrize("method", ["bn-plain", "bn-reservoir", "bn-werhli"])
def test_the_papers_samplers_match_enumeration(method, genes, likelihood):
    values, prior, belief = small_problem(genes)

    def log_prior(graphs, _):
        total = -0.3 * graphs.sum(axis=(1, 2))
        if method == "bn-werhli":
            betas = (np.arange(300) + 0.5) / 10
            partition = log_partition(belief.T, ~np.eye(genes, dtype=bool), 3, betas)
            total += logsumexp(-np.outer(np.abs(graphs - belief).sum(axis=(1, 2)), betas) - partition, axis=1)
        return total

    options = {"likelihood": likelihood, "edge_penalty": 0.3, "steps": 8_000_000, "threads": 2}
    edges = priornet.infer(values, prior=prior, method=method, **options)
    np.testing.assert_allclose(as_matrix(edges), enumerated(values, likelihood, log_prior), atol=0.01)


@pytest.mark.parametrize(
    ("genes", "likelihood", "samples"), [(4, "bde", 30), (5, "bde", 30), (5, "bge", 30), (4, "bge", 9000)]
)
def test_the_order_sampler_matches_enumeration(genes, likelihood, samples):
    values, prior, _ = small_problem(genes, samples)
    options = OrderOptions(likelihood=likelihood, edge_penalty=1.5, chains=4)
    plan = adaptive.plan(load_dataset(values, prior=prior).data, options, 0)
    chains = [adaptive.run(plan, chain) for chain in plan.tasks]
    odds = np.nan_to_num(plan.weighing.dependence.belief.log_odds(np.arange(genes)), neginf=0)
    levels = pd.DataFrame(plan.adjusted.levels)
    expected = enumerated(
        levels, likelihood, lambda graphs, orders: np.tensordot(graphs, odds) + np.log(orders)
    )
    np.testing.assert_allclose(np.mean([chain.probability for chain in chains], axis=0), expected, atol=0.01)
    assert adaptive.combine(plan, chains).summary["converged"]


def test_the_dynamic_form_finds_feedback():
    rng, levels = np.random.default_rng(0), np.zeros((200, 3))
    for t in range(1, 200):
        levels[t] = rng.normal([0.7 * levels[t - 1, 1], -0.7 * levels[t - 1, 0], 0])
    values = pd.DataFrame(levels.T, list("abc"))
    sheet = pd.DataFrame({"sample": range(200), "time": range(200)})
    for likelihood in ("bde", "bge"):
        edges = priornet.infer(values, sheet, method="bn-adaptive", likelihood=likelihood)
        assert set(by_pair(edges[edges.selected]).index) == {("a", "b"), ("b", "a")}


def test_extending_the_best_sets_finds_what_scoring_all_does(monkeypatch):
    study = time_course(genes=25, series=30)
    whole = priornet.infer(study.expression, study.samples, method="bn-adaptive")
    monkeypatch.setattr(parent_sets, "MOST_SCORED", 1000)
    pruned = priornet.infer(study.expression, study.samples, method="bn-adaptive")
    np.testing.assert_allclose(as_matrix(pruned), as_matrix(whole), atol=0.02)


def test_the_priors_weight_is_learned_and_forbidden_and_forced_edges_are_obeyed():
    study = steady_state(genes=30, samples=80)
    prior, truth = prior_for(study, 0.85), by_pair(study.truth()).index
    ruled = {"forbidden": prior.loc[[5]], "forced": prior.loc[[40]]}
    runs = [
        priornet.infer(
            study.expression, prior=prior, method="bn-adaptive", chains=2, control=control, **ruled
        )
        for control in (None, "shuffled-prior", "no-prior")
    ]
    good, shuffled = (edges.attrs["summary"]["prior_weight"] for edges in runs[:2])
    assert good > 0.6 and shuffled < 0.3
    precision = [average_precision_score(by_pair(edges).index.isin(truth), edges.score) for edges in runs]
    assert precision[0] > precision[2]
    assert by_pair(runs[0]).loc[by_pair(prior).index[[5, 40]], "probability"].tolist() == pytest.approx(
        [0, 1], abs=1e-3
    )


def test_the_reservoir_and_the_length_of_a_run_follow_the_paper():
    values = steady_state(genes=3).expression
    prior = pd.DataFrame(
        {"regulator": ["G1", "G2", "G1"], "target": ["G2", "G3", "G3"], "probability": [0.3, 0.91, 0]}
    )
    prior = pd.concat([prior, prior.assign(regulator=prior.target, target=prior.regulator, probability=0)])
    data = load_dataset(values, prior=prior).data
    reservoir, plain = (
        structure.plan(data, StructureOptions(), 0, sampler) for sampler in ("reservoir", "plain")
    )
    assert np.unique(reservoir.reservoir, axis=0, return_counts=True)[1].tolist() == [3, 1, 3, 10, 1, 10]
    assert (reservoir.steps, plain.steps, len(plain.reservoir)) == (80 * 28, 80 * 28, 6)


def test_consensus_takes_more_than_15_of_20_and_stuck_chains_are_called_out():
    edges = priornet.infer(
        steady_state(genes=30).expression, method="bn-plain", steps=5000, remove_cycles=False
    )
    assert edges.selected.equals(edges.chains > 15) and edges.selected.any()
    assert "did not converge" in edges.attrs["summary"]["verdict"]


def test_refusals_name_the_remedy():
    for method in ("bn-reservoir", "bn-werhli"):
        with pytest.raises(priornet.InputError, match=r"needs a prior.*bn-plain"):
            priornet.infer(steady_state().expression, method=method)
    with pytest.raises(priornet.InputError, match=r"limited to 1000 genes.*Restrict"):
        priornet.infer(pd.DataFrame(np.random.default_rng(0).random((1001, 5))), method="bn-adaptive")


def test_a_chain_depends_only_on_the_seed_and_its_number(tmp_path):
    methods = {"plain": {"use": "bn-plain", "chains": 3}, "adaptive": {"use": "bn-adaptive", "chains": 3}}
    dataset = example_dataset(samples=None, prior=None, methods=list(methods))
    snakemake(
        tmp_path, config={"seed": 5, "chains_per_job": 2, "methods": methods, "datasets": {"a": dataset}}
    )
    for name, options in methods.items():
        inputs = {role: dataset[role] for role in ("expression", "regulators", "known")}
        expected = priornet.infer(**inputs, method=options["use"], chains=3, seed=5, threads=2)
        found = read_edges(tmp_path / f"results/a/{name}/edges.tsv")
        pd.testing.assert_frame_equal(found, expected, check_exact=True, check_dtype=False)
    assert "R-hat" in (tmp_path / "logs/a/plain/gather.log").read_text()
    assert "Chain verdicts" in (tmp_path / "results/report.html").read_text()
