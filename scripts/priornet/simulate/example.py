"""Writes the bundled example: `python -m priornet.simulate.example resources/example`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from priornet.simulate.dynamics import Kinetics, structural_samples
from priornet.simulate.networks import noisy_prior, random_network
from priornet.simulate.study import Study, write_table

GENES, REGULATORS = 40, 12


def _rna_seq_course(weights: np.ndarray, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Read counts as featureCounts lays them out, and a sheet with times as people type them."""
    minutes = np.array([0, 30, 60, 120, 180, 240, 360, 480])
    course = Study.of(Kinetics(weights, rng).series(6, minutes, 0.05), weights, minutes)
    assert course.samples is not None
    depth = rng.uniform(0.6, 1.6, course.expression.shape[1])
    reads = (20 + course.expression * rng.uniform(500, 4000, (GENES, 1))) * depth
    counts = pd.DataFrame(
        rng.poisson(reads), reads.index.rename("Geneid"), "aligned/" + reads.columns + ".bam"
    )
    counts.insert(0, "Length", rng.integers(600, 4000, GENES))
    typed = [f"{time // 60} h" if time % 60 == 0 else f"{time} min" for time in course.samples["time"]]
    return {
        "rnaseq_counts.tsv": counts.reset_index(),
        "rnaseq_samples.csv": course.samples.assign(time=typed),
    }


def write_example(folder: Path) -> None:
    rng = np.random.default_rng(0)
    weights = np.triu(random_network(GENES, REGULATORS, rng, parents=2.2, hubs=0.6))
    times = np.array([0, 30, 60, 90, 120, 180, 240, 300, 360, 420])
    course = Study.of(np.log2(20 + 1000 * Kinetics(weights, rng).series(10, times)), weights, times)
    panel = Study.of(structural_samples(weights, 80, rng), weights)
    truth = weights != 0
    depth = rng.uniform(0.6, 1.6, panel.expression.shape[1])
    counts = rng.poisson(2 ** (0.7 * panel.expression + rng.uniform(7, 11, (GENES, 1))) * depth)
    bound = (rng.random(truth.shape) < np.where(truth, 0.5, 0.05)).astype(int)
    tables = {
        "expression.tsv": course.expression.round(3).reset_index(),
        "samples.tsv": course.samples,
        "prior.tsv": course.pairs(noisy_prior(truth, 0.75, rng).round(4)).query("regulator != target"),
        "known.tsv": course.truth().sample(20, random_state=0).sort_index(),
        "reference.tsv": course.truth(),
        "counts.csv": pd.DataFrame(counts, panel.expression.index, panel.expression.columns).reset_index(),
        "binding.tsv": pd.DataFrame(bound, course.regulators, course.expression.index).reset_index(
            names="regulator"
        ),
    }
    tables |= _rna_seq_course(weights, rng)
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_table(table, folder / name)
    (folder / "regulators.txt").write_text("".join(f"{gene}\n" for gene in course.regulators))


if __name__ == "__main__":
    write_example(Path(sys.argv[1]))
