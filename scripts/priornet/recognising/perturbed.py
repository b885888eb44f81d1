"""The genes that were knocked out, knocked down or induced in each sample."""

import re

import numpy as np

from priornet.model.experiment import Experiment
from priornet.model.names import LOST, GeneIndex
from priornet.recognising.vocabulary import NOTHING, PERTURBED
from priornet.runtime.audit import Audit
from priornet.runtime.errors import examples


def perturbed_names(cell: str) -> list[str]:
    names = {name.strip() for name in re.split("[,;]", cell)}
    return sorted(name for name in names if not NOTHING.fullmatch(name))


def read_perturbed(experiment: Experiment, index: GeneIndex, audit: Audit) -> np.ndarray:
    """(pairs, 2): gene, point."""
    sheet, members = experiment.sheet, experiment.membership
    heading = sheet.roles.get(PERTURBED)
    if heading is None:
        return experiment.perturbed
    cells, genes_of = sheet.columns[heading], {}
    absent: dict[str, tuple[str, str]] = {}
    for cell in set(cells):
        names = perturbed_names(cell)
        if len(names) > 1 and index.count([cell]):
            names = [cell]  # yeast's ADE5,7 is one gene
        found = {name: index.lookup(name) for name in names}
        genes_of[cell] = [gene for gene, _, _ in found.values() if gene != LOST]
        absent |= {name: (status, detail) for name, (gene, status, detail) in found.items() if gene == LOST}
    if absent:
        audit.names += [(sheet.source, name, *absent[name]) for name in sorted(absent)]
        audit.warn(
            f"{sheet.source}: {len(absent)} names under '{heading}' are not among the genes in use, so the "
            f"network does not treat them as interventions: {examples(sorted(absent), 20)}."
        )
    pairs = {
        (gene, point)
        for sample, point in zip(members.samples, members.points, strict=True)
        for gene in genes_of[cells[sample]]
    }
    audit.note(f"{sheet.source}: '{heading}' names {len({gene for gene, _ in pairs})} perturbed genes.")
    return np.array(sorted(pairs), np.int32).reshape(-1, 2)
