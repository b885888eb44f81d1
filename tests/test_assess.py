import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score

from priornet.assess import bootstrap
from priornet.assess.assessment import COLUMNS, assess
from priornet.assess.comparison import Entrant, compare
from priornet.assess.contingency import chi_square
from priornet.assess.curves import Curve
from priornet.assess.universe import Universe
from priornet.loading.load import load_dataset
from priornet.loading.reference import Reference, read_reference
from priornet.model.knowledge import no_pairs
from priornet.model.names import Aliases, GeneIndex
from priornet.network.selection import Network
from priornet.report.summary import on_trust
from priornet.runtime.audit import Audit
from support import ROOT


def network_of(edges, genes):
    edges = edges.sort_values("probability", ascending=False)
    columns = {end: pd.Index(genes).get_indexer(edges[end]) for end in ("regulator", "target")}
    probability = edges["probability"].to_numpy()
    columns |= {"score": probability, "probability": probability, "selected": probability >= 0.5}
    return Network(genes, genes, columns, {}, {})


def pairs(text):
    return pd.DataFrame([tuple(pair) for pair in text.split()], columns=["regulator", "target"])


def reference_of(table, genes, known, **settings):
    return read_reference("truth", {"path": table, **settings}, GeneIndex(genes, Aliases()), Audit()).without(
        known
    )


def judge(edges, reference, known=None, **settings):
    genes, known = list("abcde"), no_pairs() if known is None else np.array(known)
    read = reference_of(pairs(reference), genes, known, **settings)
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
    reference = reference_of(public_table("rapamycin100/reference"), data.genes, data.knowledge.known)
    network = network_of(
        pd.read_csv(ROOT / "tests/expected/rapamycin100-ibma-prior.tsv", sep="\t"), data.genes
    )
    row = assess(network, Universe(reference, data.knowledge.known, 100, self_edges), "", "").row
    assert [row[key] for key in ("scored", "tp", "fp", "fn", "oe", "chi2")] == pytest.approx(
        expected, abs=5e-5
    )


def scored_study(seed, regulators=12, skill=1.0):
    """Truth and rounded scores, (regulators, 60 genes), with ties; the lowest scores are not listed."""
    rng = np.random.default_rng(seed)
    true = (rng.random((regulators, 60)) < rng.uniform(0.02, 0.3, (regulators, 1))) & ~np.eye(
        regulators, 60, dtype=bool
    )
    return true, noisy_scores(true, skill, rng)


def noisy_scores(true, skill, rng):
    return np.round(np.clip(0.2 + 0.2 * (rng.normal(size=true.shape) + skill * true), 0, 1), 1)


def matrix_network(scores):
    genes = [f"g{i}" for i in range(60)]
    regulator, target = np.nonzero(scores)
    edges = {"regulator": np.take(genes, regulator), "target": np.take(genes, target)}
    return network_of(pd.DataFrame(edges | {"probability": scores[regulator, target]}), genes)


def matrix_universe(true, directed=True):
    return Universe(
        Reference(np.argwhere(true), None, np.arange(len(true)), np.arange(60), directed), no_pairs(), 60
    )


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_regulator_auroc_agrees_with_scikit_learn(seed, directed):
    true, scores = scored_study(seed, 12 if directed else 60)
    row = assess(matrix_network(scores), matrix_universe(true, directed), "", "").row
    if not directed:
        true, scores = true | true.T, np.maximum(scores, scores.T)
    expected = [
        roc_auc_score(np.delete(true[gene], gene), np.delete(scores[gene], gene))
        for gene in np.flatnonzero(true.sum(axis=1) >= 5)
    ]
    assert row["regulator_auroc"] == pytest.approx(np.mean(expected))


def test_stated_precision_and_signs_count_only_judged_edges():
    genes = list("abcde")
    signed = pairs("ab ac ad ae bc bd").assign(sign=[1, -1, 0, 1, 1, -1])
    reference = reference_of(signed, genes, no_pairs())
    network = network_of(
        pairs("cd ab ac ad be ae bc").assign(probability=[1, 0.9, 0.8, 0.7, 0.6, 0.2, 0.1]), genes
    )
    universe = Universe(reference, no_pairs(), 5)
    assert np.isnan(assess(network, universe, "", "").row["signs_stated"])
    network.columns["sign"] = np.array([1, 1, 1, -1, 1, 0, 1])
    row = assess(network, universe, "", "").row
    # Of six true edges ab, ac, ad and bc have a sign. The reference has none for ad, and the other for ac.
    assert [row[key] for key in ("stated_precision", "signs_stated", "signs_right")] == pytest.approx(
        [0.75, 4 / 6, 2 / 3]
    )
    assert list(row) == list(COLUMNS)


def test_the_gain_is_that_of_scoring_copies_of_the_drawn_regulators(monkeypatch):
    monkeypatch.setattr(bootstrap, "GAIN_DRAWS", 45)
    true, ours = scored_study(0)
    prior, universe = noisy_scores(true, 0.5, np.random.default_rng(1)), matrix_universe(true)
    judged = [universe.judge(matrix_network(scores)) for scores in (ours, prior)]
    found = bootstrap.gain(*judged, universe, np.random.default_rng(2))
    rng, differences = np.random.default_rng(2), []
    for _ in range(45):
        drawn = rng.choice(12, 12)
        kept = ~np.eye(12, 60, dtype=bool)[drawn]
        first, second = (
            average_precision_score(true[drawn][kept], one[drawn][kept]) for one in (ours, prior)
        )
        differences.append(first - second)
    assert [found.low, found.high] == pytest.approx(np.percentile(differences, [2.5, 97.5]))


def verdict(seed, skill, regulators=20):
    true, prior = scored_study(seed, regulators)
    ours = matrix_network(noisy_scores(true, skill, np.random.default_rng(seed + 1000)))
    assessment = assess(ours, matrix_universe(true), "m", "truth", baseline=matrix_network(prior))
    ours.summary["selected"] = 0
    return " ".join(on_trust("m", ours, [assessment]))


def test_the_report_claims_a_difference_from_the_prior_only_where_there_is_one():
    assert all("it improves on the prior" in verdict(seed, 2.5) for seed in range(3))
    assert all("worse than the prior" in verdict(seed, 0) for seed in range(3))
    assert sum("may be chance" in verdict(seed, 1) for seed in range(40)) >= 34
    assert "too few regulators" in verdict(0, 2.5, regulators=3)


def test_a_method_with_its_own_training_pairs_changes_no_other_row():
    true, scores = scored_study(0)
    network, shared = matrix_network(scores), np.argwhere(true)[:3]
    trained = np.argwhere(true)[3:20]
    table = pd.DataFrame(np.take(network.genes, np.argwhere(true)), columns=["regulator", "target"])
    arguments = (
        shared,
        {
            "truth": read_reference(
                "truth", {"path": table, "complete": True}, GeneIndex(network.genes, Aliases()), Audit()
            )
        },
    )
    entrants = dict.fromkeys(["m", "prior-only"], Entrant(network, shared))
    before, _ = compare(entrants, *arguments, 10, 0)
    (added, *after), _ = compare({"network-a": Entrant(network, trained)} | entrants, *arguments, 10, 0)
    np.testing.assert_equal([one.row for one in after], [one.row for one in before])
    assert added.row["scored"] == 60 * 59 - 20 and added.row["tp"] + added.row["fn"] == true.sum() - 20
    # It ranks as the prior does, so the two are equal only if both are judged on its pairs.
    assert added.gain.baseline == added.row["average_precision"] != before[1].row["average_precision"]
