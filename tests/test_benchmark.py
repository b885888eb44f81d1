import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import priornet
from priornet.assess.assessment import assess
from priornet.assess.outside import read_network
from priornet.assess.universe import Universe
from priornet.benchmark.leaderboard import Outcome, fold_rows, leaderboard
from priornet.benchmark.plots import pooled_reliability
from priornet.benchmark.runs import Run
from priornet.configuration.settings import BENCHMARK_SECTION, Settings
from priornet.loading.load import load_dataset
from priornet.loading.reference import read_reference
from priornet.model.knowledge import no_pairs
from priornet.runtime.audit import Audit
from priornet.simulate.nuisances import SIMULATIONS
from priornet.sources.tasks import RealTask, gene_folds
from support import EXAMPLE, ROOT, by_pair, example_dataset, read_edges, snakemake, steady_state

TRUTH = {"truth": {"path": str(EXAMPLE / "reference.tsv"), "complete": True}}


def settings(own_methods=None, **benchmark):
    return Settings.of({"benchmark": benchmark, "methods": own_methods or {}}, [], ROOT)


def pair_set(edges):
    return set(by_pair(edges).index)


def test_folds_split_the_edges_by_blocks_of_consecutive_genes():
    study = steady_state(genes=200)
    task = RealTask(study.expression.iloc[::-1], study.regulators, study.truth(), block=10)
    folds = gene_folds(task.expression.index, 10)
    assert (folds.to_numpy().reshape(20, 10).std(axis=1) == 0).all() and folds.index.is_monotonic_increasing
    assert folds.value_counts().to_dict() == dict.fromkeys(range(1, 6), 40)
    references = [task.table("reference", fold) for fold in range(1, 6)]
    assert sum(map(len, references)) == len(study.truth())
    for fold, reference in enumerate(references, 1):
        prior = task.table("prior", fold)
        assert not set(prior["target"]) & set(reference["target"])
        assert pair_set(prior) | pair_set(reference) == pair_set(study.truth())


@pytest.mark.parametrize(
    ("task", "shape", "regulators", "edges", "prior"),
    [
        ("bsubtilis", (4218, 267), 239, 3070, "prior-1"),
        ("ecoli", (3923, 279), 193, 6060, "prior-1"),
        ("yeast-curated", (2708, 174), 304, 2715, "prior-1"),
        ("yeast-motifs", (2708, 174), 304, 2715, "prior"),
        ("arabidopsis", (1426, 46), 201, 13583, "prior"),
        ("dendritic-cells", (821, 384), 323, 756, "prior"),
    ],
)
def test_the_real_tasks_have_their_documented_sizes(public_table, task, shape, regulators, edges, prior):
    expression, listed, reference, prior = (
        public_table(f"{task}/{part}") for part in ("expression", "regulators", "reference", prior)
    )
    assert (expression.shape, len(listed), len(reference)) == (shape, regulators, edges)
    assert set(prior["regulator"]) <= set(listed["regulator"]) <= set(expression["gene"])
    if task == "ecoli":  # LacI represses lacZ, and MalT activates malE.
        assert by_pair(reference)["sign"][[("b0345", "b0344"), ("b3418", "b4034")]].tolist() == [-1, 1]


def test_the_bundled_tasks_name_their_folds_and_simulations():
    chosen = settings()
    third = chosen.datasets["benchmark/runs/ecoli/fold-3"]
    assert (third.prior.path, third.references["held-out"].path) == (
        "resource:ecoli/prior-3",
        "resource:ecoli/reference-3",
    )
    assert len(chosen.datasets["benchmark/runs/arabidopsis"].references) == 6
    files = [chosen.datasets[name].expression.path for name in chosen.runs]
    assert {path.split("/")[-2] for path in files if path.startswith("work/")} == set(SIMULATIONS)
    manual = (ROOT / "docs/benchmark.md").read_text()
    assert all(f"`{run.task}`" in manual for run in chosen.runs.values())


