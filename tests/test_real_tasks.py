"""The default method and the activities on real data. `snakemake benchmark` has all tasks and folds."""

import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import priornet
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


def test_activities_point_to_the_deleted_yeast_tf(mirror):
    def read(name):
        return pd.read_csv(f"{mirror}/kemmeren2014/{name}.csv", header=None)

    genes, strains, tfs = (read(f"hk_{kind}")[0] for kind in ("gene_list", "sample_list_all", "tf_list"))
    expression = (
        read("hk_expression_all").set_axis(genes).set_axis([f"s{i:03}" for i in strains.index], axis=1)
    )
    prior = read("zev15_binary_cs_corr_signed").set_axis(genes).set_axis(tfs, axis=1).T
    found = priornet.activities(expression, prior)
    ranks = found.div(found.std(axis=1), axis=0).abs().rank(ascending=False)
    assert (
        1 / pd.Series([ranks.loc[tf].iloc[i] for i, tf in strains[strains.isin(tfs)].items()])
    ).mean() > 0.72
