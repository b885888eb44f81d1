"""The model from evidence to probability. Statistical claims hold for each of several seeds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.kernel_ridge import KernelRidge

import priornet
from priornet.configuration.config import parse_config
from priornet.evidence import likeness
from priornet.loading.load import load_dataset
from priornet.methods.registry import resolve
from priornet.model.knowledge import Prior
from priornet.network.export import edge_frame
from priornet.priors.belief import Belief
from priornet.running.inference import infer_network, make_plan
from priornet.simulate.dynamics import structural_samples
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study
from priornet.weighing.fit import Taught, fit_weights
from support import by_pair, precision, prior_for, regulons, steady_state, time_course

SEEDS = range(4)


def split(study, seed):
    """The edges to four fifths of the genes, and those to the rest."""
    edges = study.truth().assign(sign=np.sign(study.weights[study.weights != 0]).astype(int))
    held = edges.target.isin(study.expression.index.to_series().sample(frac=0.2, random_state=seed))
    return edges[~held], edges[held]


def held_out(edges, reference):
    return edges[edges.target.isin(reference.target)]


def test_held_out_predictions_equal_refits_without_that_block(monkeypatch):
    monkeypatch.setattr(likeness, "RIDGES", [0.5])
    rng, blocks = np.random.default_rng(0), np.arange(40) // 4
    points, labels = likeness.embedding(rng.normal(size=(40, 9)), np.arange(40)), rng.random((30, 3))
    found = likeness.predict(points, np.arange(30), labels, blocks[:30])
    kernel = np.exp(2 * (points @ points.T - 1))
    for gene in (0, 17, 29, 35):
        others = np.flatnonzero(blocks[:30] != blocks[gene])
        centred = labels[others] - labels[others].mean(axis=0)
        model = KernelRidge(alpha=0.5, kernel="precomputed").fit(kernel[np.ix_(others, others)], centred)
        np.testing.assert_allclose(found[gene], model.predict(kernel[[gene]][:, others])[0], atol=1e-4)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_weights_of_overstated_evidence_and_the_priors_level_and_scale_are_recovered(seed):
    rng, genes = np.random.default_rng(seed), np.arange(40, 3000)
    true = rng.random((3000, 40)) < 0.05
    prior, *evidence = (2 * (rng.normal(size=true.shape) + 2 * (true - 0.5)) for _ in range(3))
    data = load_dataset(steady_state(3000, 8).expression, regulators=[f"G{i:04}" for i in range(1, 41)]).data
    stated = Prior.from_matrix(expit(-6 + 0.6 * prior))
    belief = Belief.of(replace(data, knowledge=data.knowledge.with_prior(stated, "")))
    taught = Taught(genes, np.zeros(40), np.array([evidence[0] / 0.4, evidence[1] / 0.7])[:, genes])
    fit = fit_weights(belief, taught, 0.5, [(0, 1)] * 2, (0, np.inf))
    assert fit.weights == pytest.approx((0.4, 0.7), abs=0.1)
    assert np.abs(fit.belief.log_odds(genes) - logit(0.05) - prior[genes]).mean() < 0.3


@pytest.mark.parametrize("seed", SEEDS)
def test_targets_are_found_with_their_signs_where_mrna_says_nothing(seed):
    study = regulons(seed)
    prior, reference = split(study, seed)
    edges = priornet.infer(study.expression, prior=prior, regulators=study.regulators)
    baseline = priornet.infer(study.expression, prior=prior, regulators=study.regulators, method="prior-only")
    assert precision(held_out(edges, reference), study) > 3 * precision(held_out(baseline, reference), study)
    chosen = by_pair(held_out(edges[edges.selected], reference))
    assert (
        len(chosen) > 20
        and chosen.index.isin(by_pair(reference).index).mean() > chosen.probability.mean() - 0.1
    )
    assert (chosen.support == "data").all()
    agreement = by_pair(edges)["sign"][by_pair(reference).index] * by_pair(reference)["sign"]
    assert (agreement != 0).mean() > 0.5 and (agreement[agreement != 0] > 0).mean() > 0.85
    summary = edges.attrs["summary"]
    assert summary["held_out_found"] > 2 * summary["held_out_found_without_data"]
    assert summary["shuffled_genes_new_edges"] <= 5


def test_teachers_in_groups_do_nearly_as_well(monkeypatch):
    study = regulons(0, genes=900)
    prior, reference = split(study, 0)
    inputs = {"expression": study.expression, "prior": prior, "regulators": study.regulators}
    whole = precision(held_out(priornet.infer(**inputs), reference), study)
    monkeypatch.setattr(likeness, "MOST_IN_GROUP", 250)
    assert precision(held_out(priornet.infer(**inputs), reference), study) > 0.9 * whole


@pytest.mark.parametrize("simulate", [regulons, lambda seed: time_course(100, 20, seed=seed)])
def test_known_edges_serve_as_well_as_a_prior_and_no_worse_beside_it(simulate):
    found = []
    for seed in SEEDS:
        study = simulate(seed)
        listed, reference = split(study, seed)
        inputs = {"expression": study.expression, "samples": study.samples, "regulators": study.regulators}
        roles = ["prior"], ["known"], ["prior", "known"]
        runs = (priornet.infer(**inputs, **dict.fromkeys(given, listed)) for given in roles)
        found.append([precision(held_out(edges, reference), study) for edges in runs])
    prior, known, both = np.mean(found, axis=0)
    assert min(known, both) > 0.95 * prior


def test_it_beats_its_prior_and_its_data_and_shrugs_off_a_shuffled_prior():
    found, weights = [], []
    for seed in range(6):
        study = time_course(genes=60, series=30, seed=seed)
        tables = study.expression, study.samples, prior_for(study, seed=seed)
        runs = [priornet.infer(*tables, control=control) for control in (None, "shuffled-prior", "no-prior")]
        found.append(
            [precision(edges, study) for edges in [*runs, priornet.infer(*tables, method="prior-only")]]
        )
        weights.append([edges.attrs["summary"]["prior_weight"] for edges in runs[:2]])
    both, shuffled, data, prior = np.transpose(found)
    assert both.mean() > data.mean() and (both > prior).all() and (shuffled > 0.9 * data).all()
    right, wrong = np.mean(weights, axis=0)
    assert right > 0.7 > 0.3 > wrong


@pytest.mark.parametrize("seed", range(24))
def test_known_edges_take_the_weight_from_data_that_say_nothing_of_them(seed):
    study, other = (time_course(genes=60, series=20, seed=number) for number in (seed, seed + 100))
    knowledge = {"prior": prior_for(study, 0.85, seed), "known": study.truth().sample(60, random_state=seed)}
    right, wrong = (priornet.infer(one.expression, one.samples, **knowledge) for one in (study, other))
    assert right.attrs["summary"]["data_weight"] > 0.7 and wrong.attrs["summary"]["data_weight"] < 0.15
    baseline = priornet.infer(study.expression, **knowledge, method="prior-only")
    assert precision(wrong, study) > 0.97 * precision(baseline, study)


@pytest.mark.parametrize(("series", "times"), [(1, 5), (1, 6), (3, 6), (10, 6)])
def test_shuffled_expression_does_not_lift_the_priors_pairs(series, times):
    for seed in SEEDS:
        study = time_course(genes=60, series=series, times=times, seed=seed)
        study.expression.iloc[:] = np.random.default_rng(seed).permuted(study.expression, axis=1)
        edges = priornet.infer(study.expression, study.samples, study.truth())
        assert edges.probability[edges.prior == 0.5].mean() < 0.55


@pytest.mark.parametrize(("series", "times"), [(1, 16), (3, 6), (6, 6)])
def test_few_transitions_leave_a_calibrated_prior_no_worse(series, times):
    errors = np.zeros(2)
    for seed in range(8):
        study = time_course(genes=40, series=series, times=times, seed=seed)
        edges = by_pair(priornet.infer(study.expression, study.samples, prior_for(study, 0.8, seed)))
        true = edges.index.isin(by_pair(study.truth()).index)
        errors += [np.square(edges[column] - true).sum() for column in ("probability", "prior")]
    assert errors[0] <= errors[1]


def test_prior_only_uses_no_expression_and_all_the_knowledge():
    study = steady_state(genes=30)
    knowledge = {"prior": study.truth()[::2], "known": study.truth()[1::6]}
    edges, other = (
        priornet.infer(one.expression, **knowledge, method="prior-only")
        for one in (study, steady_state(30, seed=1))
    )
    pd.testing.assert_frame_equal(edges, other)
    default = by_pair(priornet.infer(study.expression, **knowledge, prior_weight=1, data_weight=0))
    assert default.probability.corr(by_pair(edges).probability) > 0.98
    assert set(by_pair(edges[: len(knowledge["known"])]).index) == set(by_pair(knowledge["known"]).index)
    assert (
        set(edges.support) == {"known", "prior", "none"} and not edges.selected[edges.support == "none"].any()
    )
    unlisted = edges[edges.support == "none"].groupby("regulator").probability.mean()
    assert unlisted.idxmax() == study.truth().regulator.mode()[0]


@pytest.mark.parametrize("role", ["prior", "known"])
@pytest.mark.parametrize("listed", [2, 100])
def test_knowledge_of_one_regulator_does_not_give_it_every_gene(role, listed):
    study = regulons(0, genes=200)
    edges = pd.DataFrame({"regulator": "G001", "target": study.expression.index[-listed:]})
    found = priornet.infer(
        study.expression, regulators=study.regulators, method="prior-only", **{role: edges}
    )
    assert found.probability[found.support == "none"].max() < 0.3


def test_a_listed_sign_stands_even_beside_a_signed_self_edge():
    study = steady_state()
    prior = pd.DataFrame({"regulator": ["G01", "G02"], "target": ["G01", "G12"], "sign": [1, -1]})
    with np.errstate(invalid="raise"):
        assert by_pair(priornet.infer(study.expression, prior=prior))["sign"]["G02", "G12"] == -1


def test_support_says_what_was_known_before():
    study = time_course(genes=30, series=40)
    truth, false = study.truth(), study.pairs(study.weights).query("probability == 0 and regulator != target")
    known, listed, new, wrong = truth[:5], truth[5:25], truth[25:], false[["regulator", "target"]][:5]
    edges = priornet.infer(study.expression, study.samples, pd.concat([listed, wrong]), known=known)
    support = by_pair(edges).support
    for pairs, expected in [(known, "known"), (listed, "both"), (new, "data"), (wrong, "prior")]:
        assert support[by_pair(pairs).index].mode()[0] == expected
    assert support.isin(["known", "prior", "both"]).sum() == 30
    assert (edges.data_log_odds[edges.support.isin(["data", "both"])] > 0).all()
    assert edges.attrs["summary"]["findings"] == (edges.selected & edges.support.isin(["data", "both"])).sum()
    counts = edges.support[edges.selected].value_counts().to_dict()
    assert {kind: n for kind, n in edges.attrs["summary"]["selected_by_support"].items() if n} == counts
    np.testing.assert_allclose(
        expit(edges.prior_log_odds + edges.data_log_odds), edges.probability, atol=1e-12
    )


def test_a_control_transforms_the_knowledge_whole():
    study = steady_state(genes=30)
    data = load_dataset(study.expression, prior=prior_for(study), known=study.truth()).data
    features = np.array([data.prior_of(target) for target in range(30)])[:, :, None]
    data = replace(data, knowledge=replace(data.knowledge, features=features))
    shuffled = make_plan(resolve("lirnet", {"control": "shuffled-prior"}), data, 0).data
    moved = np.array([shuffled.prior_of(target) for target in range(30)])
    assert (moved != features[:, :, 0]).mean() > 0.8
    np.testing.assert_array_equal(shuffled.knowledge.features[:, :, 0], moved)
    (regulator, target), (was, _) = shuffled.knowledge.known.T, data.knowledge.known.T
    np.testing.assert_array_equal(moved[target, regulator], features[target, was, 0])
    bare = priornet.infer(study.expression, prior=prior_for(study), known=study.truth(), control="no-prior")
    pd.testing.assert_series_equal(bare.probability, priornet.infer(study.expression).probability)


def test_former_parts_are_refused_but_a_config_of_format_1_that_names_them_opens():
    options = {"without": ["doubt", "activity"]}
    with pytest.raises(priornet.InputError, match="hidden-causes"):
        resolve("bma-adaptive", options)
    config = parse_config({"methods": {"bma-adaptive": options}})
    assert config.method("bma-adaptive").options.without == ["hidden-causes", "coregulation"]


def with_partners(study, known=None):
    """Under a prior without direction, which links the genes that share a regulator."""
    data = load_dataset(study.expression, known=known, regulators=study.regulators).data
    edges = study.weights != 0
    shared = (edges.T @ edges)[:, : len(edges)]
    prior = replace(Prior.from_matrix(np.where(shared, 0.5, 0.01)), directed=False)
    data = replace(data, knowledge=data.knowledge.with_prior(prior, "partners"))
    return edge_frame(infer_network(resolve("bma-adaptive", {}), data, 0, ""))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_prior_of_partners_is_not_confirmed_by_their_likeness(seed):
    rng = np.random.default_rng(seed)
    weights = np.triu(random_network(80, 80, rng, parents=2, hubs=1), 1)
    study = Study.of(structural_samples(weights, 100, rng), weights)
    assert precision(with_partners(study), study) > 0.85 * precision(priornet.infer(study.expression), study)


def test_known_edges_still_teach_beside_a_prior_of_partners():
    study = regulons(0)
    known, reference = split(study, 0)
    alone = priornet.infer(study.expression, known=known, regulators=study.regulators)
    beside = with_partners(study, known)
    assert precision(held_out(beside, reference), study) > 0.9 * precision(held_out(alone, reference), study)
