"""A one-node Slurm on loopback. It needs root, since jobs find Slurm only through /etc/slurm/slurm.conf."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

CONFIG = Path("/etc/slurm/slurm.conf")
SETTINGS = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge.sock
SlurmUser=root
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES
"""


@contextmanager
def running_slurm():
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o755)
        with CONFIG.open("x") as file:  # never in place of a real cluster's
            file.write(SETTINGS.format(host=socket.gethostname().split(".")[0], folder=folder))
        try:
            subprocess.run(["mungekey", "-c", "-k", folder / "key"], check=True)
            files = {
                "key-file": "key",
                "socket": "munge.sock",
                "pid-file": "munged.pid",
                "log-file": "log",
                "seed-file": "seed",
            }
            subprocess.run(
                ["munged", *(f"--{option}={folder / file}" for option, file in files.items())], check=True
            )
            subprocess.run(["slurmctld", "-c"], check=True)
            subprocess.run(["slurmd"], check=True)
            for _ in range(60):
                if subprocess.getoutput("sinfo -ho %t") == "idle":
                    break
                time.sleep(0.5)
            yield
        finally:
            CONFIG.unlink()
            for daemon in ("slurmd", "slurmctld", "munged"):
                with suppress(FileNotFoundError, ProcessLookupError):
                    os.kill(int((folder / f"{daemon}.pid").read_text()), signal.SIGTERM)
                    time.sleep(1)
