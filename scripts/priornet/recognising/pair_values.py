"""What an edge list's other columns mean: a value, a sign, or nothing to priornet."""

import re
from typing import Literal

import numpy as np

from priornet.reading.table import MISSING, Table
from priornet.recognising.roles import choose, headed, unsettled
from priornet.recognising.vocabulary import (
    DENIAL,
    MEANINGS,
    NOTES,
    PAPER_IDS,
    PAPERS,
    SIGN,
    SIGN_WORDS,
    TESTED,
    VERDICT,
    YES_NO,
    Meaning,
)
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

Purpose = Literal["prior", "edges", "scores"]
"""Whether the values grade the pairs as probabilities, say which are edges, or may be any score."""
MOST_VERDICTS = 4
"""A column with more kinds of words than this describes its rows, and does not judge them."""


def as_numbers(table: Table, column: int) -> np.ndarray | None:
    """With 1 for yes and 0 for no, or for a blank where only yes is marked. None for a column of other words."""
    if not table.is_text(column):
        return table.numbers([column])[0][:, 0]
    labels, codes = table.labels(column)
    words = [label.casefold() for label in labels]
    if not set(words) <= {*MISSING, *YES_NO}:
        return None
    blank = np.nan if 0 in map(YES_NO.get, words) else 0.0
    return np.array([YES_NO.get(word, blank) for word in words])[codes]


def check_words(table: Table, columns: list[int]) -> None:
    """Refuse words that seem to rule rows out, but are not just yes and no."""
    for i in set(columns).intersection(table.text_columns):
        labels = table.labels(i)[0]
        denies = len(labels) <= MOST_VERDICTS and any(map(DENIAL.fullmatch, labels))
        if len(labels) > 1 and as_numbers(table, i) is None and (denies or headed(table, TESTED, [i])):
            doubt = (
                f"{examples(labels)} under {table.title(i)!r} may rule rows out. Remove these, or keep all"
            )
            raise unsettled(table, doubt, {"value": "none"})


def is_verdict(values: np.ndarray) -> bool:
    return set(np.unique(values[~np.isnan(values)]).tolist()) == {0, 1}


def _signs_of(table: Table, column: int) -> np.ndarray:
    """NaN where a cell is no sign."""
    if not table.is_text(column):
        values, bad = (part[:, 0] for part in table.numbers([column]))
        return np.where(bad | (np.abs(values) > 1), np.nan, np.sign(np.nan_to_num(values)))
    labels, codes = table.labels(column)
    signs = np.full(len(labels), np.nan)
    for sign, words in SIGN_WORDS.items():
        signs[[bool(re.fullmatch(rf"{words}|\+?{sign}", label, re.I)) for label in labels]] = sign
    return signs[codes]


def _holds_signs(table: Table, column: int) -> bool:
    signs, is_headed = _signs_of(table, column), bool(headed(table, SIGN, [column]))
    if not table.is_text(column):
        is_headed = bool(headed(table, "mor|mode|effect|direction", [column]))
        return not np.isnan(signs).any() and (is_headed or set(table.numbers([column])[0].flat) == {-1, 1})
    labels, known = table.labels(column)[0], ~np.isnan(signs)
    is_dash = set(labels) <= {"-", *MISSING}  # which also stands for an empty cell
    return bool(signs[known].any() and (known.mean() > 0.5 if is_headed else known.all() and not is_dash))


def read_signs(table: Table, others: list[int]) -> tuple[int | None, np.ndarray | None]:
    stimulates, inhibits = table.find(["isstimulation"]), table.find(["isinhibition"])
    if stimulates is not None and inhibits is not None and "sign" not in table.entry.says:  # OmniPath
        up, down = (np.equal(as_numbers(table, i), 1).astype(np.int8) for i in (stimulates, inhibits))  # type: ignore[arg-type]
        return stimulates, up - down
    taken = headed(table, "|".join([*MEANINGS.values(), VERDICT, NOTES]))
    fitting = [i for i in others if table.keys[i] == "sign" or (i not in taken and _holds_signs(table, i))]
    if (column := choose(table, "sign", fitting)) is None:
        return None, None
    signs = _signs_of(table, column)
    if (unknown := np.isnan(signs)).any() and (table.keys[column] == "sign" or unknown.all()):
        cells = np.unique(np.array(table.text(column))[unknown])
        raise InputError(
            f"{table.source}: the column '{table.title(column)}' has {examples(cells)}. "
            "Write 1 for activation, -1 for repression, and 0 or nothing where it is not known."
        )
    return column, np.nan_to_num(signs).astype(np.int8)


def value_column(table: Table, others: list[int], purpose: Purpose, audit: Audit) -> int | None:
    """A column of no known meaning is refused if it seems to grade the pairs or to rule some out."""
    if "value" in table.entry.says or table.find(["isstimulation"]) is not None:
        return choose(table, "value", [])
    others = [i for i in others if not headed(table, NOTES, [i])]
    check_words(table, others)
    numbers = {i: values[np.isfinite(values)] for i in others if (values := as_numbers(table, i)) is not None}
    stated = {i: values for i, values in numbers.items() if len(values)}
    fractions = [i for i, values in stated.items() if (values % 1).any()]
    ruling_out = [i for i, values in stated.items() if -1 <= values.min() <= 0 and values.max() <= 1]
    fitting = headed(table, "|".join([*MEANINGS.values(), VERDICT]), stated)
    if not any(table.header) or (purpose == "scores" and not fitting):
        fitting = list(stated) if purpose == "scores" else sorted({*fractions, *ruling_out})
    value = choose(table, "value", fitting, VERDICT if purpose == "edges" else "probability")
    unused = [i for i in stated if i != value and (i in fractions or np.ptp(stated[i]) > 0)]
    doubtful = [i for i in unused if i not in fitting and is_verdict(stated[i])]
    if value is None:
        doubtful += [i for i in unused if i in ruling_out or (i in fractions and purpose == "prior")]
    if doubtful:
        title = table.title(doubtful[0])
        doubt = f"the column {title!r} may grade its pairs, or rule some out"
        kept = "none" if value is None else table.title(value)
        raise unsettled(table, doubt, {"value": title}, {"value": kept})
    if unused:
        audit.warn(
            f"{table.source}: the numbers of column {examples(map(table.title, unused))} are not used. To use "
            f"them, write {table.entry.line(value=table.title(unused[0]), meaning='score')}."
        )
    return value


def meaning_of(table: Table, column: int | None) -> Meaning:
    fitting = [name for name in MEANINGS if column is not None and headed(table, MEANINGS[name], [column])]
    return table.entry.says.get("meaning") or (fitting[0] if fitting else "unstated")


def read_papers(table: Table, others: list[int]) -> np.ndarray | None:
    """How many papers report each pair: by a count, or by a list of PubMed ids."""
    for column in headed(table, PAPERS, others):
        if not table.is_text(column):
            return np.nan_to_num(table.numbers([column])[0][:, 0], posinf=1).clip(min=1)
    for column in headed(table, PAPER_IDS, others):
        cells, codes = table.labels(column)
        return np.array([len(set(re.findall(r"\d{4,}", cell))) or 1 for cell in cells])[codes]
    return None
