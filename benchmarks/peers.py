"""The other tools, where they are installed: R packages on R_LIBS, fastBMA on PATH, dynGENIE3 on PYTHONPATH."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def has_r_package(name: str) -> bool:
    command = ["Rscript", "-e", f"library({name})"]
    return bool(shutil.which("Rscript")) and subprocess.run(command, capture_output=True).returncode == 0


def run_r(script: str, **tables: pd.DataFrame) -> list[float]:
    """The numbers on the script's last line of output. It sees each table as a matrix of that name."""
    with TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(Path(folder, f"{name}.csv"))
            script = (
                f'{name} <- as.matrix(read.csv("{name}.csv", row.names = 1, check.names = FALSE))\n{script}'
            )
        Path(folder, "script.R").write_text(script)
        done = subprocess.run(
            ["Rscript", "script.R"], cwd=folder, env=ONE_THREAD, capture_output=True, text=True, check=True
        )
    return [float(word) for word in done.stdout.splitlines()[-1].split()]


def networkbma_seconds(expression: pd.DataFrame, times: int, prior: pd.DataFrame | None) -> float:
    """The samples must be in order of series and time. `prior` is a matrix."""
    tables, arguments = {"x": expression.T}, 'ordering = "bic1"'
    if prior is not None:
        tables["prior"] = prior.loc[expression.index, expression.index]
        arguments = 'ordering = "prior", prior.prob = prior'
    script = f"""
        library(networkBMA)
        control <- iBMAcontrolLM(thresProbne0 = 5, keepModels = TRUE)
        cat(system.time(networkBMA(x, {times}, {arguments}, diff0 = FALSE, diff100 = FALSE, control = control))[3])
    """
    return run_r(script, **tables)[0]


def bidag(levels: pd.DataFrame) -> tuple[float, float]:
    """Mean seconds of a search and order MCMC on (samples, genes) of levels, and the correlation of two runs.

    The search starts from the empty graph.
    """
    script = """
        library(BiDAG)
        score <- scoreparameters("bdecat", as.data.frame(x), bdecatpar = list(chi = 1, edgepf = 1))
        runs <- list()
        time <- system.time(for (seed in 1:2) {
            set.seed(seed)
            space <- iterativeMCMC(score, startspace = matrix(0, ncol(x), ncol(x)), verbose = FALSE)$endspace
            runs[[seed]] <- edgep(orderMCMC(score, MAP = FALSE, startspace = space, chainout = TRUE))
        })
        off <- row(runs[[1]]) != col(runs[[1]])
        cat("\\n", time[3] / 2, cor(as.matrix(runs[[1]])[off], as.matrix(runs[[2]])[off]))
    """
    # BiDAG wants each gene's levels numbered from 0 without a gap.
    taken, correlation = run_r(script, x=levels.rank(method="dense").astype(int) - 1)
    return taken, correlation
