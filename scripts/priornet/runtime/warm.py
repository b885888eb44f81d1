"""A Python that imports the libraries once, and forks for each step of a local run. Most steps take less time than
their imports."""

import atexit
import gc
import json
import os
import runpy
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from priornet.runtime.handover import ADDRESS

MODULES = (
    "snakemake.iocontainers",
    "priornet.loading.load",
    "clevercsv",
    "bs4",
    "priornet.running.inference",
    "numba",
)
LATER_MODULES = (
    "scipy.optimize",
    "pandas",
    "scipy.sparse",
    "matplotlib.figure",
    "igraph",
    "priornet.activity.analysis",
    "priornet.report.dataset_figures",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "priornet.report.section",
)
"""Both in the order in which a run needs them."""
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def start() -> dict[str, str]:
    """Returns the variable that leads steps to it. It ends when its standard input closes, as this process ends."""
    address = str(Path(tempfile.mkdtemp(prefix="priornet-"), "socket"))
    with socket.socket(socket.AF_UNIX) as listener, suppress(OSError):  # steps then start by themselves
        listener.bind(address)
        listener.listen()
        command = [sys.executable, "-P", "-m", __name__, str(listener.fileno())]
        server = subprocess.Popen(
            command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], env=os.environ | ONE_THREAD
        )
        atexit.register(server.communicate)
    return {ADDRESS: address}


def _serve(listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warming: list[Callable[[], object]] = [partial(import_module, name) for name in MODULES]
    warming.append(lambda: import_module("numba").njit(lambda: 0)())  # sets up its compiler
    later = [partial(import_module, name) for name in LATER_MODULES]  # only once a step has come
    gc.disable()  # imports leave no garbage, and a collection would copy every page into the child
    while True:
        ready, _, _ = select.select([listener, sys.stdin], [], [], 0 if warming else None)
        if sys.stdin in ready:
            break
        if not ready:
            warming.pop(0)()
            continue
        with listener.accept()[0] as client:
            gc.freeze()
            if os.fork() == 0:
                _run_step(client)
        warming, later = [*warming, *later], []
        _reap(os.WNOHANG)
    shutil.rmtree(Path(listener.getsockname()).parent)
    _reap(0)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _run_step(client: socket.socket) -> NoReturn:
    def end_with_client() -> None:
        with suppress(OSError):
            client.recv(1)
        os._exit(1)

    status = 1
    try:
        script, outputs, _, _ = socket.recv_fds(client, 1 << 16, 2)
        for number, output in enumerate(outputs, 1):
            os.dup2(output, number)
        threading.Thread(target=end_with_client, daemon=True).start()
        gc.enable()
        runpy.run_path(json.loads(script), run_name="__main__")
        status = 0
    except SystemExit as stop:
        status = int(bool(stop.code))
    except BaseException:
        traceback.print_exc()
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            client.send(bytes([status]))
        os._exit(status)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # to unload the libraries would take longer than most steps
