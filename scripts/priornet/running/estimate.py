"""How long a method will take, told before it starts."""

from priornet.methods.method import Method
from priornet.model.dataset import Size
from priornet.runtime.logs import log

LONG = 60
"""Seconds on one core, from which a run is announced."""


def announce_time(label: str, method: Method, size: Size) -> None:
    seconds = method.total_seconds(size)
    if seconds < LONG:
        return
    amount, unit = (seconds / 3600, "hour") if seconds >= 2 * 3600 else (seconds / 60, "minute")
    hint = " A list of `regulators` would shorten it." if size.regulators == size.genes else ""
    time = f"{round(amount):,} {unit}{'s' * (round(amount) > 1)}"
    log.warning("%s will take about %s on one core, and less on more.%s", label, time, hint)
