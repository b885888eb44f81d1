"""The vertebrates' regulatory potentials, their cache, and orthologues."""

import multiprocessing
import os
import signal
import time

import numpy as np
import pandas as pd
import pytest

import priornet
from priornet.atlas.potentials import USUAL_SHARE, Potentials
from priornet.benchmark.driver_measures import driver_measures
from priornet.configuration.config import parse_config
from priornet.running.public import public_aliases
from priornet.runtime.cache import cache_path, cached
from priornet.sources.formats import csv_table
from priornet.sources.library import read_library
from priornet.sources.orthologues import ORTHOLOGUES, read_orthologues
from priornet.sources.store import Store
from support import overall, snakemake, study


def fill(log, dies=False):
    def make():
        with log.open("a") as file:
            file.write("made\n")
        time.sleep(0.3)
        return Dies() if dies else np.arange(500_000)

    assert cached("test", "priornet.runtime.cache", 0, make).sum() == np.arange(500_000).sum()


class Dies:
    def __reduce__(self):
        os.kill(os.getpid(), signal.SIGKILL)


def test_the_cache_is_filled_once_by_two_runs_and_outlives_a_killed_or_damaged_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PRIORNET_CACHE", str(tmp_path / "cache"))
    log, fork = tmp_path / "log", multiprocessing.get_context("fork")

    def exits(*deaths):
        runs = [fork.Process(target=fill, args=(log, dies)) for dies in deaths]
        for run in runs:
            run.start()
        return [run.join() or run.exitcode for run in runs]

    assert (
        exits(True) == [-signal.SIGKILL]
        and exits(False, False) == [0, 0]
        and log.read_text().count("made") == 2
    )
    path = cache_path("test", "priornet.runtime.cache", 0, ".pickle")
    for kept in (path.stat().st_size // 2, 10, 0):
        os.truncate(path, kept)
        fill(log)
    monkeypatch.setenv("PRIORNET_CACHE", str(log / "under-a-file"))
    fill(log)
    assert log.read_text().count("made") == 6


@pytest.mark.parametrize(
    ("keys", "uses_atlas", "methods"),
    [
        ({"organism": "Homo sapiens"}, True, 2),
        ({"organism": "zebrafish"}, True, 2),
        ({"organism": "mouse", "prior": "none"}, False, 1),
        ({"organism": "mouse", "prior": "resource:collectri"}, False, 2),
        ({"organism": "yeast"}, False, 1),
    ],
)
def test_the_potentials_are_the_default_for_a_vertebrate_also_in_a_saved_config(keys, uses_atlas, methods):
    config = parse_config({"datasets": {"a": {"expression": "x", **keys}}})
    for one in (config, parse_config(config.model_dump(exclude_none=True))):
        dataset = one.datasets["a"]
        assert (dataset.uses_atlas, len(dataset.all_methods())) == (
            uses_atlas,
            methods,
        ) and "none" not in dataset.files()


def test_the_measures_are_those_of_a_worked_example():
    scores = pd.DataFrame([[3, -2, 1], [1, -5, 2], [-4, 2, 2]], columns=list("ABC"))
    found = driver_measures(scores, pd.Series(list("AAB")), pd.Series([1, -1, 1]))
    assert found["mrr"] == pytest.approx(((1 + 1 / 3) / 2 + 1 / 2.5) / 2)
    assert (found["median_rank"], found["auroc"], found["direction_right"]) == pytest.approx(
        (2.5, 0.125, 2 / 3)
    )


def test_potentials_hold_on_series_that_they_did_not_learn_from(mirror):
    library = read_library(Store())
    known = library.perturbations
    held_out = np.isin(known.series, np.unique(known.series)[::3])
    potentials = Potentials.learn(library.without_series(known.series[held_out]))
    stated = potentials.evidence.copy()
    stated.data = potentials.probabilities
    shares = abs(known.responses[np.flatnonzero(~held_out)]).mean(axis=0)
    usual = (shares > USUAL_SHARE / 1.5) & (shares < USUAL_SHARE * 1.5)
    judged = known.only(np.flatnonzero(held_out & (known.regulators >= 0)))
    stated, seen = stated[judged.regulators][:, usual].toarray(), judged.responses[:, usual].toarray() != 0
    for low, high in [(0.001, 0.04), (0.04, 0.06), (0.06, 1)]:
        own = (stated > low) & (stated <= high)
        assert own.sum() > 1000 and seen[own].mean() == pytest.approx(stated[own].mean(), rel=0.25)


@pytest.mark.parametrize(
    ("organism", "regulators"),
    [
        ("mouse", "Stat1 Trp53 Trp63 AP1 NFKB"),
        ("rat", "Stat1 Tp53 NFKB"),
        ("zebrafish", "stat1a tp53 hif1aa hif1ab"),
        ("pig", "STAT1 TP53"),
    ],
)
def test_other_vertebrates_get_collectri_and_the_ranking_by_orthologues(public_table, organism, regulators):
    assert (public_table(f"collectri/{organism}").regulator.value_counts()[regulators.split()] > 100).all()
    given = study("airway")[0]
    human = priornet.drivers(**given).signatures.set_index("gene").statistic
    store = Store()
    ids = public_aliases("human", "pinned", store)
    pairs = (
        read_orthologues(store.path(ORTHOLOGUES), organism).query("ensembl != ''").drop_duplicates("ensembl")
    )
    statistics = pairs.set_index("ensembl").human.map(human.groupby(human.index.map(ids.id)).first()).dropna()
    first = priornet.drivers(signatures=statistics.to_frame("dex"), organism=organism).contrasts.iloc[0]
    assert first.symbol.upper() == "NR3C1" and first.effect > 0


def test_the_audit_says_that_a_network_was_carried_over_and_names_every_ambiguous_regulator(mirror):
    table = pd.DataFrame(
        {"up": np.random.default_rng(0).normal(size=6)}, ["Ifit1", "Mx1", "Irf7", "Gbp2", "Alb", "Actb"]
    )
    found = priornet.drivers(signatures=table, organism="mouse", prior="resource:collectri")
    assert any("`resource:collectri` for mouse is the human one" in text for text in found.audit)
    tier = public_aliases("mouse", "pinned", Store()).tiers
    unclear = [
        name for name, ids in tier[2].items() if len(ids) > 1 and name not in tier[1] and name not in tier[0]
    ][:12]
    audit = priornet.drivers(
        signatures=table, organism="mouse", prior=pd.DataFrame({"regulator": unclear, "target": "Alb"})
    ).audit
    assert any(all(f"'{name} (" in text for name in unclear) for text in audit)


def test_a_silent_tf_is_marked_and_loses_rank(mirror):
    given = study("airway")[0]
    counts = csv_table(Store().path("airway/airway_rawcounts.csv")).set_index("ensgene")
    before = overall(priornet.drivers(**given)).set_index("symbol").loc["KLF9"]
    counts.loc[before.regulator] = "0"
    after = overall(priornet.drivers(**given | {"expression": counts})).set_index("symbol").loc["KLF9"]
    assert (before.expressed, after.expressed) == ("yes", "no") and after["rank"] > 3 * before["rank"]


def test_a_list_of_genes_alone_is_judged_against_the_rest(mirror):
    genes = [
        "VEGFA",
        "SLC2A1",
        "BNIP3",
        "NDRG1",
        "CA9",
        "PGK1",
        "LDHA",
        "PDK1",
        "ADM",
        "EGLN3",
        "HK2",
        "P4HA1",
    ]
    found = priornet.drivers(signatures=pd.DataFrame({"up": 1}, genes), organism="human")
    assert (
        found.contrasts.symbol[0] == "HIF1A"
        and found.contrasts.effect[0] > 0
        and len(found.signatures) == len(genes)
    )


def test_the_wrong_organism_is_refused(mirror):
    with pytest.raises(priornet.InputError, match="Check `organism`, or write `prior: none`"):
        priornet.drivers(**study("airway")[0] | {"organism": "mouse"})


def test_a_users_evidence_joins_the_sources(mirror):
    given = study("airway")[0]
    plain = priornet.drivers(**given)
    risen = plain.signatures.nlargest(60, "statistic").gene
    found = priornet.drivers(
        **given, evidence={"peaks": pd.DataFrame({"regulator": "TEAD1", "target": risen})}
    )
    ranks = [overall(one).set_index("symbol")["rank"]["TEAD1"] for one in (plain, found)]
    assert ranks[1] <= 5 < ranks[0] and found.driver_targets.sources.str.contains("your peaks").any()


def test_the_workflow_writes_what_the_api_returns_with_each_sources_terms(mirror, tmp_path):
    given = study("airway")[0] | {"max_genes": 300, "regulators": str(tmp_path / "tfs.txt")}
    (tmp_path / "tfs.txt").write_text("NR3C1\nCEBPB\nKLF9\nTP53\nMYC\n")
    snakemake(
        tmp_path, "all", "benchmark", config={"datasets": {"airway": given}, "benchmark": {"tasks": ["lcl"]}}
    )
    found, results = priornet.drivers(**given), tmp_path / "results"
    for name in ("regulators", "contrasts", "signatures", "driver_targets"):
        written = pd.read_csv(results / f"airway/{name}.tsv", sep="\t")
        pd.testing.assert_frame_equal(written, getattr(found, name), check_dtype=False, rtol=1e-3)
    edges = pd.read_csv(results / "airway/prior-only/edges.tsv", sep="\t").set_index(
        ["regulator_symbol", "target_symbol"]
    )
    assert edges.loc[("NR3C1", "FKBP5"), ["sign", "support"]].to_numpy().ravel().tolist() == [1, "prior"]
    page = (results / "report.html").read_text()
    assert all(
        text in page for text in ("NR3C1 ranks first", "Artistic-2.0", "states no licence", "CC BY-NC-SA")
    )
    assert pd.read_csv(results / "benchmark/drivers.tsv", sep="\t").precision_over_chance[0] >= 1.25
