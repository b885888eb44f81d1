"""Draw one part of a data set's figures."""

from pathlib import Path
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.report.dataset_figures import of_assessments, of_findings, of_networks
from priornet.report.figures import save_figure
from priornet.runtime.files import load
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    given, folder = list(map(load, snakemake.input)), Path(snakemake.output[0])
    if snakemake.wildcards.part == "networks":
        figures = of_networks(dict(zip(snakemake.params.methods, given, strict=True)))
    elif snakemake.wildcards.part == "findings":
        figures = of_findings(*given[0])
    else:
        assessments, _, _ = given[0]
        figures = of_assessments(assessments)
    folder.mkdir(exist_ok=True)
    for name, figure in figures.items():
        save_figure(figure, folder / name)
