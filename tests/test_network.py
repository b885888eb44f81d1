from xml.etree import ElementTree

import igraph
import numpy as np
import pandas as pd
import pytest

import priornet
from priornet.methods.registry import METHODS
from priornet.model import edges as edge_rules
from priornet.model.ranking import best_few, best_first
from priornet.network.cycles import closes_cycle
from priornet.network.export import write_graphml
from priornet.network.selection import Network
from support import by_pair, prior_for, steady_state, time_course

GENE_METHODS = [name for name, method in METHODS.items() if method.tasks == "genes"]


@pytest.mark.parametrize("seed", range(20))
def test_cycle_removal_equals_deleting_the_weakest_edge_one_at_a_time(seed):
    rng = np.random.default_rng(seed)
    edges = rng.permutation(np.unique(rng.integers(0, 15, (5 + 4 * seed, 2)), axis=0))
    standing = list(range(len(edges)))
    while True:
        component = igraph.Graph(15, edges[standing], directed=True).connected_components("strong").membership
        on_cycle = [i for i in standing if component[edges[i, 0]] == component[edges[i, 1]]]
        if not on_cycle:
            break
        standing.remove(max(on_cycle))
    assert np.flatnonzero(~closes_cycle(edges)).tolist() == standing


def test_removing_cycles_changes_only_the_selection():
    values = steady_state().expression
    acyclic, cyclic = (
        priornet.infer(values, method="ibma-exact", remove_cycles=flag) for flag in (None, False)
    )
    pd.testing.assert_frame_equal(acyclic.drop(columns="selected"), cyclic.drop(columns="selected"))
    graphs = [igraph.Graph.TupleList(by_pair(e[e.selected]).index, directed=True) for e in (acyclic, cyclic)]
    assert [graph.is_dag() for graph in graphs] == [True, False]


def test_score_follows_probability_then_prior_then_correlation():
    study = steady_state()
    prior = prior_for(study).round(1).replace({"probability": {0.0: 0.05, 1.0: 0.95}})
    edges = priornet.infer(study.expression, prior=prior, method="ibma-prior")
    correlation = study.expression.T.corr().abs().stack().round(10)[by_pair(edges).index]
    keys = list(zip(edges.probability, edges.prior, correlation, strict=True))
    assert keys == sorted(keys, reverse=True) and len(edges) == 12 * 11
    assert edges.score.rank(method="dense").equals(pd.Series(keys).rank(method="dense").rename("score"))


@pytest.mark.parametrize("method", ["prior-only", "correlation", "random"])
def test_controls_select_their_best_276_edges_per_100_targets(method):
    study = time_course(genes=25)
    edges = priornet.infer(study.expression, study.samples, prior_for(study), method=method)
    # What the prior does not support would be a finding, and prior-only has none.
    best = np.arange(625) < 69
    assert (
        edges.selected.tolist()
        == (best & (edges.support == "prior") if method == "prior-only" else best).tolist()
    )
    assert edges.coefficient.isna().all()


@pytest.mark.parametrize("seed", range(10))
def test_the_ranking_equals_a_full_sort_on_every_key(seed):
    rng = np.random.default_rng(seed)
    keys = [rng.choice([-np.inf, np.inf, *range(size)], 300) for size in (10 ** (seed % 5), 3, 2)]
    expected = np.lexsort(-np.array(keys[::-1]))
    np.testing.assert_array_equal(best_first(keys), expected)
    assert set(best_few(np.arange(300), [key.take for key in keys], 40)) == set(expected[:40])


@pytest.mark.parametrize("method", ["ibma-exact", "bma-adaptive", "lasso-noprior"])
def test_past_the_pair_limit_each_target_keeps_its_best_and_all_selected(monkeypatch, method):
    study = time_course(series=40)
    whole = priornet.infer(study.expression, study.samples, method=method)
    monkeypatch.setattr(edge_rules, "MOST_PAIRS_LISTED", 100)
    monkeypatch.setattr(edge_rules, "BEST_PER_TARGET", 2)
    cut = priornet.infer(study.expression, study.samples, method=method)
    expected = whole[whole.selected | (whole.groupby("target").cumcount() < 2)]
    assert list(by_pair(cut).index) == list(by_pair(expected).index)


