import json
from itertools import product

import lightmotif
import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact
from sklearn.metrics import average_precision_score

from priornet.assess import motifs
from priornet.assess.bootstrap import intervals
from priornet.assess.contingency import chi_square
from priornet.assess.universe import Universe
from priornet.loading.load import load_dataset
from priornet.loading.reference import Reference
from priornet.methods.registry import METHODS
from priornet.model.knowledge import no_pairs
from priornet.replication.runs import published
from priornet.running.inference import infer_network
from priornet.simulate.fitted import FittedModel
from priornet.simulate.mage_tab import write_mage_tab
from priornet.sources import mage_tab
from priornet.sources.promoters import jaspar_matrices, promoters
from support import snakemake, time_course

BACKGROUND = np.array([0.31, 0.19, 0.19, 0.31])


def test_the_site_threshold_has_the_exact_p_value():
    scores = motifs.score_matrix(np.random.default_rng(0).integers(0, 30, (7, 4)), BACKGROUND)
    words = np.array(list(product(range(4), repeat=7)))
    totals, chances = scores[range(7), words].sum(axis=1), BACKGROUND[words].prod(axis=1)
    threshold = motifs.site_threshold(scores, BACKGROUND, 1e-3)
    assert chances[totals >= threshold].sum() <= 1e-3 < chances[totals >= threshold - 1].sum()


def test_the_scan_agrees_with_lightmotif_on_both_strands():
    rng = np.random.default_rng(0)
    sequences = ["".join(rng.choice(list("ACGT"), rng.integers(300, 500), p=BACKGROUND)) for _ in range(300)]
    strands_alone = np.zeros(2)
    for _, counts in jaspar_matrices()[::12]:
        scores = motifs.score_matrix(counts, BACKGROUND)
        threshold = motifs.site_threshold(scores, BACKGROUND)
        forward = lightmotif.ScoringMatrix(dict(zip("ACGT", scores.T.astype(float).tolist(), strict=True)))
        hits = np.array(
            [
                [max(matrix.calculate(lightmotif.stripe(text))) >= threshold for text in sequences]
                for matrix in (forward, forward.reverse_complement())
            ]
        )
        assert (
            motifs.has_site(motifs.encode(sequences), scores, threshold).tolist() == hits.any(axis=0).tolist()
        )
        strands_alone += (hits & ~hits[::-1]).sum(axis=1)
    assert strands_alone.min() > 50


def test_promoters_hold_textbook_sites_on_either_strand(public_file):
    upstream = promoters(public_file("saccer3/sacCer3.fa.gz"), public_file("sgd/SGD_features.tab"))
    # GAL1 (Watson) and GAL10 (Crick) share their Gal4 sites, and so read them in opposite directions.
    assert "CGGATTAGAAGCCGCCG" in upstream["YBR020W"] and "CGGCGGCTTCTAATCCG" in upstream["YBR019C"]
    assert len(upstream["YBR020W"]) == len(upstream["YBR019C"]) == 500


