"""Inference from Python, by the same code as the workflow."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import pandas as pd
from pydantic import ValidationError

from priornet.configuration.config import Reading
from priornet.data.load import load_dataset
from priornet.methods.method import DEFAULT_METHOD
from priornet.methods.options import describe
from priornet.methods.registry import resolve
from priornet.network.export import edge_table
from priornet.running.inference import infer_network
from priornet.runtime.errors import InputError, refuse


def infer(
    expression: pd.DataFrame,
    samples: pd.DataFrame | None = None,
    prior: pd.DataFrame | None = None,
    regulators: Iterable[str] | None = None,
    known: pd.DataFrame | None = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    threads: int = 1,
    **options: Any,
) -> pd.DataFrame:
    """Infer a network, and return its edge table, best edge first.

    expression: genes x samples.
    samples: columns sample, series, time. Without it, or without a time, the data are steady-state.
    prior: columns regulator, target, probability; or a matrix in which row regulates column.
        An edge list may have a `sign` column.
    regulators: the genes that may regulate; all genes by default.
    known: columns regulator, target; trusted edges to learn from.
    options: the method's options, and `scale`, `duplicates`, `max_missing` and `covariates` as in the config.

    A path may stand in place of any table. The result's `attrs` hold the run's `summary` and the `audit` of
    the inputs. Bad input raises `priornet.InputError`.
    """
    if not (isinstance(seed, Integral) and isinstance(threads, Integral) and threads >= 1):
        raise InputError(
            f"seed and threads must be whole numbers, threads from 1; got {seed!r}, {threads!r}."
        )
    try:
        reading = Reading(**{key: options.pop(key) for key in Reading.model_fields if key in options})
    except ValidationError as error:
        raise InputError(" ".join(describe(error))) from None
    chosen = resolve(method, options)
    loaded = load_dataset(expression, samples, regulators, prior, known, **reading.model_dump())
    loaded.audit.announce()
    refuse(loaded.audit.problems)
    data = loaded.data
    assert data
    refuse(
        chosen.problems(method, data.size, data.knowledge.prior is not None, len(data.knowledge.known) > 0)
    )
    network = infer_network(chosen, data, seed, method, threads)
    table = edge_table(network).to_pandas()
    table.attrs = {"summary": network.summary, "audit": loaded.audit.warnings + loaded.audit.notes}
    return table
