"""An engine's steps as the workflow and the API both take them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from priornet.data.dataset import Dataset, Prior
from priornet.engine import Engine, Plan
from priornet.methods import Method
from priornet.network.selection import Network, select
from priornet.runtime.logs import progress
from priornet.runtime.seeds import generator


def engine_of(method: Method) -> Engine:
    return import_module(method.engine)


def make_plan(method: Method, data: Dataset, seed: int) -> Plan:
    if method.options.control == "no-prior":
        data = replace(data, prior=None)
    elif method.options.control == "shuffled-prior":
        data = replace(data, prior=_shuffled(data, seed))
    engine = engine_of(method)
    with _one_thread():
        return engine.plan(data, method.options, seed, **method.preset)


def run_tasks(method: Method, plan: Plan, tasks: Sequence[int], label: str, threads: int = 1) -> list[Any]:
    run, label = partial(engine_of(method).run, plan), f"{label}, {method.tasks}"
    with _one_thread(), ThreadPoolExecutor(threads) as pool:
        return list(progress((pool.map if threads > 1 else map)(run, tasks), len(tasks), label))


def _one_thread() -> threadpool_limits:
    """Threads inside BLAS would change the order of its sums, and use cores that were not given."""
    return threadpool_limits(1)


def _shuffled(data: Dataset, seed: int) -> Prior:
    """Each target keeps its prior values, and they go to other regulators at random."""
    assert data.prior
    slots = data.prior.slots.copy()
    for target, gene in enumerate(data.genes):
        moved = np.arange(len(data.regulators))
        others = data.regulators != target
        moved[others] = generator(seed, "shuffle", gene).permutation(moved[others])
        listed = slice(*data.prior.starts[target : target + 2])
        slots[listed] = moved[slots[listed]]
    return replace(data.prior, slots=slots)


def infer_network(method: Method, data: Dataset, seed: int, label: str, threads: int = 1) -> Network:
    """All three steps in one process."""
    plan = make_plan(method, data, seed)
    results = run_tasks(method, plan, plan.tasks, label, threads)
    with _one_thread():
        return select(engine_of(method).combine(plan, results), data, method.options)
