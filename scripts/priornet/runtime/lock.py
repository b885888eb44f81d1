"""One run at a time in a folder, by a lock that ends with its process, however that ends."""

import fcntl
import os
from pathlib import Path

from priornet.runtime.errors import InputError
from priornet.runtime.logs import log


def hold_lock(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"Another run is at work in {Path.cwd()}. Wait for it, or use another folder."
        ) from None
    except OSError as error:  # some cluster file systems have no locks
        log.warning("This folder cannot be locked (%s). Start only one run in it at a time.", error.strerror)