def test_chosen_methods_run_where_they_can_and_the_saved_config_names_them():
    chosen = settings(
        {"mine": {"use": "ibma-prior", "window": 5}},
        tasks=["syntren", "ecoli"],
        methods="mine",
        outside={"tool": {"ecoli": "out-{fold}.tsv"}},
    )
    assert len(chosen.runs) == 6 and list(chosen.methods_of("benchmark/runs/syntren")) == ["correlation"]
    second = "benchmark/runs/ecoli/fold-2"
    assert chosen.methods_of(second) == {
        "mine": ("ibma-prior", {"window": 5}),
        "prior-only": ("prior-only", {}),
    }
    assert chosen.runs[second].outside == {"tool": "out-2.tsv"}
    assert Settings.of(chosen.as_run([BENCHMARK_SECTION]), [], ROOT).runs == chosen.runs


@pytest.mark.parametrize(
    ("benchmark", "message"),
    [
        ({"tasks": ["ecolli"]}, "Did you mean 'ecoli'"),
        ({"tasks": []}, "benchmark.tasks is empty"),
        ({"methods": ["geni3"]}, "Did you mean 'genie3'"),
        ({"datasets": {"mine": example_dataset()}}, "needs `references`"),
        ({"datasets": {"mine": {"expression": "absent.tsv"}}}, "no file 'absent.tsv'"),
        ({"datasets": {"ecoli": example_dataset(references=TRUTH)}}, "is a bundled task"),
        ({"outside": {"genie3": {"ecoli": "x"}}}, "a method has this name"),
        ({"outside": {"tool": {"ecolli": "x"}}}, "Did you mean 'ecoli'"),
        ({"outside": {"tool": {"dream4-10": "x"}}}, "Put {fold} in the path"),
        ({"outside": {"tool": {"syntren": "x{fold}"}}}, "is run only once"),
        ({"outside": {"tool": {"null-batches": "x"}}}, "no true edges"),
    ],
)
def test_a_bad_benchmark_is_refused_with_the_remedy(benchmark, message):
    with pytest.raises(priornet.InputError, match=re.escape(message)):
        settings(**benchmark)


class Tool:
    """Tables of scores for a small study, read and assessed as an outside tool's."""

    def __init__(self):
        self.study = steady_state(genes=30)
        self.loaded = load_dataset(self.study.expression)
        truth = read_reference(
            "truth", {"path": self.study.truth(), "complete": True}, self.loaded.index, Audit()
        ).without(no_pairs())
        self.universe = Universe(truth, no_pairs(), 30)
        self.off_diagonal = ~np.eye(30, dtype=bool)
        self.true = (self.study.weights != 0)[self.off_diagonal]

    def read(self, table):
        return read_network(table, self.loaded.data, self.loaded.index, Audit())

    def probabilities(self, seed, skill):
        return (np.random.default_rng(seed).random((30, 30)) + skill * (self.study.weights != 0)) / (
            1 + skill
        )

    def assess(self, values, baseline, reference="truth"):
        network, baseline = self.read(self.study.pairs(values)), self.read(self.study.pairs(baseline))
        return assess(network, self.universe, "m", reference, baseline=baseline)


def test_an_outside_table_keeps_a_pairs_best_score_and_needs_scores():
    tool = Tool()
    table = pd.DataFrame({"regulator": ["G01", "G02", "G01"], "target": "G03", "score": [-4.0, 2.0, 7.0]})
    assert tool.read(table).selected_pairs().tolist() == [[0, 2], [1, 2]]
    with pytest.raises(priornet.InputError, match="has no scores"):
        tool.read(table.drop(columns="score"))
    with pytest.raises(priornet.InputError, match="Name the column `score`"):
        tool.read(table.rename(columns={"score": "probability"}))


