"""Clocks, and the data that the benchmarks share."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from priornet.simulate.dynamics import autoregressive_series
from priornet.simulate.networks import noisy_prior, random_network
from priornet.simulate.study import Study, write_table
from priornet.sources.catalogue import CATALOGUE
from priornet.sources.download import download
from priornet.sources.tables import TABLES

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "benchmarks/results"
REAL = Path(os.environ.get("PRIORNET_MIRROR", "")).parent / "real"
"""Data sets that are not in the catalogue, if they lie beside the mirror."""


def public_file(key: str) -> Path:
    path = RESULTS / "downloads" / key
    download(CATALOGUE[key], path, os.environ.get("PRIORNET_MIRROR"))
    return path


def public_table(name: str) -> pd.DataFrame:
    table = TABLES[name].read([str(public_file(key)) for key in TABLES[name].files])
    return table.set_index("gene") if name.endswith("expression") else table


def cpu_time() -> float:
    """Of this process, and of its children that have ended."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def seconds(
    call: Callable[[], Any], repeats: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The fastest of a few calls, which leaves out compiling."""
    times = []
    for _ in range(repeats):
        start = clock()
        call()
        times.append(clock() - start)
    return min(times)


def simulated(genes: int, regulators: int, series: int, times: int = 6) -> tuple[Study, pd.DataFrame]:
    """A time course, and a prior for all its pairs as a matrix."""
    rng = np.random.default_rng(genes + series)
    weights = random_network(genes, regulators, rng, parents=2.76, hubs=0.7)
    study = Study.of(
        autoregressive_series(weights, series, times, rng, measurement_noise=0.3).round(4), weights
    )
    prior = noisy_prior(weights != 0, 0.85, rng).round(9).clip(1e-9, 0.99)
    return study, pd.DataFrame(prior, study.regulators, study.expression.index)


def write_dataset(study: Study, prior: pd.DataFrame | None, folder: Path) -> dict[str, Any]:
    """Without a prior, there is no list of regulators either."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = {
        "expression": study.expression.reset_index(),
        "samples": study.samples,
        "truth": study.truth(),
    }
    if prior is not None:
        tables["regulators"] = pd.DataFrame({"regulator": study.regulators})
        tables["prior"] = prior.reset_index(names="regulator")
    paths = {name: str(folder / f"{name}.tsv") for name, table in tables.items() if table is not None}
    for name, path in paths.items():
        write_table(tables[name], Path(path))
    return {"references": {"truth": paths.pop("truth")}, **paths}


def workflow(folder: Path, config: dict[str, Any], *arguments: str, cores: int = 2) -> dict[str, float]:
    """Wall and CPU seconds of a run, and the peak memory of its largest process."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "-s",
        str(ROOT / "Snakefile"),
        *arguments,
        "--cores",
        str(cores),
    ]
    start = time.perf_counter()
    with (folder / "snakemake.log").open("w") as log:
        process = subprocess.Popen(
            [*command, "--configfile", "config.yaml"], cwd=folder, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"The workflow failed: see {folder / 'snakemake.log'}")
    return {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss / 1024,
    }
