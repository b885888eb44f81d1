"""Give a data set the potentials and the ranking of drivers, on its own genes."""

from pathlib import Path
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.atlas.description import coefficients_of, summary_of
from priornet.atlas.local import with_potentials
from priornet.report.page import render
from priornet.runtime.files import load, save, write_json, write_records, write_text
from priornet.runtime.logs import logged
from priornet.sources.store import Store

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    read, organism = load(snakemake.input.reading), snakemake.params.organism
    store = Store(snakemake.config.get("mirror"), snakemake.params.own_files)
    data, atlas = with_potentials(load(snakemake.input.data), read.index, read.evidence, organism, store)
    summary = summary_of(atlas, organism)
    write_json(snakemake.output.summary, summary)
    write_records(snakemake.output.coefficients, coefficients_of(atlas))
    # Lo et al.'s potentials may have left theirs here.
    Path(snakemake.output.summary).with_name("training_pairs.tsv").unlink(missing_ok=True)
    write_text(snakemake.output.section, render("atlas.html", summary=summary))
    save(snakemake.output.data, data)
