"""Naming the driver in real human and mouse experiments, and its time, beside PyDESeq2 and decoupler if installed.

Airway and the livers are in the catalogue. The others are read from a folder `real` beside the mirror, if there is one.
"""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd

import priornet
from measure import REAL, RESULTS, public_file, public_table, seconds, workflow
from priornet.benchmark.driver_measures import driver_measures
from priornet.benchmark.drivers import DriverTasks, ulm
from priornet.sources.store import Store

Rows = Iterator[dict[str, Any]]
PRIORS = {"potentials": "regulatory-potential", "CollecTRI": "resource:collectri"}


def _studies() -> Iterator[tuple[str, str, dict[str, Any]]]:
    def keys(organism: str, column: str, case: str, control: str, **more: Any) -> dict[str, Any]:
        contrast = {"column": column, "case": case, "control": control, **more}
        return {"organism": organism, "scale": "counts", "contrasts": {"effect": contrast}}

    def files(name: str) -> dict[str, str]:
        return {"expression": f"{REAL / name}/expression.tsv.gz", "samples": f"{REAL / name}/samples.tsv"}

    airway = {"expression": "airway/airway_rawcounts.csv", "samples": "airway/airway_metadata.csv"}
    airway = {part: str(public_file(key)) for part, key in airway.items()} | {"unit": "celltype"}
    yield "airway", "NR3C1", airway | keys("human", "dex", "treated", "control")
    livers = {part: f"resource:liver-clock/{part}" for part in ("expression", "samples")}
    yield "livers", "Ppara", livers | keys("mouse", "condition", "HFD", "NC")
    if REAL.is_dir():
        yield "hypoxia", "HIF1A", files("hypoxia") | keys("human", "condition", "Hypoxia", "Normoxia")
        yield (
            "p53",
            "Trp53",
            files("p53") | keys("mouse", "treatment", "IR", "mock", within={"genotype": "WT"}),
        )
        cells = {"expression": str(REAL / "interferon/cells.h5ad"), "groups": "cell_type"}
        yield "interferon", "STAT1", cells | keys("human", "condition", "stim", "ctrl")


def textbook() -> Rows:
    """ULM gets priornet's moderated statistics, and the regulators that have five targets."""
    for name, regulator, keys in _studies():
        row: dict[str, Any] = {"study": name, "regulator": regulator}
        for label, prior in PRIORS.items():
            found = priornet.drivers(**keys, prior=prior)
            rows = found.contrasts.query("time.isna() and group.isna()").set_index("symbol")
            row |= {f"{label} rank": rows["rank"][regulator], f"{label} q": rows["q_value"][regulator]}
            row[f"{label} calls"] = (rows["q_value"] <= 0.05).sum()
        if find_spec("decoupler"):
            table = found.signatures.query("time.isna() and group.isna()").pivot_table(
                "statistic", "symbol", "contrast"
            )
            scores = ulm(table, public_table(f"collectri/{keys['organism']}")).iloc[0]
            row["ULM rank"] = (
                scores[scores.index.isin(rows.index[rows["targets"] >= 5])]
                .abs()
                .rank(ascending=False)[regulator]
            )
        yield row


def stem_cells() -> Rows:
    if not REAL.is_dir():
        return
    tasks, table = (
        DriverTasks(Store()),
        pd.read_csv(REAL / "stem-cells/signatures.tsv.gz", sep="\t", index_col=0),
    )
    answers = pd.read_csv(REAL / "stem-cells/answers.tsv", sep="\t", index_col=0)["regulator"]
    for signature, regulator in answers.items():
        table.loc[regulator, signature] = 0
    found = {
        label: priornet.drivers(signatures=table, organism="human", prior=prior)
        for label, prior in PRIORS.items()
    }
    scores = {label: tasks.effects(one) for label, one in found.items()}
    if find_spec("decoupler"):
        scores["ULM"] = ulm(table, tasks.collectri).reindex(columns=tasks.candidates)
    for tool, own in scores.items():
        yield {"tool": tool} | driver_measures(own.loc[answers.index], answers, pd.Series(-1, answers.index))


def _deseq2_and_ulm(keys: dict[str, Any], prior: pd.DataFrame) -> None:
    from pydeseq2.dds import DeseqDataSet
    from pydeseq2.ds import DeseqStats

    counts, sheet = (
        pd.read_csv(keys[part], sep=None, engine="python", index_col=0) for part in ("expression", "samples")
    )
    column, case, control = keys["contrasts"]["effect"].values()
    design = f"~ {keys.get('unit', 'donor')} + {column}"
    fit = DeseqDataSet(
        counts=counts[(counts >= 10).sum(axis=1) >= 3].T, metadata=sheet, design=design, quiet=True, n_cpus=2
    )
    fit.deseq2()
    tests = DeseqStats(fit, [column, case, control], quiet=True, n_cpus=2)
    tests.summary()
    aliases = DriverTasks(Store()).aliases
    statistics = (
        tests.results_df[["stat"]]
        .dropna()
        .rename(lambda gene: aliases.symbols.get(aliases.id(gene) or "", gene))
    )
    ulm(statistics.groupby(level=0).first(), prior)


def driver_speed() -> Rows:
    cache = RESULTS / "fresh/cache"
    build = "from priornet.atlas.learned import *; load_atlas(Store())"
    for job in ("the first build of the potentials", "starting Python and loading them"):
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-c", build], env=os.environ | {"PRIORNET_CACHE": str(cache)}, check=True
        )
        yield {
            "job": job,
            "seconds": time.perf_counter() - start,
            "peak_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024,
        }
    for name, _, keys in _studies():
        row = {"job": f"priornet.drivers on {name}", "seconds": seconds(partial(priornet.drivers, **keys))}
        if name in ("airway", "hypoxia"):
            if find_spec("pydeseq2") and find_spec("decoupler"):
                row["peer_seconds"] = seconds(
                    partial(_deseq2_and_ulm, keys, public_table("collectri/human")), 2
                )
            cost = workflow(RESULTS / "fresh" / name, {"datasets": {name: keys}})
            yield row | cost | {"job": f"the workflow on {name}"}
        yield row
    genes = public_table("collectri/human")["target"].unique()
    genes = pd.Index(genes).union(list(DriverTasks(Store()).aliases.symbols.values())[:12_000]).unique()
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(len(genes), 1000)), genes).add_prefix("c")
    yield {
        "job": f"1000 signatures of {len(genes)} genes",
        "seconds": seconds(partial(priornet.drivers, signatures=table, organism="human"), 1),
    }
