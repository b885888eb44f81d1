"""A user's prior: what its values mean."""

from dataclasses import replace

import numpy as np

from priornet.data.audit import Audit
from priornet.data.dataset import Dataset
from priornet.data.knowledge import Prior, base_rate
from priornet.data.pairs import Pairs
from priornet.data.regulons import OutsideEdges, agreed_signs
from priornet.runtime.errors import InputError, examples

STRONG_SUPPORT = 0.5
MOST_WEAK_SUPPORT = 0.1


def interpret_prior(pairs: Pairs, data: Dataset, audit: Audit) -> tuple[Prior | None, OutsideEdges | None]:
    """The probabilities of the regulators that have a row of expression, and of those that have none."""
    source, outside = pairs.source, pairs.signed_outside
    values = np.ones(len(pairs.targets)) if pairs.values is None else pairs.values
    others = outside.values if outside else np.empty(0)
    yes_or_no = all(((part == 0) | (part == 1) | (part == -1)).all() for part in (values, others))
    if pairs.heading == "probability" and len(values) < len(data.genes) * len(data.regulators) / 2:
        yes_or_no = False
    if pairs.has_negative_values and (pairs.heading == "matrix" or yes_or_no):
        audit.note(f"{source} is signed: a negative value means repression.")
        values, others = np.abs(values), np.abs(others)
    wrong, wrong_others = (values < 0) | (values > 1), others[(others < 0) | (others > 1)]
    if wrong.any() or len(wrong_others):
        shown = _named(pairs, values, wrong, data) or examples(wrong_others)
        raise InputError(
            f"{source}: {wrong.sum() + len(wrong_others)} prior values lie outside [0, 1], such as {shown}. "
            "Rescale them to probabilities."
        )
    if outside:
        outside = replace(outside, values=others * STRONG_SUPPORT if yes_or_no else others)
    return _among_candidates(pairs, values, yes_or_no, data, audit) if len(values) else None, outside


def _named(pairs: Pairs, values: np.ndarray, mask: np.ndarray, data: Dataset) -> str:
    genes, rows = data.genes, np.flatnonzero(mask)[:5]
    return examples(f"{genes[pairs.regulators[i]]} -> {genes[pairs.targets[i]]}: {values[i]:g}" for i in rows)


def _among_candidates(
    pairs: Pairs, values: np.ndarray, yes_or_no: bool, data: Dataset, audit: Audit
) -> Prior:
    source, candidates = pairs.source, len(data.regulators)
    slots = data.slot.astype(np.int32)[pairs.regulators]
    usable = slots >= 0
    if not usable.any():
        raise InputError(
            f"{source}: none of its regulators is in the regulator list. "
            "If it runs from target to regulator, swap its columns or transpose it."
        )
    # A genome-size prior has tens of millions of pairs, so its arrays are narrow and short-lived.
    keys = pairs.targets.astype(np.uint32) * np.uint32(candidates) + slots.astype(np.uint32)
    keys[~usable] = np.iinfo(np.uint32).max
    order = np.argsort(keys, kind="stable")[: usable.sum()]
    keys, listed = keys[order], values[order]
    if len(clashes := np.flatnonzero((keys[1:] == keys[:-1]) & (listed[1:] != listed[:-1]))):
        rows = order[clashes]
        by_alias = np.isin(pairs.regulators[rows], pairs.respelled) | np.isin(
            pairs.targets[rows], pairs.respelled
        )
        if len(clashes := clashes[~by_alias]):
            rivals = np.isin(np.arange(len(values)), order[np.r_[clashes[:2], clashes[:2] + 1]])
            raise InputError(
                f"{source} gives a pair several values: {_named(pairs, values, rivals, data)}. "
                "Keep one for each pair."
            )
        audit.note(f"{source}: pairs that it lists under several names of one gene take their highest value.")
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        listed = np.repeat(np.maximum.reduceat(listed, first), counts)
    signs = pairs.signs
    if signs is not None:
        pair = np.cumsum(np.diff(keys, prepend=keys[:1]) > 0)
        signs = agreed_signs(pair, signs[order], pair[-1] + 1)[pair]
    del order

    rest = base_rate(candidates)
    if yes_or_no:
        rest = min(rest, MOST_WEAK_SUPPORT)
        keys, signs = keys[listed > 0], None if signs is None else signs[listed > 0]
        listed = np.full(len(keys), STRONG_SUPPORT)
        audit.note(
            f"{source} says only yes or no (1 or 0). Its {len(keys)} edges are read as strong support "
            f"({STRONG_SUPPORT}) and all other pairs as weak support ({rest:.3g}), not as forced and forbidden."
        )
    else:
        if len(keys) < (len(data.genes) - 1) * candidates:
            audit.note(f"{source} lists {len(keys)} pairs; the rest get the base rate, {rest:.3g}.")
        forbidden, forced = (listed == 0).sum(), (listed == 1).sum()
        if forbidden or forced:
            audit.warn(f"{source}: a prior of 0 forbids {forbidden} edges, and one of 1 forces {forced}.")
    starts = np.searchsorted(keys, np.arange(len(data.genes) + 1, dtype=np.uint32) * np.uint32(candidates))
    return Prior(starts, (keys % candidates).astype(np.uint16), listed, candidates, rest, signs)
