"""Networks and activities from Python, by the same code as the workflow."""

from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
from pydantic import ValidationError

from priornet.configuration.config import Reading
from priornet.configuration.tables import ExpressionTable, PairsTable, RegulatorsTable, SamplesTable
from priornet.loading.load import load_dataset
from priornet.methods.method import DEFAULT_METHOD
from priornet.methods.options import Strict, describe
from priornet.methods.registry import resolve
from priornet.model.dataset import Dataset
from priornet.network.export import edge_frame
from priornet.running.estimate import announce_time
from priornet.running.inference import infer_network
from priornet.runtime.errors import InputError, refuse

if TYPE_CHECKING:
    from anndata import AnnData

Given: TypeAlias = "pd.DataFrame | str | Path | Mapping[str, Any]"
TABLES: dict[str, type[Strict]] = {
    "expression": ExpressionTable,
    "samples": SamplesTable,
    "regulators": RegulatorsTable,
    **dict.fromkeys(["prior", "known", "forbidden", "forced"], PairsTable),
}


def infer(
    expression: "Given | AnnData",
    samples: "Given | None" = None,
    prior: "Given | None" = None,
    regulators: "Given | Iterable[str] | None" = None,
    known: "Given | None" = None,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    threads: int = 1,
    **options: Any,
) -> pd.DataFrame:
    """Infer a network, and return its edge table, best edge first.

    expression: genes x samples; or an AnnData, whose obs is then the sample sheet.
    samples: columns sample, series, time. Without it, or without a time, the data are steady-state.
    prior: columns regulator, target, probability; or a matrix in which row regulates column.
        An edge list may have a `sign` column.
    regulators: the genes that may regulate; all genes by default.
    known: columns regulator, target; trusted edges to learn from.
    options: the method's options, and the config's keys such as `scale`, `covariates` and `forbidden`.

    A path may stand in place of any table, or a dict of either under `path` and the columns to use.
    The result's `attrs` hold the run's `summary` and the `audit` of
    the inputs. Bad input raises `priornet.InputError`.
    """
    if not (isinstance(seed, Integral) and isinstance(threads, Integral) and threads >= 1):
        raise InputError(
            f"seed and threads must be whole numbers, threads from 1; got {seed!r}, {threads!r}."
        )
    reading = {key: options.pop(key) for key in {*Reading.model_fields, *TABLES} & options.keys()}
    chosen = resolve(method, options)
    data, audit = _load(
        expression=expression, samples=samples, regulators=regulators, prior=prior, known=known, **reading
    )
    refuse(
        chosen.problems(method, data.size, data.knowledge.prior is not None, len(data.knowledge.known) > 0)
    )
    announce_time(method, chosen, data.size)
    network = infer_network(chosen, data, seed, method, threads)
    table = edge_frame(network)
    table.attrs = {"summary": network.summary, "audit": audit}
    return table


def activities(
    expression: "Given | AnnData",
    prior: Given,
    samples: "Given | None" = None,
    regulators: "Given | Iterable[str] | None" = None,
    known: "Given | None" = None,
    **reading: Any,
) -> pd.DataFrame:
    """Each regulator's activity in each sample or cell, read from its targets: regulators x samples.

    A regulator needs no row in the expression table. The arguments are as in `infer`, and so is the `audit` in the
    result's `attrs`.
    """
    from priornet.activity.estimate import Patterns, Weights
    from priornet.activity.table import activity_table
    from priornet.activity.targets import Targets

    data, audit = _load(
        expression=expression, samples=samples, regulators=regulators, prior=prior, known=known, **reading
    )
    targets = Targets.of(data)
    if not targets.names:
        raise InputError("No regulator has a target among the genes in use. Give a `prior` that lists some.")
    patterns = Patterns.learn(data.experiment)
    table = activity_table(
        data.experiment, targets, patterns, Weights.corrected(targets.weights, patterns.profiles)
    )
    table.attrs = {"audit": audit}
    return table


def _checked(model: type[Strict], given: Mapping[str, Any], *keys: str) -> Any:
    try:
        return model.model_validate(dict(given))
    except ValidationError as error:
        raise InputError(" ".join(describe(error, *keys))) from None


def _load(**given: Any) -> tuple[Dataset, list[str]]:
    tables = {key: given.pop(key) for key in TABLES if key in given}
    for key, table in tables.items():
        if isinstance(table, Mapping):  # the model knows only paths, and a table in memory may stand for one
            typed = {name: "table" if name == "path" else value for name, value in table.items()}
            tables[key] = _checked(TABLES[key], typed, key).entry() | {"path": table["path"]}
    loaded = load_dataset(**tables, **_checked(Reading, given).model_dump())
    loaded.audit.announce()
    refuse(loaded.audit.problems)
    assert loaded.data
    return loaded.data, loaded.audit.warnings + loaded.audit.notes
