"""A user's prior: from its values to probabilities, none of which forbids or forces an edge."""

from dataclasses import replace

import numpy as np

from priornet.loading.pairs import Pairs
from priornet.model.dataset import Candidates
from priornet.model.knowledge import MOST_BASE_RATE, Prior, base_rate
from priornet.model.regulons import OutsideEdges, agreed_signs
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

STRONG_SUPPORT = 0.5


def interpret_prior(pairs: Pairs, data: Candidates, audit: Audit) -> tuple[Prior | None, OutsideEdges | None]:
    """The probabilities of the regulators that have a row of expression, and of those that have none."""
    inside, outside = len(pairs.values), pairs.outside
    stated = np.append(pairs.values, outside.values) if outside else pairs.values
    values, rest = _probabilities(pairs, stated, data, audit)
    if outside:
        outside = replace(outside, values=values[inside:])
    if not inside:
        return None, outside
    prior = _among_candidates(pairs, values[:inside], rest, data, audit)
    only_grades = pairs.meaning in ("p-value", "score") or 2 * np.count_nonzero(
        stated == 1
    ) > np.count_nonzero(stated)
    return replace(prior, full_support=STRONG_SUPPORT if only_grades else None), outside


def _probabilities(
    pairs: Pairs, values: np.ndarray, data: Candidates, audit: Audit
) -> tuple[np.ndarray, float]:
    """Also that of the pairs that are not listed."""
    source, line, base = pairs.entry.source, pairs.entry.line, base_rate(len(data.regulators))
    weak = min(base, MOST_BASE_RATE)
    graded = f"from weak support ({weak:.3g}), as for pairs that are not listed, to strong ({STRONG_SUPPORT})"
    if pairs.meaning == "p-value":
        audit.note(f"{source}: smaller p-values are read as more support, {graded}.")
        # The most that a p-value can raise the odds: Sellke, Bayarri & Berger 2001.
        p = values.clip(max=1 / np.e)
        return weak / (weak / STRONG_SUPPORT - np.e * p * np.log(p) * (1 - weak / STRONG_SUPPORT)), weak
    if pairs.meaning == "score":
        audit.note(f"{source}: higher scores are read as more support, by rank, {graded}.")
        ordered = np.sort(values[values > 0])
        rank = np.searchsorted(ordered, values, "right") / max(len(ordered), 1)
        return weak + (STRONG_SUPPORT - weak) * rank, weak
    if (wrong := (values < 0) | (values > 1)).any():
        shown = _named(pairs, values, wrong[: len(pairs.values)], data) or examples(values[wrong])
        raise InputError(
            f"{source}: {wrong.sum()} prior values lie outside [0, 1], such as {shown}. Rescale them to "
            f"probabilities, or, if higher means likelier, write {line(meaning='score')}."
        )
    # The more of a table's values are 0 or 1, the less these mean certainty: so no one cell changes the rest.
    zeros, ones = (values == 0).sum(), (values == 1).sum()
    floor = weak * (zeros / max((values < weak).sum(), 1))
    ceiling = 1 - (1 - STRONG_SUPPORT) * ones / max((values > STRONG_SUPPORT).sum(), 1)
    rest = weak if zeros + ones == len(values) else base + (weak - base) * (zeros + ones) / len(values)
    is_partial = len(pairs.values) < (len(data.genes) - 1) * np.count_nonzero(np.bincount(pairs.regulators))
    if pairs.meaning == "unstated" and is_partial and (listed := values[values > 0]).min(initial=1) < rest:
        if np.median(listed) < weak:
            raise InputError(
                f"{source}: as probabilities, most of its values would rank their pairs under those that it does not "
                f"list. Say what they are: {line(meaning='p-value')}, or `score`, or `probability`."
            )
        rest = floor = weak
    if zeros or ones:
        audit.note(
            f"{source}: a pair that is listed, or 1, is read as strong support ({ceiling:.3g})"
            + (f", and 0 as weak support ({floor:.3g})" if zeros else "")
            + ". To rule edges in or out, list them under `forced` or `forbidden`."
        )
    audit.note(f"{source}: pairs that it does not list get the probability {rest:.3g}.")
    return values.clip(floor, ceiling), rest


def _named(pairs: Pairs, values: np.ndarray, mask: np.ndarray, data: Candidates) -> str:
    genes, rows = data.genes, np.flatnonzero(mask)[:5]
    return examples(f"{genes[pairs.regulators[i]]} -> {genes[pairs.targets[i]]}: {values[i]:g}" for i in rows)


def _among_candidates(pairs: Pairs, values: np.ndarray, rest: float, data: Candidates, audit: Audit) -> Prior:
    source, candidates = pairs.entry.source, len(data.regulators)
    slots = data.slot.astype(np.int32)[pairs.regulators]
    usable = slots >= 0
    if not usable.any():
        raise InputError(
            f"{source}: none of its regulators is in the regulator list. "
            "If it runs from target to regulator, swap its columns or transpose it."
        )
    if others := int((pairs.values[~usable] != 0).sum()):
        audit.note(f"{source}: left out {others:,} edges whose regulator is not in the regulator list.")
    # A genome-size prior has tens of millions of pairs, so its arrays are narrow and short-lived.
    keys = pairs.targets.astype(np.uint32) * np.uint32(candidates) + slots.astype(np.uint32)
    keys[~usable] = np.iinfo(np.uint32).max
    order = np.argsort(keys, kind="stable")[: usable.sum()]
    keys, listed, signs = keys[order], values[order], None if pairs.signs is None else pairs.signs[order]
    if len(again := np.flatnonzero(keys[1:] == keys[:-1])):
        ends = pairs.regulators[order[again]], pairs.targets[order[again]]
        by_alias = np.isin(ends, pairs.respelled).any(axis=0)
        clashes = again[(listed[again] != listed[again + 1]) & ~by_alias][:2]
        if len(clashes) and pairs.meaning not in ("p-value", "score"):
            rivals = np.isin(np.arange(len(values)), order[np.r_[clashes, clashes + 1]])
            shown = _named(pairs, pairs.values, rivals, data)
            raise InputError(f"{source} gives a pair several values: {shown}. Keep one for each pair.")
        audit.note(f"{source}: {len(again):,} rows repeat a pair, which takes its highest support.")
        keys, first, pair = np.unique(keys, return_index=True, return_inverse=True)
        listed, order = np.maximum.reduceat(listed, first), order[first]
        signs = None if signs is None else agreed_signs(pair, signs, len(keys))
    kept = (listed != rest) | (pairs.values != 0)[order]
    del order
    keys, listed, signs = keys[kept], listed[kept], None if signs is None else signs[kept]
    starts = np.searchsorted(keys, np.arange(len(data.genes) + 1, dtype=np.uint32) * np.uint32(candidates))
    return Prior(starts, (keys % candidates).astype(np.uint16), listed, candidates, rest, signs)
