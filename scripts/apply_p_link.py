"""Give a data set the p_link of its gene pairs as its prior."""

from dataclasses import replace
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.model.knowledge import Prior
from priornet.runtime.files import load, save
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    data, model = load(snakemake.input.data), load(snakemake.input.model)
    matrix = model.for_names(data.genes, [data.genes[gene] for gene in data.regulators])
    knowledge = data.knowledge.with_prior(replace(Prior.from_matrix(matrix), directed=False), "p_link")
    save(snakemake.output[0], replace(data, knowledge=knowledge))
