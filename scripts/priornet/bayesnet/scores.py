"""Log marginal likelihoods of a gene given its parents: BDeu on three levels, and BGe."""

from math import lgamma
from typing import NamedTuple

import numpy as np

from priornet.methods.bayesnet import BayesOptions
from priornet.model.vectors import standardise
from priornet.runtime.jit import count_bits, inline, kernel

LEVELS = 3


class Scorer(NamedTuple):
    """Variables are numbered; in a dynamic network a gene's past and present are two of them."""

    bits: np.ndarray | None
    """BDe: (variables, levels, words), a bit for each sample."""
    scatter: np.ndarray | None
    """BGe: the posterior scatter matrix."""
    table: np.ndarray
    """By number of parents. BDe: the log-gamma terms of each count. BGe: a constant and an exponent."""


def discretise(values: np.ndarray) -> np.ndarray:
    """Levels 0, 1 and 2, cut at each gene's mean minus and plus one standard deviation."""
    mean, deviation = values.mean(axis=1, keepdims=True), values.std(axis=1, ddof=1, keepdims=True)
    return 1 + (values > mean + deviation).astype(int) - (values < mean - deviation)


def bde_scorer(levels: np.ndarray, max_parents: int, sample_size: float) -> Scorer:
    samples = levels.shape[1]
    padded = np.pad(levels, ((0, 0), (0, -samples % 64)), constant_values=-1)
    bits = np.packbits(padded[:, None, :] == np.arange(LEVELS)[:, None], axis=2)
    # Row k serves the configurations of k parents, and also the cells of k - 1 parents.
    pseudocounts = sample_size / float(LEVELS) ** np.arange(max_parents + 2)
    table = np.cumsum(np.log(pseudocounts[:, None] + np.arange(samples)), axis=1)
    return Scorer(np.ascontiguousarray(bits).view(np.uint64), None, np.pad(table, ((0, 0), (1, 0))))


def bge_scorer(values: np.ndarray, max_parents: int, sample_size: float, worth: float = 1.0) -> Scorer:
    """On standardised genes, with the normal-Wishart prior of Kuipers, Moffa & Heckerman 2014.

    Its mean is 0, and it has two more degrees of freedom than variables, so that their number cancels.
    Each sample counts as `worth` of one.
    """
    samples, unit = max(worth * values.shape[1], 1), standardise(values)[0]
    scale = sample_size / (sample_size + 1)
    scatter = (samples - 1) * (unit @ unit.T) + scale * np.eye(len(values))
    table = np.empty((max_parents + 1, 2))
    for parents in range(max_parents + 1):
        freedom = parents + 3
        constant = np.log(sample_size / (sample_size + samples)) / 2 - samples / 2 * np.log(np.pi)
        constant += (
            lgamma((freedom + samples) / 2) - lgamma(freedom / 2) + (freedom + parents) / 2 * np.log(scale)
        )
        table[parents] = constant, (freedom + samples) / 2
    return Scorer(None, scatter, table)


def make_scorer(
    values: np.ndarray, options: BayesOptions, rows: tuple[np.ndarray, ...] = (), worth: float = 1.0
) -> Scorer:
    """With `rows`, the variables are all genes at the first samples, then all genes at the second."""
    discrete = options.likelihood == "bde"
    variables = discretise(values) if discrete else values
    if rows:
        variables = np.vstack([variables[:, samples] for samples in rows])
    if not discrete:
        return bge_scorer(variables, options.max_parents, options.sample_size, worth)
    scorer = bde_scorer(variables, options.max_parents, options.sample_size)
    return scorer._replace(table=worth * scorer.table)  # counts cannot be shared out, so the score is scaled


def workspace(scorer: Scorer) -> np.ndarray:
    size = len(scorer.table)
    if scorer.bits is None:
        return np.empty((size, size))
    return np.empty((LEVELS**size, scorer.bits.shape[2]), np.uint64)


@inline
def family_score(
    bits: np.ndarray | None,
    scatter: np.ndarray | None,
    table: np.ndarray,
    child: int,
    parents: np.ndarray,
    count: int,
    room: np.ndarray,
) -> float:
    """For the first `count` parents, given a scorer's fields and its `workspace`.

    numba leaves out the branch of an argument that is None, so only the score in use is compiled.
    """
    if bits is not None:
        if bits.shape[2] == 1:  # the same code, inlined without its loops over words
            return _bde(bits, table, child, parents, count, room, int(np.int64(1)))
        return _bde(bits, table, child, parents, count, room, bits.shape[2])
    if scatter is not None:
        return _bge(scatter, table, child, parents, count, room)
    return np.nan


@inline
def _bge(
    scatter: np.ndarray, table: np.ndarray, child: int, parents: np.ndarray, count: int, factor: np.ndarray
) -> float:
    determinant = 1.0
    for i in range(count + 1):
        variable = parents[i] if i < count else child
        for j in range(i + 1):
            value = scatter[variable, parents[j] if j < count else child]
            for k in range(j):
                value -= factor[i, k] * factor[j, k] / factor[k, k]
            factor[i, j] = value
        determinant *= factor[i, i] if i < count else 1.0
    return table[count, 0] - np.log(determinant) / 2 - table[count, 1] * np.log(factor[count, count])


@inline
def _bde(
    bits: np.ndarray,
    table: np.ndarray,
    child: int,
    parents: np.ndarray,
    count: int,
    masks: np.ndarray,
    words: int,
) -> float:
    # Split the samples by each parent in turn, and keep only the configurations that occur.
    start, end = 0, 1
    for word in range(words):
        masks[0, word] = ~np.uint64(0)
    for i in range(count):
        filled, parent = np.uint64(end), np.uint64(parents[i])
        for configuration in range(np.uint64(start), np.uint64(end)):
            for level in range(LEVELS):
                present = np.uint64(0)
                for word in range(words):
                    masks[filled, word] = masks[configuration, word] & bits[parent, level, word]
                    present |= masks[filled, word]
                filled += np.uint64(present != 0)
        start, end = end, int(np.int64(filled))
    score, gene, row = 0.0, np.uint64(child), np.uint64(count)
    for configuration in range(np.uint64(start), np.uint64(end)):
        total = 0
        for level in range(LEVELS):
            cell = 0
            for word in range(words):
                cell += count_bits(masks[configuration, word] & bits[gene, level, word])
            score += table[np.uint64(count + 1), np.uint64(cell)]
            total += cell
        score -= table[row, np.uint64(total)]
    return score


def score_sets(scorer: Scorer, child: int, sets: np.ndarray) -> np.ndarray:
    """For parent sets of one size, (sets, size)."""
    scores = np.empty(len(sets))
    _score_sets(scorer, child, sets, workspace(scorer), scores)
    return scores


@kernel
def _score_sets(scorer: Scorer, child: int, sets: np.ndarray, room: np.ndarray, scores: np.ndarray) -> None:
    for i in range(len(sets)):
        scores[i] = family_score(
            scorer.bits, scorer.scatter, scorer.table, child, sets[i], sets.shape[1], room
        )
