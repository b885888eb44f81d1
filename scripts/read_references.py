"""Read a data set's references."""

from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.loading.reference import read_reference
from priornet.runtime.audit import Audit
from priornet.runtime.files import load, save
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    index, audit, references = load(snakemake.input.reading).index, Audit(), {}
    for name, entry in snakemake.params.references.items() if index else ():
        with audit.collecting():
            references[name] = read_reference(name, entry, index, audit)
    audit.announce(f"{snakemake.wildcards.dataset}: ")
    save(snakemake.output[0], (references, audit))
