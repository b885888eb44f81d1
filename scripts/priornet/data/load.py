"""The one way in, for the workflow and the API alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from priornet.data.audit import Audit
from priornet.data.dataset import Dataset
from priornet.data.expression import Duplicates
from priornet.data.measurements import Measurements, Request, read_table
from priornet.data.names import Aliases, GeneIndex
from priornet.data.perturbed import read_perturbed
from priornet.data.read_knowledge import KnowledgeFiles, named_regulators, read_knowledge
from priornet.data.samples import Sheet, read_sheet
from priornet.data.scale import Scale
from priornet.data.table_files import Source, is_annotated, open_table
from priornet.data.tidy import tidy

if TYPE_CHECKING:
    from anndata import AnnData


@dataclass(frozen=True)
class Loaded:
    """`data` is None if the audit lists problems; `index` only if not even the genes could be read."""

    data: Dataset | None
    index: GeneIndex | None
    audit: Audit


def load_dataset(
    expression: "Source | AnnData",
    samples: "Source | None" = None,
    regulators: "Source | Iterable[str] | None" = None,
    prior: "Source | None" = None,
    known: "Source | None" = None,
    scale: Scale | None = None,
    duplicates: Duplicates = "refuse",
    max_missing: float = 0.25,
    covariates: Sequence[str] | None = None,
    aliases: Aliases | None = None,
    tfs: "Source | None" = None,
    groups: str | None = None,
    contrasts: Mapping[str, Mapping[str, str]] | None = None,
    min_expression: float | None = None,
    max_genes: int | None = None,
    pseudotime: str | None = None,
) -> Loaded:
    """`aliases` and `tfs` are the organism's. The other arguments are the config's keys."""
    audit = Audit()
    if isinstance(regulators, Iterator):
        regulators = list(regulators)  # it may be read twice
    files = KnowledgeFiles(regulators, tfs, prior, known)
    request = Request(
        scale, duplicates, min_expression, max_genes, pseudotime, covariates, groups, contrasts or {}
    )
    sheet = experiment = None
    if samples is not None:
        with audit.collecting():
            sheet = read_sheet(open_table(samples, "samples", audit), audit)
        if sheet is None:
            request = replace(request, groups=None, contrasts={})  # they would only repeat that refusal
    with audit.collecting():
        measured = _measurements(expression, sheet, request, files, aliases or Aliases(), audit)
        experiment = tidy(measured, max_missing, covariates, audit)
    if experiment is None:
        return Loaded(None, None, audit)

    index = GeneIndex(experiment.genes, aliases or Aliases(), set_aside=measured.all_genes)
    if aliases:
        experiment = replace(experiment, symbols=index.symbols(measured.expression.source, audit))
    experiment = replace(experiment, perturbed=read_perturbed(experiment, index, audit))
    data = read_knowledge(files, experiment, index, audit)
    return Loaded(None if audit.problems else data, index, audit)


def _measurements(
    source: "Source | AnnData",
    sheet: Sheet | None,
    request: Request,
    files: KnowledgeFiles,
    aliases: Aliases,
    audit: Audit,
) -> Measurements:
    def regulators(genes: list[str]) -> np.ndarray:
        return named_regulators(files, GeneIndex(genes, aliases))

    if not is_annotated(source):
        return read_table(open_table(source, "expression", audit), sheet, request, regulators, audit)
    from priornet.data.annotated_input import read_annotated  # scipy is slow to import

    return read_annotated(source, sheet, request, regulators, audit)
