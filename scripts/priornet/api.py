"""Networks and activities from Python, by the same code as the workflow."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
from pydantic import ValidationError

from priornet.configuration.config import Config
from priornet.configuration.dataset import DatasetConfig
from priornet.configuration.reading import Reading
from priornet.configuration.tables import RESOURCE, TableConfig
from priornet.loading.load import load_dataset
from priornet.methods.method import DEFAULT_METHOD
from priornet.methods.options import describe
from priornet.methods.registry import resolve
from priornet.network.export import edge_frame
from priornet.running.estimate import announce_time
from priornet.running.inference import infer_network
from priornet.running.public import public_aliases, public_table
from priornet.runtime.errors import InputError, examples, refuse
from priornet.sources.organisms import usable_edition
from priornet.sources.store import Store

if TYPE_CHECKING:
    from anndata import AnnData

    from priornet.activity.analysis import Findings

Given: TypeAlias = "pd.DataFrame | str | Path | Mapping[str, Any]"
TABLES = {
    "expression",
    "signatures",
    "samples",
    "genotypes",
    "regulators",
    "prior",
    "known",
    "forbidden",
    "forced",
    "evidence",
}
OF_DOWNLOADS = {"edition", "mirror", "resources"}
OF_THE_WORKFLOW = {"references", "bootstrap", "methods"}
NO_TARGETS = "No regulator has a target among the genes in use. Give a `prior` that lists some."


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
    options: the method's options, and the config's keys such as `organism`, `scale` and `forbidden`.

    A path may stand in place of any table, or a dict of either under `path` and the columns to use.
    The result's `attrs` hold the run's `summary` and the `audit` of
    the inputs. Bad input raises `priornet.InputError`.
    """
    if not (isinstance(seed, Integral) and isinstance(threads, Integral) and threads >= 1):
        raise InputError(
            f"seed and threads must be whole numbers, threads from 1; got {seed!r}, {threads!r}."
        )
    reading = {
        key: options.pop(key)
        for key in {*Reading.model_fields, *TABLES, *OF_DOWNLOADS, "organism"}
        & options.keys() - {"signatures"}
    }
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
    prior: "Given | None" = None,
    samples: "Given | None" = None,
    regulators: "Given | Iterable[str] | None" = None,
    known: "Given | None" = None,
    **reading: Any,
) -> pd.DataFrame:
    """Each regulator's activity in each sample or cell, read from its targets: regulators x samples.

    A regulator needs no row in the expression table. The arguments are as in `infer`, and so is the `audit` in the
    result's `attrs`.
    """
    from priornet.activity.estimate import Estimator
    from priornet.activity.targets import Targets

    data, audit = _load(
        expression=expression, samples=samples, regulators=regulators, prior=prior, known=known, **reading
    )
    targets = Targets.of(data)
    if not len(targets.names):
        raise InputError(NO_TARGETS)
    table = Estimator.learn(data.experiment, targets.weights).table(data.experiment, targets.index)
    table.attrs = {"audit": audit}
    return table


def drivers(
    expression: "Given | AnnData | None" = None,
    samples: "Given | None" = None,
    prior: "Given | None" = None,
    *,
    signatures: "Given | None" = None,
    **reading: Any,
) -> "Findings":
    """Which regulators drive an experiment: the workflow's tables, without its network.

    contrasts: by name, `column`, `case` and `control`; and if wanted, `within` and `between`.
    signatures: in place of `expression`, the results of DESeq2, edgeR, limma, scanpy or Seurat; several of them, by
        name; or genes x contrasts of signed statistics.

    The other arguments are as in `infer`. The result has the tables `regulators`, `contrasts`, `groups`,
    `activities`, `signatures` and `driver_targets`; the `basis` of each contrast's test; and the `audit`.
    """
    from priornet.activity.analysis import analyse

    data, audit = _load(expression=expression, samples=samples, prior=prior, signatures=signatures, **reading)
    findings, _ = analyse(data)
    if not len(findings.regulators):
        raise InputError(NO_TARGETS)
    return replace(findings, audit=tuple(audit))


def _load(**given: Any) -> tuple[Any, list[str]]:
    """The call is checked as a config would be. The model knows only paths, so tables in memory get stand-ins."""
    held: dict[str, Any] = {}
    shared = {key: given.pop(key) for key in OF_DOWNLOADS & given.keys()}

    def with_paths(table: Any) -> Any:
        if isinstance(table, Mapping):
            return {
                str(key): with_paths(one) if key == "path" or "path" not in table else one
                for key, one in table.items()
            }
        if isinstance(table, str | Path):
            return str(table)
        held[name := f"\0{len(held)}"] = (
            table.to_frame() if isinstance(table, pd.Series) and table.dtype.kind == "f" else table
        )
        return name

    typed = {
        key: with_paths(value) if key in TABLES else value
        for key, value in given.items()
        if value is not None
    }
    if unusable := sorted(typed.keys() & OF_THE_WORKFLOW):
        raise InputError(f"{examples(unusable)} can be used only in the workflow.")
    try:
        dataset, config = DatasetConfig.model_validate(typed), Config.model_validate(shared)
    except ValidationError as error:
        raise InputError(" ".join(describe(error))) from None
    if dataset.prior_kind and not dataset.uses_atlas:
        raise InputError(f"For this organism, `prior: {dataset.prior_kind}` is built only by the workflow.")
    store, organism = Store(config.mirror, config.resources), dataset.species()
    edition = usable_edition(config.edition, config.mirror, config.resources)
    dataset = dataset.in_edition(edition)

    def entries(tables: Mapping[str, TableConfig]) -> dict[str, Any]:
        return {key: table.entry() | {"path": located(table.path)} for key, table in tables.items()}

    def located(path: str) -> Any:
        return (
            public_table(path.removeprefix(RESOURCE), store)
            if path.startswith(RESOURCE)
            else held.get(path, path)
        )

    tables = entries(dataset.tables()) | {
        key: entries(named) for key, named in dataset.named_tables().items()
    }
    aliases = public_aliases(organism, edition, store) if organism else None
    loaded = load_dataset(
        aliases=aliases,
        notes=dataset.notes(),
        **tables,
        **dataset.model_dump(include=set(Reading.model_fields)),
    )
    loaded.audit.announce()
    refuse(loaded.audit.problems)
    data: Any = loaded.data
    if dataset.uses_atlas:
        from priornet.atlas.local import with_potentials

        assert loaded.index and organism
        data, _ = with_potentials(data, loaded.index, loaded.evidence, organism, store)
    return data, loaded.audit.warnings + loaded.audit.notes