def test_enrichment_agrees_with_scipy():
    rng, genes = np.random.default_rng(0), [f"g{i}" for i in range(400)]
    sites = {f"tf{i}": set(rng.choice(genes, 60)) for i in range(30)}
    targets = {tf: {*rng.choice(genes, 25), *sorted(sites[tf])[: i // 2]} for i, tf in enumerate(sites)}
    tables = [pd.crosstab(np.isin(genes, list(sites[tf])), np.isin(genes, list(targets[tf]))) for tf in sites]
    adjusted = false_discovery_control(
        [fisher_exact(table, alternative="greater").pvalue for table in tables]
    )
    assert motifs.enriched_regulators(targets, sites, set(genes)) == (30, (adjusted <= 0.1).sum())
    assert 5 < (adjusted <= 0.1).sum() < 28


def test_the_simulator_has_the_moments_of_its_model():
    study = time_course(genes=8, series=30)
    data = load_dataset(study.expression + 5, study.samples).data
    model = FittedModel.of(data, infer_network(METHODS["ibma-size"], data, 0, ""))
    draws = np.array(
        [model.simulate(np.random.default_rng(seed)).experiment.values for seed in range(600)]
    ).reshape(600, 8, 30, 6)
    start, slopes = data.experiment.values[:, ::6], model.coefficients.toarray()
    assert (draws[..., 0] == start).all() and np.count_nonzero(slopes) > 10
    for time in range(1, 6):
        powers = [np.linalg.matrix_power(slopes, k) for k in range(time + 1)]
        mean = powers[-1] @ start + (sum(powers[:-1]) @ model.intercepts)[:, None]
        np.testing.assert_allclose(draws[..., time].mean(axis=0), mean, atol=0.2)
    noise = (draws - draws.mean(axis=0))[..., 1:]
    np.testing.assert_allclose(noise.std(axis=(0, 2, 3)), model.noise, rtol=0.02)
    assert abs(np.mean(noise[..., 1:] * noise[..., :-1])) < 0.01 and model.noise == pytest.approx(1, abs=0.2)


def test_a_bootstrap_draw_equals_scoring_copies_of_the_drawn_regulators():
    study = time_course(genes=15)
    data, genes = load_dataset(study.expression, study.samples).data, np.arange(15)
    universe = Universe(Reference(np.argwhere(study.weights), None, genes, genes), no_pairs(), 15)
    judged = universe.judge(infer_network(METHODS["ibma-noprior"], data, 0, ""))
    found = intervals(judged, universe, 1, np.random.default_rng(1))
    rows = np.concatenate(
        [np.flatnonzero(judged.regulator == gene) for gene in np.random.default_rng(1).choice(genes, 15)]
    )
    assert found["average_precision_low"] == pytest.approx(
        average_precision_score(judged.true[rows], judged.score[rows])
    )
    assert found["oe_high"] == pytest.approx(
        judged.true[rows][judged.selected[rows]].mean() / judged.true[rows].mean()
    )


@pytest.mark.parametrize(
    "benchmark", ["syntren truth", "cell-cycle bind", "cell-cycle chip", "pancreas trrust"]
)
def test_the_published_chi_squares_follow_from_the_published_counts(benchmark):
    rows = [
        published("gao2011", "table3", f"{benchmark} {method}") for method in ("bn-reservoir", "bn-plain")
    ]
    cells = [row[f"published_{name}"] for row in rows for name in ("recovered", "predicted")]
    assert chi_square(*cells, yates=True)[0] == pytest.approx(
        rows[0]["published_chi2_against_plain"], abs=0.011
    )


def test_mage_tab_files_give_the_changing_genes(tmp_path, monkeypatch):
    study = time_course(genes=6)
    values = study.expression.set_axis(["YAL001C", "YAL001C", "YAL001C", "YBR084C-A", "YAL002W", "Q0045"])
    values.iloc[:4] += 3 * study.samples["time"].to_numpy()
    paths = write_mage_tab(tmp_path, values, study.samples)
    monkeypatch.setattr(mage_tab, "CHANGING_GENES", 2)
    read = mage_tab.expression(*paths).set_index("gene").sort_index()
    np.testing.assert_allclose(read, [values.iloc[:3].median(), values.iloc[3]])
    assert read.index.tolist() == ["YAL001C", "YBR084C-A"]
    assert load_dataset(read, mage_tab.samples(paths[2])).data.experiment.series.max() == 9


def test_a_reduced_paper_passes_through_every_rule(mirror, tmp_path):
    config = {"paper": {"reduced": True, "replicates": 2}, "chains_per_job": 2}
    snakemake(tmp_path, "paper", config=config)
    folder, page = tmp_path / "results/paper", (tmp_path / "results/report.html").read_text()
    for name in [*(f"lo2012/table{n}" for n in range(2, 6)), *(f"gao2011/table{n}" for n in range(2, 7))]:
        table = pd.read_csv(folder / f"{name}.tsv", sep="\t")
        assert len(table) and set(table["data"]) <= {"subset", "stand-in"}
    assert all(
        (folder / f"gao2011/figure{n}.{kind}").exists() for n in range(2, 8) for kind in ("png", "pdf")
    )
    assert page.count("<strong>Table") == 10 and not (tmp_path / "results/time-course").exists()
    row = pd.read_csv(folder / "lo2012/table2.tsv", sep="\t").iloc[0]
    assert (row["method"], row["published_edges"]) == ("ibma-prior", 21951) and row["edges"] < 1000
    lirnet = pd.read_csv(folder / "lo2012/table4.tsv", sep="\t", index_col="method").loc["lirnet"]
    assert lirnet["published_edges"] == 10491 and lirnet["edges"] > 0
    assert json.loads((folder / "runs/brem/lirnet/summary.json").read_text())["markers"] > 0
    judged = pd.read_csv(folder / "runs/rapamycin100/assessment.tsv", sep="\t", index_col="method")
    scored = judged.query("reference == 'yeastract'")["scored"]
    assert scored.pop("network-a") < 1062 and (scored == 1062).all()  # as in a run without network-a
    syntren = pd.read_csv(folder / "runs/syntren/assessment.tsv", sep="\t", index_col="method")
    assert syntren.at["bma-adaptive", "average_precision"] > 0.3  # p_link alone has 0.03
    assert "Nothing to be done" in snakemake(tmp_path, "paper", config=config)
