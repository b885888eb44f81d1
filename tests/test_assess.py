import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from priornet.assess.assessment import assess
from priornet.assess.contingency import chi_square
from priornet.assess.curves import Curve
from priornet.assess.universe import Universe
from priornet.data.audit import Audit
from priornet.data.knowledge import no_pairs
from priornet.data.load import load_dataset
from priornet.data.names import Aliases, GeneIndex
from priornet.data.reference import read_reference
from priornet.network.selection import Network
from support import ROOT


def network_of(edges, genes):
    edges = edges.sort_values("probability", ascending=False)
    columns = {end: pd.Index(genes).get_indexer(edges[end]) for end in ("regulator", "target")}
    probability = edges["probability"].to_numpy()
    columns |= {"score": probability, "probability": probability, "selected": probability >= 0.5}
    return Network(genes, genes, columns, {}, {})


def pairs(text):
    return pd.DataFrame([tuple(pair) for pair in text.split()], columns=["regulator", "target"])


def judge(edges, reference, known=None, **settings):
    genes, known = list("abcde"), no_pairs() if known is None else np.array(known)
    read = read_reference(GeneIndex(genes, Aliases()), known, Audit(), pairs(reference), **settings)
    network = network_of(pairs(" ".join(edges)).assign(probability=list(edges.values())), genes)
    return assess(network, Universe(read, known, len(genes)), "method", "reference").row


@pytest.mark.parametrize("seed", range(5))
def test_curves_agree_with_scikit_learn_under_ties_and_unlisted_pairs(seed):
    rng = np.random.default_rng(seed)
    true = rng.random(300) < 0.2
    score = np.maximum(np.round(rng.normal(size=300) + true, 1), 0)
    listed = score > 0
    curve = Curve.of(true[listed], score[listed], true[~listed].sum(), (~true[~listed]).sum())
    assert curve.average_precision() == pytest.approx(average_precision_score(true, score))
    assert curve.auroc() == pytest.approx(roc_auc_score(true, score))


def test_an_empty_network_scores_chance():
    curve = Curve.of(np.zeros(0, bool), np.zeros(0), 10, 90)
    assert (curve.average_precision(), curve.auroc(), curve.early_precision()) == pytest.approx(
        (0.1, 0.5, 0.1)
    )


@pytest.mark.parametrize("yates", [False, True])
@pytest.mark.parametrize("cells", [(21, 503, 14, 440), (593, 2701, 16581, 9_000_000), (3, 3, 3, 3)])
def test_chi_square_agrees_with_scipy(cells, yates):
    expected = chi2_contingency(np.reshape(cells, (2, 2)), correction=yates)
    assert chi_square(*np.array(cells), yates) == pytest.approx((expected.statistic, expected.pvalue))


def test_the_universe_leaves_out_self_edges_known_edges_and_genes_named_only_by_them():
    row = judge({"aa": 1, "ab": 0.9, "ad": 0.8, "ed": 0.7, "bc": 0.2}, "ab ac bd aa ed", known=[[4, 3]])
    # Regulators a and b, targets a to d: ab ac ad ba bc bd.
    assert [row[key] for key in ("edges", "scored", "tp", "fp", "fn")] == [4, 6, 1, 1, 2]
    assert row["brier"] == pytest.approx(brier_score_loss([1, 1, 0, 0, 0, 1], [0.9, 0, 0.8, 0, 0.2, 0]))


def test_an_undirected_pair_counts_once_by_its_better_edge():
    row = judge({"ba": 0.9, "ab": 0.6, "ca": 0.7, "cb": 0.1}, "ab bc", directed=False)
    assert [row[key] for key in ("scored", "tp", "fp", "fn")] == [3, 1, 1, 1]
    assert row["average_precision"] == pytest.approx((1 + 2 / 3) / 2)


def test_stated_negatives_and_complete_references_set_the_universe():
    edges = {"ab": 0.9, "ac": 0.8, "de": 0.7}
    assert [judge(edges, "ab", negatives=pairs("ac ae"))[key] for key in ("scored", "fp")] == [3, 1]
    assert [judge(edges, "ab", complete=True)[key] for key in ("scored", "fp")] == [20, 2]


@pytest.mark.parametrize(
    ("self_edges", "expected"),
    [(False, [1062, 10, 14, 251, 1.6954, 3.8692]), (True, [1072, 18, 16, 251, 2.1098, 14.4871])],
)
def test_contingency_tables_of_the_r_package(rapamycin, public_table, self_edges, expected):
    loaded = load_dataset(**rapamycin)
    data = loaded.data
    reference = read_reference(
        loaded.index, data.knowledge.known, Audit(), public_table("rapamycin100/reference")
    )
    network = network_of(
        pd.read_csv(ROOT / "tests/expected/rapamycin100-ibma-prior.tsv", sep="\t"), data.genes
    )
    row = assess(network, Universe(reference, data.knowledge.known, 100, self_edges), "", "").row
    assert [row[key] for key in ("scored", "tp", "fp", "fn", "oe", "chi2")] == pytest.approx(
        expected, abs=5e-5
    )
