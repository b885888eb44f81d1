"""Fetch one file of the catalogue."""

from pathlib import Path
from typing import TYPE_CHECKING

from priornet.runtime.files import write_json
from priornet.runtime.logs import logged
from priornet.sources.catalogue import CATALOGUE, chosen_mirror
from priornet.sources.download import download

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    # Not a parameter: a checked file is the same from any mirror, so a new mirror reruns nothing.
    mirror = chosen_mirror(snakemake.config.get("mirror"))
    record = download(CATALOGUE[snakemake.wildcards.key], Path(snakemake.output.file), mirror)
    write_json(snakemake.output.record, record)
