"""Read another tool's edge table as a network."""

from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.assess.outside import read_network
from priornet.runtime.audit import Audit
from priornet.runtime.files import load, save
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    index = load(snakemake.input.reading).index
    audit = Audit()
    network = read_network(snakemake.input.edges, load(snakemake.input.data), index, audit)
    audit.announce(f"{snakemake.wildcards.dataset}, {snakemake.wildcards.tool}: ")
    save(snakemake.output[0], network)
