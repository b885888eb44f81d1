"""The edge table of another tool, as a network that can be judged like any other."""

import numpy as np

from priornet.loading.pairs import read_pairs
from priornet.methods.options import Options
from priornet.model.dataset import Dataset, pair_keys
from priornet.model.edges import Edges
from priornet.model.names import GeneIndex
from priornet.network.selection import Network, select
from priornet.reading.table_files import open_table
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError


def read_network(path: str, data: Dataset, index: GeneIndex, audit: Audit) -> Network:
    """Higher scores come first, and a pair that is listed twice keeps its higher one."""
    pairs = read_pairs(open_table(path, "edges", audit), index, "scores", audit)
    if pairs.meaning is None:
        raise InputError(f"{path} has no scores. It needs the columns regulator, target and score.")
    best_first = np.argsort(-pairs.values, kind="stable")
    _, first = np.unique(pair_keys(pairs.regulators, pairs.targets)[best_first], return_index=True)
    rows = best_first[first]
    values, options = pairs.values[rows], Options(remove_cycles=False)
    columns = {"regulator": pairs.regulators[rows], "target": pairs.targets[rows]}
    if pairs.meaning != "probability":
        columns["strength"] = values
    elif values.min() < 0 or values.max() > 1:
        raise InputError(f"{path} has probabilities outside [0, 1]. Name the column `score`.")
    else:
        columns |= {"probability": values, "selected": values >= options.threshold}
    if pairs.signs is not None:
        columns["sign"] = pairs.signs[rows]
    return select(Edges(columns), data, options)
