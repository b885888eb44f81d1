"""Runs the benchmarks named, or all of them, and writes a table for each to benchmarks/results/."""

import argparse
import shutil

import pandas as pd

import accuracy
import drivers
import mammals
import papers
import scale
import speed
from current_edition import current_edition
from measure import RESULTS
from priors import priors

SPEED = [speed.ibma, speed.default_method, speed.lasso, speed.bayesian_networks, priors, current_edition]
SCALE = [
    scale.small,
    scale.methods,
    scale.steps,
    scale.growth,
    scale.genome,
    papers.paper,
    papers.full_rapamycin,
]
ACCURACY = [accuracy.dream, accuracy.syntren, accuracy.hidden, accuracy.simulations, accuracy.parts]
DRIVERS = [
    drivers.activities,
    drivers.knock_outs,
    drivers.cells,
    mammals.textbook,
    mammals.stem_cells,
    mammals.driver_speed,
]
BENCHMARKS = {benchmark.__name__: benchmark for benchmark in [*SPEED, *SCALE, *ACCURACY, *DRIVERS]}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    if unknown := set(names) - BENCHMARKS.keys():
        parser.error(f"no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
    for name in names:
        (RESULTS / "fresh").mkdir(parents=True, exist_ok=True)
        shutil.rmtree(RESULTS / "fresh")
        table = pd.DataFrame(BENCHMARKS[name]())
        if "peer_seconds" in table:
            table["times_faster"] = table["peer_seconds"] / table["seconds"]
        table.to_csv(RESULTS / f"{name}.tsv", sep="\t", index=False, float_format="%.4g")
        print(f"\n{name}\n{table.to_string(index=False, float_format='{:.4g}'.format)}", flush=True)
