"""The default method and the activities on real data. `snakemake benchmark` has all tasks and folds."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

import priornet
from priornet.simulate.networks import noisy_prior
from support import by_pair


def judged(edges, reference):
    edges = edges[edges.regulator.isin(reference.regulator) & edges.target.isin(reference.target)]
    edges = by_pair(edges.query("regulator != target and support != 'known'"))
    return edges.assign(true=edges.index.isin(by_pair(reference).index))


def precision(edges):
    return average_precision_score(edges.true, edges.score)


def test_ecolis_held_out_edges_are_found_with_their_signs_and_at_the_stated_precision(public_table):
    expression = public_table("ecoli/expression").set_index("gene")
    inputs = {"regulators": public_table("ecoli/regulators"), "prior": public_table("ecoli/prior-1")}
    reference, edges = public_table("ecoli/reference-1"), priornet.infer(expression, **inputs)
    found = judged(edges, reference)
    assert precision(found) > 2.5 * precision(
        judged(priornet.infer(expression, **inputs, method="prior-only"), reference)
    )
    assert found.true[found.selected].mean() == pytest.approx(
        found.probability[found.selected].mean(), abs=0.15
    )
    agreement = (found["sign"] * by_pair(reference.query("sign != 0"))["sign"]).dropna()
    assert (agreement != 0).mean() >= 0.5 and (agreement[agreement != 0] > 0).mean() >= 0.85

    again = priornet.infer(expression.round(3), **inputs, seed=1)
    assert by_pair(edges[edges.selected]).index.isin(by_pair(again[again.selected]).index).mean() >= 0.9


def test_on_rapamycin_it_keeps_up_with_its_prior(rapamycin, public_table):
    reference = public_table("rapamycin100/reference")
    default, baseline = (
        precision(judged(priornet.infer(**rapamycin, method=method), reference))
        for method in ("bma-adaptive", "prior-only")
    )
    assert default >= 0.98 * baseline


def test_on_syntren_shuffled_priors_cost_little_on_average(public_table):
    expression, reference = (
        public_table("syntren/expression").set_index("gene"),
        public_table("syntren/reference"),
    )
    genes = expression.index
    truth = (
        pd.crosstab(reference.regulator, reference.target).reindex(index=genes, columns=genes).to_numpy() > 0
    )

    def found(**options):
        edges = by_pair(priornet.infer(expression, **options))
        return precision(edges.assign(true=edges.index.isin(by_pair(reference).index)))

    priors = (
        pd.DataFrame(noisy_prior(truth, 0.75, np.random.default_rng(seed)), genes, genes) for seed in range(3)
    )
    assert np.mean([found(prior=prior, control="shuffled-prior") for prior in priors]) > 0.9 * found()


def test_activities_point_to_the_deleted_yeast_tf(public_table):
    expression, prior, samples = (
        public_table(f"kemmeren2014/{part}") for part in ("expression", "prior", "samples")
    )
    found = priornet.activities(expression.set_index("gene"), prior).T
    ranks = (found / found.std()).abs().rank(axis=1, ascending=False)
    own = pd.Series([ranks.loc[sample, tf] for sample, tf in samples.to_numpy() if tf in ranks])
    assert len(own) == 50 and (1 / own).mean() > 0.72


def test_dream4s_knock_outs_beat_their_z_scores(public_table):
    expression, samples = (public_table(f"dream4-full/1/{part}") for part in ("expression", "samples"))
    expression, truth = expression.set_index("gene"), by_pair(public_table("dream4/100-1/reference")).index
    edges = by_pair(priornet.infer(expression, samples))
    z_scores = stats.zscore(expression.to_numpy(), axis=1)
    z_scores = pd.DataFrame(z_scores, expression.index, expression.index).unstack().abs()[edges.index]
    true = edges.index.isin(truth)
    assert average_precision_score(true, edges.score) > average_precision_score(true, z_scores)
