"""The one way in, for the workflow and the API alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from priornet.data.audit import Audit
from priornet.data.dataset import Dataset
from priornet.data.expression import Duplicates, read_expression
from priornet.data.knowledge import Knowledge
from priornet.data.names import LOST, Aliases, GeneIndex
from priornet.data.pairs import REGULATOR, read_pairs
from priornet.data.prior import interpret_prior
from priornet.data.samples import read_sheet
from priornet.data.scale import Scale, to_log_scale
from priornet.data.table_files import Source, open_table
from priornet.data.tidy import tidy


@dataclass(frozen=True)
class Loaded:
    """`data` is None if the audit lists problems; `index` only if not even the genes could be read."""

    data: Dataset | None
    index: GeneIndex | None
    audit: Audit


def load_dataset(
    expression: Source,
    samples: "Source | None" = None,
    regulators: "Source | Iterable[str] | None" = None,
    prior: "Source | None" = None,
    known: "Source | None" = None,
    scale: Scale | None = None,
    duplicates: Duplicates = "refuse",
    max_missing: float = 0.25,
    covariates: Sequence[str] | None = None,
    aliases: Aliases | None = None,
) -> Loaded:
    audit = Audit()
    sheet = read = experiment = None
    if samples is not None:
        with audit.collecting():
            sheet = read_sheet(open_table(samples, "samples", audit), audit)
    with audit.collecting():
        read = read_expression(open_table(expression, "expression", audit), sheet, duplicates, audit)
    if read is None:
        return Loaded(None, None, audit)
    values = read.values
    with audit.collecting():
        values = to_log_scale(read, scale, audit)
    with audit.collecting():
        experiment = tidy(read, values, max_missing, covariates, audit)
    if experiment is None:
        return Loaded(None, None, audit)

    index = GeneIndex(experiment.genes, aliases or Aliases(), set_aside=read.genes)
    if aliases:
        experiment = replace(experiment, symbols=index.symbols(read.source, audit))
    data, knowledge = Dataset(experiment, np.arange(len(experiment.genes))), Knowledge()
    if regulators is not None:
        with audit.collecting():
            index.regulators = _read_regulators(regulators, index, audit)
            data = replace(data, regulators=index.regulators)
    if prior is not None:
        with audit.collecting():
            pairs = read_pairs(open_table(prior, "prior", audit), index, audit)
            pa.default_memory_pool().release_unused()  # the text of a genome-size prior takes a gigabyte
            knowledge = Knowledge(interpret_prior(pairs, data, audit), sources={"prior": pairs.source})
    if known is not None:
        with audit.collecting():
            table = open_table(known, "known", audit)
            if len(table) or index.count(table.header):
                knowledge = knowledge.with_known(
                    *read_pairs(table, index, audit).signed_edges(), table.source
                )
    return Loaded(None if audit.problems else replace(data, knowledge=knowledge), index, audit)


def _read_regulators(source: "Source | Iterable[str]", index: GeneIndex, audit: Audit) -> np.ndarray:
    label, names = "regulators", []
    if isinstance(source, str | Path) or hasattr(source, "columns"):
        table = open_table(source, "regulators", audit)
        label = table.source
        if len(table):
            columns = [[name, *table.text(i)] for i, name in enumerate(table.header)]
            column = table.find(REGULATOR)
            names = max(columns, key=index.count) if column is None else columns[column][1:]
        else:
            names = table.header
    else:
        names = [str(name).strip() for name in source]
    index.report(filter(None, names), label, audit)
    return np.setdiff1d(index.find(names), [LOST]).astype(np.int64)
