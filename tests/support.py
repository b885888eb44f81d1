"""What several test modules need."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import average_precision_score

from priornet.simulate.dynamics import autoregressive_series, structural_samples
from priornet.simulate.networks import noisy_prior, random_network
from priornet.simulate.study import Study

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "resources/example"


def time_course(genes=12, series=10, times=6, seed=0, **dynamics):
    rng = np.random.default_rng(seed)
    weights = random_network(genes, genes, rng)
    return Study.of(autoregressive_series(weights, series, times, rng, **dynamics), weights)


def steady_state(genes=12, samples=60, seed=0, **dynamics):
    rng = np.random.default_rng(seed)
    weights = np.triu(random_network(genes, genes, rng, parents=3))
    return Study.of(structural_samples(weights, samples, rng, **dynamics), weights)


def regulons(seed, genes=400, regulators=20, samples=60):
    """Genes that follow their regulators' activities, of which the regulators' own mRNA says nothing."""
    rng = np.random.default_rng(seed)
    weights = random_network(genes, regulators, rng, parents=1.5, hubs=0.5)
    weights[:, :regulators] = 0
    weights = np.abs(weights) * np.where(rng.random(weights.shape) < 0.8, 1, -1)
    activities = rng.normal(size=(samples, regulators))
    return Study.of(activities @ weights + 0.7 * rng.normal(size=(samples, genes)), weights)


def prior_for(study, auroc=0.75, seed=0):
    return study.pairs(noisy_prior(study.weights != 0, auroc, np.random.default_rng(seed)))


def supported(data):
    """The known edges and those that the prior favours, with their signs."""
    knowledge, genes = data.knowledge, data.genes
    edges = {
        (genes[a], genes[b]): s for (a, b), s in zip(knowledge.known, knowledge.known_signs, strict=True)
    }
    for target in range(len(genes)) if knowledge.prior else ():
        for slot in np.flatnonzero(knowledge.prior.of(target) > knowledge.prior.rest):
            edges[genes[data.regulators[slot]], genes[target]] = knowledge.prior.signs_of(target)[slot]
    return dict(sorted(edges.items()))


def by_pair(edges):
    return edges.set_index(["regulator", "target"])


def precision(edges, study):
    return average_precision_score(by_pair(edges).index.isin(by_pair(study.truth()).index), edges.score)


def read_edges(path):
    names = {"regulator": str, "target": str}
    return pd.read_csv(
        path, sep="\t", dtype=names, keep_default_na=False, na_values=[""], float_precision="round_trip"
    )


def snakemake_command(folder, *arguments, config=None, root=ROOT, cores=2):
    command = [sys.executable, "-m", "snakemake", "-s", root / "Snakefile", "-d", folder, *arguments]
    if config is not None:
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        command += ["--configfile", folder / "config.yaml"]
    return [*map(str, command), "--cores", str(cores)]


def snakemake(folder, *arguments, fails=False, env=None, **options):
    """Runs the workflow in a folder, and returns all that it printed."""
    done = subprocess.run(
        snakemake_command(folder, *arguments, **options),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=env,
        timeout=900,
    )
    assert bool(done.returncode) == fails, done.stdout[-6000:]
    return done.stdout


def jobs_run(output):
    return re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", output)


def example_dataset(**changes):
    files = {role: str(EXAMPLE / f"{role}.tsv") for role in ("expression", "samples", "prior", "known")}
    return files | {"regulators": str(EXAMPLE / "regulators.txt")} | changes


@contextmanager
def serving(handler):
    """The address of an HTTP server on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


GENES = [f"g{i:03}" for i in range(600)]
CONTRAST = {"contrasts": {"effect": {"column": "condition", "case": "act", "control": "ctr"}}}


def prior_of(rng, sizes=(12,) * 20):
    """Regulators that have no row. A fifth of the edges repress."""
    return pd.DataFrame(
        [
            (f"R{i:02}", target, rng.choice([1, -1], p=[0.8, 0.2]))
            for i, size in enumerate(sizes)
            for target in rng.choice(GENES, size, replace=False)
        ],
        columns=["regulator", "target", "sign"],
    )


def expression_of(rng, prior, samples, **activities):
    samples = list(samples)
    values = pd.DataFrame(rng.normal(size=(len(GENES), len(samples))), GENES, samples)
    for regulator, activity in activities.items():
        edges = prior[prior.regulator == regulator]
        values.loc[edges.target] += np.outer(edges["sign"], activity)
    return values


def sheet_of(**columns):
    sheet = pd.DataFrame(columns)
    sheet.insert(0, "sample", [f"s{i:03}" for i in range(len(sheet))])
    return sheet


def overall(found):
    return found.contrasts[found.contrasts.time.isna() & found.contrasts.group.isna()]


def any_call(found):
    return any((table.q_value <= 0.05).any() for table in (found.regulators, found.contrasts, found.groups))


def _compared(column, case, control):
    return {"column": column, "case": case, "control": control}


# The organism, the contrast, the textbook regulator, and its rank in decoupler's ULM with CollecTRI.
STUDIES = {
    "airway": ("human", _compared("dex", "treated", "control"), "NR3C1", 2),
    "livers": ("mouse", _compared("condition", "HFD", "NC"), "Ppara", 3),
    "hypoxia": ("human", _compared("condition", "Hypoxia", "Normoxia"), "HIF1A", 5),
    "interferon": ("human", _compared("condition", "stim", "ctrl"), "STAT1", 1),
    "p53": (
        "mouse",
        _compared("treatment", "IR", "mock") | {"between": _compared("genotype", "WT", "KO")},
        "Trp53",
        6,
    ),
}


def study(name):
    """The keys of a real data set. Those that the catalogue lacks are in a folder `real` beside the mirror."""
    organism, contrast, *answer = STUDIES[name]
    keys = {"organism": organism, "scale": "counts", "contrasts": {"c": contrast}}
    if resource := {"airway": "airway", "livers": "liver-clock"}.get(name):
        keys |= {part: f"resource:{resource}/{part}" for part in ("expression", "samples")}
        return keys | ({"covariates": ["celltype"]} if name == "airway" else {}), *answer
    folder = Path(os.environ["PRIORNET_MIRROR"]).parent / "real" / name
    if not folder.is_dir():
        pytest.skip(f"There is no {folder}")
    if name == "interferon":
        return keys | {"expression": folder / "cells.h5ad", "groups": "cell_type"}, *answer
    return keys | {"expression": folder / "expression.tsv.gz", "samples": folder / "samples.tsv"}, *answer
