"""Turn public files into the table that `resource:NAME` stands for."""

from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.runtime.files import atomic
from priornet.runtime.logs import logged
from priornet.sources.tables import TABLES

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), atomic(snakemake.output[0]) as scratch:
    TABLES[snakemake.wildcards.table].write(snakemake.input.files, scratch)