def test_the_leaderboard_averages_folds_unless_a_task_has_a_whole():
    tool = Tool()
    tables, prior = [tool.probabilities(seed, 0.5) for seed in range(3)], tool.probabilities(9, 0.1)
    *precisions, baseline = (
        average_precision_score(tool.true, one[tool.off_diagonal]) for one in (*tables, prior)
    )
    folded = [
        Outcome(Run("a", "curated", "", fold), [tool.assess(table, prior)], {})
        for fold, table in enumerate(tables, 1)
    ]
    parts = [tool.assess(table, prior, name) for table, name in zip(tables, ["all", "x", "y"], strict=True)]
    whole = Outcome(Run("b", "real", "", target_folds={"x": 1, "y": 2}), parts, {})
    first, second = leaderboard([row for outcome in (*folded, whole) for row in fold_rows(outcome)])
    keys = "folds", "average_precision", "average_precision_sd", "ratio_to_prior"
    assert [first[key] for key in keys] == pytest.approx(
        [3, np.mean(precisions), np.std(precisions, ddof=1), np.mean(precisions) / baseline]
    )
    assert [second[key] for key in keys] == pytest.approx(
        [2, precisions[0], np.std(precisions[1:], ddof=1), precisions[0] / baseline]
    )
    pairs = pd.DataFrame(
        {"p": np.concatenate([one[tool.off_diagonal] for one in tables]), "true": np.tile(tool.true, 3)}
    )
    expected = pairs.groupby((pairs["p"] * 10).astype(int)).agg(
        n=("p", "size"), p=("p", "mean"), true=("true", "mean")
    )
    np.testing.assert_allclose(pooled_reliability(folded)["a"]["m"], expected)


def test_own_tasks_outside_tables_and_a_data_set_named_benchmark_share_a_run(tmp_path):
    pairs = by_pair(read_edges(EXAMPLE / "prior.tsv"))
    pairs = pairs[~pairs.index.isin(by_pair(read_edges(EXAMPLE / "known.tsv")).index)]
    true = pairs.index.isin(by_pair(read_edges(EXAMPLE / "reference.tsv")).index)
    scores = pd.Series(true + np.random.default_rng(0).normal(size=len(true)), pairs.index, name="score")
    scores.to_csv(tmp_path / "tool.tsv", sep="\t")
    for name, kept in {"true": true, "false": ~true}.items():
        pairs.loc[kept, []].to_csv(tmp_path / f"{name}.tsv", sep="\t")
    own = example_dataset(references={"truth": {"path": "true.tsv", "negatives": "false.tsv"}})
    config = {
        "datasets": {"benchmark": example_dataset(prior=None, methods=["correlation"])},
        "benchmark": {
            "tasks": ["null-unfiltered-counts"],
            "methods": ["lar-noprior"],
            "datasets": {"mine": own},
            "outside": {"tool": {"mine": "tool.tsv"}},
        },
    }
    snakemake(tmp_path, "all", "benchmark", config=config, cores=1)
    folder = tmp_path / "results/benchmark"
    board = pd.read_csv(folder / "leaderboard.tsv", sep="\t", index_col=["task", "method"])
    baseline = by_pair(read_edges(folder / "runs/mine/prior-only/edges.tsv"))["score"][pairs.index]
    ours, prior = (average_precision_score(true, values) for values in (scores, baseline))
    assert board.loc[
        ("mine", "tool"), ["chance", "average_precision", "ratio_to_prior"]
    ].tolist() == pytest.approx([true.mean(), ours, ours / prior])
    edges = read_edges(folder / "runs/null-unfiltered-counts/lar-noprior/edges.tsv")
    counted = board.loc[("null-unfiltered-counts", "lar-noprior"), "selected_per_100_genes"]
    assert counted == pytest.approx(100 * edges["selected"].sum() / edges["target"].nunique())
    inputs = pd.read_csv(folder / "inputs.tsv", sep="\t")
    assert all((tmp_path / path).exists() for path in inputs["expression"]) and len(inputs) == 2
    page = (tmp_path / "results/report.html").read_text()
    assert all(text in page for text in ("<h2>Benchmark", "<h2>benchmark", "Data without regulation"))
    assert (folder / "plots/leaderboard.pdf").exists() and (folder / "correlation/edges.tsv").exists()
