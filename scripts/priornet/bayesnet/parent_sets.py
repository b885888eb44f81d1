"""Each gene's plausible parent sets, scored once and shared by all chains."""

from functools import lru_cache
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from priornet.bayesnet.scores import Scorer, score_sets

FIELD = 10
"""A set is one integer with a member in each field of this many bits; NOBODY fills the rest."""
NOBODY = (1 << FIELD) - 1
MOST_MEMBERS = 6
SHIFTS = FIELD * np.arange(MOST_MEMBERS)
MOST_SCORED = 200_000
"""For one gene and size. Past this, only the best sets of the size below are extended."""
MOST_KEPT, MOST_KEPT_IN_ALL = 8000, 2_000_000
SMALL_SET_BONUS = np.log(5)
"""A smaller set fits more orders, so it is kept ahead of a slightly better large one."""


class SetLists(NamedTuple):
    """Lists of parent sets laid end to end, each from its best set down."""

    starts: np.ndarray
    members: np.ndarray
    log_weights: np.ndarray  # relative to the gene's best set
    weights: np.ndarray


def pack(sets: np.ndarray) -> np.ndarray:
    packed = np.full(len(sets), (NOBODY << SHIFTS[sets.shape[1] :]).sum())
    for column, shift in zip(sets.T, SHIFTS, strict=False):
        packed |= column.astype(np.int64) << shift
    return packed


def unpack(packed: np.ndarray, size: int) -> np.ndarray:
    """(sets, size), laid out so that each column is contiguous."""
    return (packed >> SHIFTS[:size, None] & NOBODY).astype(np.uint16).T


def plausible_sets(
    scorer: Scorer, child: int, log_odds: np.ndarray, max_parents: int, heat: float
) -> tuple[np.ndarray, np.ndarray]:
    """Packed sets and their scores, times `heat`. `log_odds` is each gene's prior, -inf if it is no candidate."""
    candidates = np.flatnonzero(log_odds > -np.inf).astype(np.uint16)
    sets = np.empty((1, 0), np.uint16)
    packed, scores, merits = [], [], []
    for size in range(min(max_parents, len(candidates)) + 1):
        packed.append(pack(sets))
        scores.append(heat * score_sets(scorer, child, np.ascontiguousarray(sets)))
        merit = scores[-1] + sum(log_odds[column] for column in sets.T) - size * SMALL_SET_BONUS
        merits.append(merit if size > 1 else np.full(len(sets), np.inf))
        if size < min(max_parents, len(candidates)):
            if len(sets) == comb(len(candidates), size) and comb(len(candidates), size + 1) <= MOST_SCORED:
                sets = candidates[_all_subsets(len(candidates), size + 1)]
            else:
                sets = _extended(sets[_best(merit, MOST_SCORED // len(candidates))], candidates)
    kept = _best(np.concatenate(merits), min(MOST_KEPT, MOST_KEPT_IN_ALL // len(log_odds)))
    return np.concatenate(packed)[kept], np.concatenate(scores)[kept]


def _best(merit: np.ndarray, count: int) -> np.ndarray:
    """Chosen by value, not by position in a partial sort, so that ties fall the same way on every machine."""
    if len(merit) <= count:
        return np.arange(len(merit))
    cut = np.partition(merit, -count)[-count]
    return np.concatenate([np.flatnonzero(merit > cut), np.flatnonzero(merit == cut)])[:count]


@lru_cache(8)
def _all_subsets(count: int, size: int) -> np.ndarray:
    return np.fromiter(combinations(range(count), size), np.dtype((np.intp, (size,))))


def _extended(sets: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Every distinct set that is one of these plus a candidate. Members are in ascending order."""
    carried, columns, fresh = np.tile(candidates, len(sets)), [], np.ones(len(sets) * len(candidates), bool)
    for column in np.repeat(sets.T, len(candidates), axis=1):
        fresh &= column != carried
        columns.append(np.minimum(column, carried))
        carried = np.maximum(column, carried)
    packed = np.sort(pack(np.array([*columns, carried]).T)[fresh])
    return unpack(packed[np.diff(packed, prepend=-1) != 0], sets.shape[1] + 1)


def weigh(
    scored: list[tuple[np.ndarray, np.ndarray]], log_odds: np.ndarray, max_parents: int
) -> tuple[SetLists, float]:
    """A list for each gene under a prior of (children, parents), and the sum of the genes' best log-weights."""
    members, relative, best = [], [], 0.0
    for (packed, scores), odds in zip(
        scored, np.pad(log_odds, ((0, 0), (0, NOBODY + 1 - log_odds.shape[1]))), strict=True
    ):
        total = scores + odds[unpack(packed, max_parents)].sum(axis=1)
        order = np.argsort(-total, kind="stable")
        members.append(packed[order])
        relative.append(total[order] - total.max())
        best += total.max()
    log_weights = np.concatenate(relative)
    return SetLists(
        np.cumsum([0, *map(len, members)]), np.concatenate(members), log_weights, np.exp(log_weights)
    ), best


def by_member(lists: SetLists, max_parents: int) -> SetLists:
    """List `child * genes + parent` has the child's sets that hold that parent, with the parent left out."""
    genes = len(lists.starts) - 1
    entries, members, sizes = [], [], []
    for start, end in zip(lists.starts, lists.starts[1:], strict=False):
        parents = unpack(lists.members[start:end], max_parents).ravel()
        order = np.argsort(parents, kind="stable")[: (parents != NOBODY).sum()]
        entry, field = np.divmod(order, max_parents)
        entries.append(start + entry)
        members.append(lists.members[start + entry] | NOBODY << SHIFTS[field])
        sizes.append(np.bincount(parents[order], minlength=genes))
    source = np.concatenate(entries)
    starts = np.append(0, np.concatenate(sizes).cumsum())
    return SetLists(starts, np.concatenate(members), lists.log_weights[source], lists.weights[source])
