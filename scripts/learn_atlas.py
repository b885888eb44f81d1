"""Fill the shared cache with the potentials and the ranking of drivers, unless it has them."""

from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.atlas.description import summary_of
from priornet.atlas.learned import load_atlas
from priornet.runtime.files import write_json
from priornet.runtime.logs import logged
from priornet.sources.store import Store

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    store = Store(snakemake.config.get("mirror"), snakemake.params.own_files)
    write_json(snakemake.output[0], summary_of(load_atlas(store), "human"))
