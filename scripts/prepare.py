"""Read a data set's files."""

from dataclasses import replace
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.loading.load import load_dataset
from priornet.runtime.files import load, save
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    aliases = load(snakemake.input.aliases[0]) if snakemake.input.aliases else None
    loaded = load_dataset(
        aliases=aliases, notes=snakemake.params.notes, **snakemake.params.tables, **snakemake.params.reading
    )
    loaded.audit.announce(f"{snakemake.wildcards.dataset}: ")
    save(snakemake.output.data, loaded.data)
    save(snakemake.output.reading, replace(loaded, data=None))
