"""Read a data set's files."""

from typing import TYPE_CHECKING

from priornet.data.load import load_dataset
from priornet.runtime.files import load, save
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    inputs = {role: load(path) if role == "aliases" else path for role, path in snakemake.input.items()}
    loaded = load_dataset(**inputs, **snakemake.params.reading)
    loaded.audit.announce(f"{snakemake.wildcards.dataset}: ")
    save(snakemake.output.data, loaded.data)
    save(snakemake.output.reading, (loaded.index, loaded.audit))
