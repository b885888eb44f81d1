"""Estimate a data set's activities, and write its drivers and contrasts."""

from dataclasses import replace
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

import priornet.runtime.handover  # noqa: F401
from priornet.activity.analysis import analyse
from priornet.activity.tables import COLUMNS
from priornet.runtime.files import load, save, write_tsv
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), threadpool_limits(1):
    findings, profiles = analyse(load(snakemake.input.data), *map(load, snakemake.input.network))
    activities = findings.activities
    rows = zip(activities.index, activities.to_numpy(), strict=True)
    write_tsv(
        snakemake.output.activities,
        ["regulator", *activities.columns],
        ([name, *values.astype(float).round(3).tolist()] for name, values in rows),
    )
    for name in COLUMNS:
        table = getattr(findings, name)
        write_tsv(snakemake.output[name], table.columns, table.itertuples(index=False))
    # The report shows neither of these, which can be large.
    shown = replace(findings, activities=activities.iloc[:, :0], signatures=findings.signatures[:0])
    save(snakemake.output.findings, (shown, profiles))
