"""Estimate a data set's activities, and write its drivers and contrasts."""

from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from priornet.activity.analysis import analyse
from priornet.runtime.files import load, save, write_frame
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), threadpool_limits(1):
    activities, findings = analyse(
        load(snakemake.input.data), load(snakemake.input.network), snakemake.params.seed
    )
    write_frame(
        snakemake.output.activities, activities.astype(float).round(3).reset_index(allow_duplicates=True)
    )
    write_frame(snakemake.output.regulators, findings.drivers)
    write_frame(snakemake.output.contrasts, findings.contrasts)
    write_frame(snakemake.output.groups, findings.groups)
    save(snakemake.output.findings, findings)
