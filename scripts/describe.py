"""Draw a data set's figures, and write its section of the report."""

from pathlib import Path
from typing import TYPE_CHECKING

from priornet.report.provenance import provenance
from priornet.report.section import dataset_section
from priornet.runtime.files import load, write_text
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    paths = dict(zip(snakemake.params.methods, snakemake.input.networks, strict=True))
    networks = {method: load(path) for method, path in paths.items()}
    assessments, audit, _ = load(snakemake.input.assessed)
    folder = Path(snakemake.output.figures)
    priors = [Path(path).read_text(encoding="utf-8") for path in snakemake.input.priors]
    inputs = provenance([*snakemake.input.files, *snakemake.input.downloads])
    section = dataset_section(
        snakemake.wildcards.dataset,
        networks,
        load(snakemake.input.findings),
        assessments,
        audit,
        priors,
        inputs,
        folder,
    )
    write_text(snakemake.output.section, section)
