"""Judge a data set's networks by its references, and publish the audit of its inputs."""

from typing import TYPE_CHECKING

import numpy as np

from priornet.assess.assessment import COLUMNS, assess
from priornet.assess.universe import Universe
from priornet.data.pairs import read_evidence
from priornet.data.reference import read_references
from priornet.runtime.files import load, save, write_text, write_tsv
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    versions = [load(path) for path in snakemake.input.data]
    unscored = np.vstack([data.knowledge.unscored for data in versions])
    index, audit = load(snakemake.input.reading)
    read_evidence(snakemake.params.evidence, index, audit)  # for the audit alone
    references = read_references(snakemake.params.references, index, unscored, audit)
    universes = {name: Universe(one, unscored, len(index.genes)) for name, one in references.items()}
    assessments = [
        assess(load(path), universe, method, name, snakemake.params.draws, snakemake.params.seed)
        for method, path in zip(snakemake.params.methods, snakemake.input.networks, strict=True)
        for name, universe in universes.items()
    ]
    write_tsv(
        snakemake.output.table,
        assessments[0].row if assessments else COLUMNS,
        (one.row.values() for one in assessments),
    )
    write_text(snakemake.output.audit, audit.text())
    write_tsv(snakemake.output.names, ["source", "name", "status", "detail"], audit.names)
    save(snakemake.output.assessed, (assessments, audit, universes))
