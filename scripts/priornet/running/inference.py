"""An engine's steps as the workflow and the API both take them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from priornet.methods.engine import Engine, Plan
from priornet.methods.method import Method
from priornet.model.dataset import Dataset
from priornet.model.knowledge import Knowledge
from priornet.network.selection import Network, select
from priornet.runtime.logs import progress
from priornet.runtime.seeds import generator


def engine_of(method: Method) -> Engine:
    return import_module(method.engine)


def make_plan(method: Method, data: Dataset, seed: int) -> Plan:
    if method.options.control == "no-prior":
        data = replace(data, knowledge=Knowledge())
    elif method.options.control == "shuffled-prior":
        moves = partial(_moves, data, seed)
        data = replace(data, knowledge=data.knowledge.shuffled(data.regulators, data.slot, moves))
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


def _moves(data: Dataset, seed: int, target: int) -> np.ndarray:
    """A random new place for each of a target's regulators but itself."""
    moved, others = np.arange(len(data.regulators)), data.regulators != target
    moved[others] = generator(seed, "shuffle", data.genes[target]).permutation(moved[others])
    return moved


def infer_network(method: Method, data: Dataset, seed: int, label: str, threads: int = 1) -> Network:
    """All three steps in one process."""
    plan = make_plan(method, data, seed)
    results = run_tasks(method, plan, plan.tasks, label, threads)
    with _one_thread():
        return select(engine_of(method).combine(plan, results), data, method.options)
