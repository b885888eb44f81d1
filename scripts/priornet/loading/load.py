"""The one way in, for the workflow and the API alike."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from priornet.loading.expression import read_expression
from priornet.loading.genotypes import read_genotypes
from priornet.loading.pairs import Pairs, read_pairs
from priornet.loading.read_knowledge import KnowledgeTables, read_knowledge
from priornet.model.dataset import Dataset
from priornet.model.names import Aliases, GeneIndex
from priornet.model.request import Request
from priornet.model.signature import SignatureSet
from priornet.preparing.measurements import Measurements, read_table
from priornet.preparing.tidy import tidy
from priornet.reading.entry import Entry
from priornet.reading.table import Table
from priornet.reading.table_files import ending, open_table
from priornet.recognising.perturbed import read_perturbed
from priornet.runtime.audit import Audit

if TYPE_CHECKING:
    from priornet.reading.h5ad import Annotated

ANNOTATED = (".h5ad", ".h5", ".mtx")


@dataclass(frozen=True)
class Loaded:
    """`data` is None if the audit lists problems; `index` only if not even the genes could be read."""

    data: Dataset | SignatureSet | None
    index: GeneIndex | None
    audit: Audit
    evidence: dict[str, Pairs] = field(default_factory=dict)


def load_dataset(
    expression: Any = None,
    samples: Any = None,
    regulators: Any = None,
    prior: Any = None,
    known: Any = None,
    forbidden: Any = None,
    forced: Any = None,
    evidence: Mapping[str, Any] | None = None,
    aliases: Aliases | None = None,
    tfs: Any = None,
    signatures: Any = None,
    notes: Iterable[str] = (),
    genotypes: Any = None,
    **reading: Any,
) -> Loaded:
    """`aliases`, `tfs` and `notes` are the organism's, and the rest the config's keys. Each file is read once."""
    audit, request, organism = Audit(list(notes)), Request(**reading), aliases or Aliases()
    lists = {"regulators": regulators, "tfs": tfs if regulators is None else None}
    given = KnowledgeTables.open(
        lists | {"prior": prior, "known": known, "forbidden": forbidden, "forced": forced}, audit
    )
    if signatures is not None:
        return _load_signatures(signatures, request, given, organism, audit)
    sheet = values = experiment = None
    with audit.collecting():
        values = _open_expression(expression, audit)
    with audit.collecting():
        sheet = None if samples is None else open_table(samples, "samples", audit)
        if values is not None:
            measured = _measurements(values, sheet, request, given, organism, audit)
            experiment = tidy(measured, request, audit)
    if experiment is None and samples is not None and values is not None:
        # The fault may be the sheet's alone, and the other tables can be checked without it.
        unheard = Audit()
        with unheard.collecting():
            measured = _measurements(values, None, request, given, organism, unheard)
            experiment = tidy(measured, replace(request, covariates=(), unit=None), unheard)
            own = [text for text in unheard.problems if text.startswith(measured.expression.source)]
            audit.problems += [text for text in own if text not in audit.problems]
    if experiment is None:
        return Loaded(None, None, audit)
    del values

    index = GeneIndex(
        experiment.genes, organism, measured.all_genes, measured.expression.symbols, measured.expressed
    )
    symbols = index.symbols(measured.expression.source, audit)
    experiment = replace(experiment, symbols=symbols, perturbed=read_perturbed(experiment, index, audit))
    data, features = Dataset(experiment, *read_knowledge(given, index, audit)), {}
    if genotypes is not None:
        with audit.collecting():
            markers = read_genotypes(open_table(genotypes, "genotypes", audit), experiment, audit)
            data = replace(data, genotypes=markers)
    for name, table in (evidence or {}).items():
        with audit.collecting():
            features[name] = read_pairs(open_table(table, name, audit), index, "scores", audit)
    return Loaded(None if audit.problems else data, index, audit, features)


def _load_signatures(
    tables: Any, request: Request, given: KnowledgeTables, aliases: Aliases, audit: Audit
) -> Loaded:
    from priornet.loading.signatures import read_signatures

    with audit.collecting():
        read = read_signatures(tables, request.duplicates, aliases, audit)
        index = GeneIndex(read.genes, aliases, read.silent, read.symbols)
        symbols = index.symbols(read.source, audit)
        data = SignatureSet(
            read.genes, symbols, read.signatures, read.listed, *read_knowledge(given, index, audit)
        )
        return Loaded(None if audit.problems else data, index, audit)
    return Loaded(None, None, audit)


def _open_expression(expression: Any, audit: Audit) -> "Table | Annotated":
    entry, content = Entry.split("expression", expression)
    # Whoever holds an AnnData has imported its module, which takes a second.
    is_anndata = isinstance(content, getattr(sys.modules.get("anndata"), "AnnData", ()))
    if is_anndata or ending(entry.path) in ANNOTATED:
        from priornet.reading.h5ad import open_annotated

        return open_annotated(entry, content, audit)
    return open_table(expression, "expression", audit)


def _measurements(
    values: "Table | Annotated",
    sheet: Table | None,
    request: Request,
    given: KnowledgeTables,
    aliases: Aliases,
    audit: Audit,
) -> Measurements:
    def regulators(symbols: Mapping[str, str], genes: list[str]) -> np.ndarray:
        unheard = Audit()  # whatever is wrong with a table is reported later
        with unheard.collecting():
            return given.named_regulators(GeneIndex(genes, aliases, (), symbols), unheard)
        return np.empty(0, int)

    def known_genes(names: list[str]) -> int:
        in_organism = sum(bool(aliases.ids(name)) for name in names if not name.isdecimal())
        return max(in_organism, given.mentions(GeneIndex(names, Aliases())))

    if isinstance(values, Table):
        return read_table(
            read_expression(values, sheet, request, known_genes, audit), request, regulators, audit
        )
    from priornet.loading.annotated_input import read_annotated

    return read_annotated(values, sheet, request, regulators, audit)
