"""Every method at each size that it allows, through the workflow and the API, and each step's share."""

import multiprocessing
import os
import resource
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd

import priornet
from measure import RESULTS, ROOT, seconds, simulated, workflow, write_dataset
from priornet.configuration.config import Config
from priornet.methods.method import DEFAULT_METHOD
from priornet.methods.registry import METHODS
from priornet.model.dataset import Size
from priornet.report.figures import line_styles, log_scale, panels, save_figure, shared_legend
from priornet.running.jobs import job_count
from priornet.simulate.dynamics import autoregressive_series, structural_samples
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study

Rows = Iterator[dict[str, Any]]
SIZES = [(100, 100, 97), (3556, 3556, 97), (20_000, 1500, 84)]
"""Genes, regulators and series of six times."""
GENOME = 12_000
LONGEST = 150
"""Estimated CPU seconds past which a method is left out at a size."""


def in_new_process(call: Callable[[], Any]) -> Any:
    """So that one measurement's memory is not counted in the next."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(call).result()


def _write(size: tuple[int, int, int]) -> dict[str, Any]:
    return write_dataset(*simulated(*size), RESULTS / "fresh" / "x".join(map(str, size)))


def _api(dataset: dict[str, Any], method: str) -> dict[str, float]:
    files = {role: dataset[role] for role in ("expression", "samples", "regulators", "prior")}
    taken = seconds(partial(priornet.infer, **files, method=method, threads=2), 1)
    return {"seconds": taken, "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def _folder(dataset: dict[str, Any], name: str) -> Path:
    return Path(dataset["expression"]).with_name(name)


def methods(sizes: list[tuple[int, int, int]] = SIZES, names: tuple[str, ...] = tuple(METHODS)) -> Rows:
    """On 2 cores, from files to the edge table."""
    rows = []
    for genes, regulators, series in sizes:
        dataset, size = (
            in_new_process(partial(_write, (genes, regulators, series))),
            Size(genes, regulators, 6 * series, True),
        )
        for name in names:
            method = METHODS[name]
            if method.problems(name, size, True, False) or method.total_seconds(size) > LONGEST:
                continue
            config = {"datasets": {"simulated": dataset | {"methods": [name]}}}
            costs = {
                "workflow": workflow(
                    _folder(dataset, "run"), config, f"results/simulated/{name}/edges.tsv", "--forceall"
                ),
                "api": in_new_process(partial(_api, dataset, name)),
            }
            rows.append(
                {"method": name, "genes": genes}
                | {f"{way}_{key}": cost[key] for way, cost in costs.items() for key in cost}
            )
            yield rows[-1]
    _plot(pd.DataFrame(rows))


def _plot(table: pd.DataFrame) -> None:
    figure, axes = panels(2, 5, 5)
    styles = line_styles(table["method"])
    for panel, (column, label) in zip(
        axes, [("workflow_seconds", "Seconds"), ("workflow_peak_mb", "Peak MB")], strict=True
    ):
        for method, rows in table.groupby("method", sort=False):
            panel.plot(rows["genes"], rows[column], marker="o", markersize=3, **styles[str(method)])
        log_scale(panel, "x")
        log_scale(panel, "y")
        panel.set(xlabel="Genes", ylabel=f"{label}, workflow on 2 cores")
    shared_legend(figure)
    save_figure(figure, RESULTS / "scaling")


def steps() -> Rows:
    """The default method on 3556 genes, a stage at a time; each includes Snakemake's own start."""
    dataset = in_new_process(partial(_write, SIZES[1]))
    run = partial(workflow, _folder(dataset, "steps"), {"datasets": {"simulated": dataset}})
    size = Size(SIZES[1][0], SIZES[1][1], 6 * SIZES[1][2], True)
    counts = {name: job_count(Config(), METHODS[name], size) for name in (DEFAULT_METHOD, "prior-only")}
    batches = [
        f"work/simulated/{name}/genes-{i + 1}-of-{n}.pickle" for name, n in counts.items() for i in range(n)
    ]
    yield {"job": "reading and checking", **run("work/datasets.checked.json")}
    yield {"job": "plans", **run(*(f"work/simulated/{name}/plan.pickle" for name in counts))}
    yield {"job": "inference jobs, 2 cores", **run(*batches)}
    yield {"job": "inference jobs, 1 core", **run(*batches, "--force", cores=1)}
    yield {"job": "gathering, assessment and report", **run()}
    yield {"job": "Snakemake's start, with nothing to do", **run()}


def _write_genome(timed: bool) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    weights = random_network(GENOME, 1500, rng, parents=2.76, hubs=0.7)
    if timed:
        levels = autoregressive_series(weights, 8, 6, rng, measurement_noise=0.3)
    else:
        levels = structural_samples(weights := np.triu(weights, 1), 48, rng, measurement_noise=0.3)
    return write_dataset(Study.of(levels.round(4), weights), None, RESULTS / "fresh" / f"genome-{timed}")


def genome() -> Rows:
    """The default method on 12,000 genes x 48 samples with no prior and no list of regulators, to the report."""
    for name, timed in [("steady state", False), ("time series", True)]:
        dataset = in_new_process(partial(_write_genome, timed))
        size = Size(GENOME, GENOME, 48, timed)
        cost = workflow(_folder(dataset, "genome"), {"datasets": {"simulated": dataset}})
        yield {"data": name, **cost, "estimated_cpu_seconds": METHODS[DEFAULT_METHOD].total_seconds(size)}


def small() -> Rows:
    """From the command to the report: the bundled example, which compiles its kernels, then one small data set."""
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(RESULTS / "fresh/kernels")):
        yield {"job": "the example's first run", **workflow(RESULTS / "fresh/example", {"seed": 0})}
        files = {
            role: str(ROOT / f"resources/example/{role}.tsv") for role in ("expression", "samples", "prior")
        }
        for number in range(3):
            cost = workflow(RESULTS / f"fresh/small-{number}", {"datasets": {"small": files}})
            yield {"job": "40 genes x 100 samples, with a prior", **cost}


def growth() -> Rows:
    """The default method, from files to the report, as targets and samples grow tenfold."""
    for size in [(2000, 1500, 8), (2000, 1500, 84), SIZES[2]]:
        dataset = in_new_process(partial(_write, size))
        cost = workflow(_folder(dataset, "growth"), {"datasets": {"simulated": dataset}})
        page = (_folder(dataset, "growth") / "results/report.html").stat().st_size / 1e6
        yield {"genes": size[0], "regulators": size[1], "samples": 6 * size[2], **cost, "report_mb": page}