@pytest.mark.parametrize("method", GENE_METHODS)
def test_results_do_not_depend_on_order_or_threads(method):
    study = time_course(genes=9)
    tables = study.expression, study.samples, prior_for(study)
    shuffled = [table.sample(frac=1, random_state=1) for table in tables]
    shuffled[0] = shuffled[0].sample(frac=1, axis=1, random_state=2)
    options = {"trees": 10} if method == "genie3" else {}
    pd.testing.assert_frame_equal(
        priornet.infer(*tables, method=method, **options),
        priornet.infer(*shuffled, method=method, threads=2, **options),
        check_exact=True,
    )


def test_a_shuffled_prior_keeps_each_targets_values():
    study = time_course()
    given, shuffled = (
        priornet.infer(
            study.expression, study.samples, prior_for(study), method="prior-only", control=control
        )
        for control in (None, "shuffled-prior")
    )
    assert given.groupby("target").prior.apply(list).equals(shuffled.groupby("target").prior.apply(list))
    assert (given.regulator != shuffled.regulator).mean() > 0.6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
def test_every_method_copes_with_tiny_and_lopsided_data(method):
    quick = (
        {"trees": 5}
        if method == "genie3"
        else {"chains": 2, "steps": 2000}
        if method.startswith("bn-")
        else {}
    )
    for seed in range(12):
        rng = np.random.default_rng(seed)
        genes, series, times = rng.integers([2, 1, 3], [7, 4, 7])
        study = time_course(genes, series, times, seed)
        prior = study.pairs(rng.choice([0, 1, 0.2, 0.7], (genes, genes), p=[0.2, 0.1, 0.4, 0.3]))
        prior.loc[1, "probability"] = 0.3
        values = study.expression.mask(rng.random(study.expression.shape) < 0.03 * (times > 4))
        inputs = {
            "prior": prior,
            "regulators": study.regulators[: rng.integers(1, genes + 1)],
            "known": prior.iloc[1:7, :2],
        }
        edges = priornet.infer(values, study.samples if seed % 2 else None, method=method, **inputs, **quick)
        assert edges.score.is_monotonic_decreasing and set(edges.regulator) <= set(inputs["regulators"])
        assert edges.probability.isna().all() or edges.probability.between(0, 1).all()


@pytest.mark.parametrize("chosen", [3, 0])
def test_graphml_names_nodes_by_gene_and_spells_numbers_as_java_does(tmp_path, chosen):
    genes, path = ['a&"b" <c>', "{Ölf} 1", "NA", "unused"], tmp_path / "network.graphml"
    columns = {
        "regulator": [0, 1, 2, 3],
        "target": [1, 2, 0, 0],
        "score": [0.75, 0.5, 1e-7, 0],
        "prior_log_odds": [np.inf, -np.inf, np.nan, 0],
        "indirect": [True, False, False, False],
        "support": [0, 0, 0, 0],
        "selected": np.arange(4) < chosen,
    }
    network = Network(genes, ["S&"] * 4, {name: np.array(one) for name, one in columns.items()}, {}, {})
    write_graphml(network, path)
    tree = ElementTree.parse(path)
    assert [node.get("id") for node in tree.iterfind(".//{*}node")] == genes[:chosen]
    odds = [data.text for data in tree.iterfind(".//{*}data[@key='prior_log_odds']")]
    assert odds == ["Infinity", "-Infinity", "NaN"][:chosen]
    graph = igraph.Graph.Read_GraphML(str(path))
    assert graph.get_edgelist() == [(0, 1), (1, 2), (2, 0)][:chosen]
    for name in ("score", "prior_log_odds", "indirect") if chosen else ():
        np.testing.assert_array_equal(graph.es[name], columns[name][:chosen])
