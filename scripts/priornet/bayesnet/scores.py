"""Log marginal likelihoods of a gene given its parents: BDeu on three levels, and BGe."""

from math import lgamma
from typing import NamedTuple

import numpy as np

from priornet.data.vectors import standardise
from priornet.methods.bayesnet import BayesOptions
from priornet.runtime.jit import count_bits, inline, inner, kernel

LEVELS = 3


class Scorer(NamedTuple):
    """Variables are numbered; in a dynamic network a gene's past and present are two of them."""

    bits: np.ndarray
    """BDe: (variables, levels, words), a bit for each sample. Empty for BGe."""
    scatter: np.ndarray
    """BGe: the posterior scatter matrix. Empty for BDe."""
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
    return Scorer(
        np.ascontiguousarray(bits).view(np.uint64), np.empty((0, 0)), np.pad(table, ((0, 0), (1, 0)))
    )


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
    return Scorer(np.empty((0, LEVELS, 0), np.uint64), scatter, table)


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


@inner
def workspace(scorer: Scorer) -> tuple[np.ndarray, np.ndarray]:
    size = len(scorer.table)
    return np.empty((LEVELS**size, scorer.bits.shape[2]), np.uint64), np.empty((size, size))


@inline
def family_score(
    scorer: Scorer, child: int, parents: np.ndarray, count: int, masks: np.ndarray, factor: np.ndarray
) -> float:
    """For the first `count` parents. `masks` and `factor` come from `workspace`."""
    words = scorer.bits.shape[2]
    if words == 1:  # the same code, compiled without its loops over words
        return _bde(scorer.bits, scorer.table, child, parents, count, masks, 1)
    if words:
        return _bde(scorer.bits, scorer.table, child, parents, count, masks, words)
    return _bge(scorer.scatter, scorer.table, child, parents, count, factor)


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


@kernel
def score_sets(scorer: Scorer, child: int, sets: np.ndarray) -> np.ndarray:
    """For parent sets of one size, (sets, size)."""
    masks, factor = workspace(scorer)
    scores, parents = np.empty(len(sets)), np.empty(sets.shape[1], np.int64)
    for i in range(len(sets)):
        for k in range(len(parents)):
            parents[k] = sets[i, k]
        scores[i] = family_score(scorer, child, parents, len(parents), masks, factor)
    return scores
