"""A step's messages, on the terminal and in its log file."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from priornet.runtime.errors import InputError

log = logging.getLogger("priornet")
Item = TypeVar("Item")
SECONDS_BETWEEN_UPDATES = 10


@contextmanager
def logged(path: str) -> Iterator[None]:
    """Run a workflow step. Bad input ends it with the message alone, without a traceback."""
    log_file = logging.FileHandler(path, mode="w", encoding="utf-8")
    log.handlers = [logging.StreamHandler(), log_file]
    log.setLevel(logging.INFO)
    try:
        yield
    except InputError as error:
        log.error("\npriornet cannot go on. %s\n", error)
        raise SystemExit(1) from None
    except Exception:
        log.exception("This step failed.")
        raise SystemExit(1) from None


def progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Pass items through, and log whole lines of progress, which suit log files and parallel jobs."""
    start = last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if now - last > SECONDS_BETWEEN_UPDATES and done < total:
            left = timedelta(seconds=round((now - start) / done * (total - done)))
            log.info("%s: %d of %d, about %s left", label, done, total, left)
            last = now
