"""What each sample stands for: its group, what was done to it, and its time."""

import numpy as np

from priornet.model.experiment import Experiment
from priornet.recognising.arms import stated_arms


def arms_of(experiment: Experiment) -> list[tuple[str, ...]]:
    """A column that is the same for all samples, or differs for each, tells no arms apart."""
    sheet = experiment.sheet
    headings = stated_arms(sheet, [contrast.column for contrast in experiment.contrasts.values()], None)
    columns = [experiment.groups or [], *(sheet.columns[heading] for heading in headings)]
    telling = dict.fromkeys(tuple(cells) for cells in columns if 1 < len(set(cells)) < len(cells))
    return list(zip(*telling, strict=True)) or [()] * len(sheet.samples)


def times_of(experiment: Experiment) -> np.ndarray:
    """0 throughout at steady state."""
    sheet = experiment.sheet
    return np.zeros(len(sheet.samples)) if sheet.times is None else sheet.times


def conditions_of(experiment: Experiment) -> list[tuple[tuple[str, ...], float]]:
    return list(zip(arms_of(experiment), times_of(experiment).tolist(), strict=True))
