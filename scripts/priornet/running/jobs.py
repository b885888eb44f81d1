"""How a method's tasks are shared among jobs. It follows from the data alone, never from the machine."""

from math import ceil

from priornet.configuration.config import Config
from priornet.methods.method import Method
from priornet.model.dataset import Size

SECONDS_WORTH_A_JOB = 2
SECONDS_PER_JOB = 60


def job_count(config: Config, method: Method, size: Size) -> int:
    tasks = method.task_count(size)
    per_job = config.genes_per_job if method.tasks == "genes" else config.chains_per_job
    if per_job != "auto":
        return ceil(tasks / per_job)
    seconds = method.total_seconds(size)
    if seconds < SECONDS_WORTH_A_JOB:
        return 1
    # An even number of equal jobs leaves no core of a pair idle at the end.
    return min(tasks, 2 * ceil(seconds / SECONDS_PER_JOB / 2))
