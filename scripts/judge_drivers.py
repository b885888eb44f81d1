"""Run the benchmark's tasks in human and mouse."""

from typing import TYPE_CHECKING

from priornet.benchmark.drivers import DriverTasks
from priornet.runtime.files import save, write_records
from priornet.runtime.logs import logged
from priornet.sources.store import Store

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    rows = DriverTasks(Store(snakemake.config.get("mirror"), snakemake.params.own_files)).rows(
        snakemake.params.tasks
    )
    write_records(snakemake.output.table, rows)
    save(snakemake.output.rows, rows)
