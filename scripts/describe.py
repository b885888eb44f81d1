"""Publish a data set's figures, and write its section of the report."""

from pathlib import Path
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.model.dataset import Dataset
from priornet.report.provenance import provenance
from priornet.report.publishing import publish_figures, remove_dropped
from priornet.report.section import Results, dataset_section, signatures_section
from priornet.runtime.files import load, write_text
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    given, thresholds = snakemake.input, snakemake.params.thresholds
    assessments, audit, _ = load(given.assessed)
    data, (findings, profiles) = load(given.data), load(given.findings)
    name, drawn = (
        snakemake.wildcards.dataset,
        [one for part in given.figures for one in Path(part).glob("*.p??")],
    )
    figures = {path.stem: path for path in drawn if path.suffix == ".png"}
    publish_figures(drawn, Path("results", name, "figures"))
    remove_dropped(name, thresholds, snakemake.params.priors, snakemake.params.in_results)
    priors = [Path(path).read_text(encoding="utf-8") for path in given.priors]
    inputs = provenance([*given.files, *given.downloads])
    if isinstance(data, Dataset):
        results = Results(
            experiment=data.experiment,
            aliases=load(given.reading).index.aliases,
            audit=audit,
            networks=dict(zip(thresholds, map(load, given.networks), strict=True)),
            thresholds=thresholds,
            findings=findings,
            profiles=profiles,
            assessments=assessments,
        )
        section = dataset_section(name, results, figures, priors, inputs)
    else:
        section = signatures_section(name, findings, audit, priors, inputs)
    write_text(snakemake.output.section, section)
