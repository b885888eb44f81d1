"""Turn public files into the table that `resource:NAME` stands for."""

from typing import TYPE_CHECKING

from priornet.runtime.files import atomic
from priornet.runtime.logs import logged
from priornet.sources.tables import TABLES

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), atomic(snakemake.output[0]) as scratch:
    TABLES[snakemake.wildcards.table].read(snakemake.input).to_csv(scratch, sep="\t", index=False)
