"""The sample sheet: its samples, their series and times, and its other columns as typed."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from priornet.reading.entry import Entry
from priornet.reading.table import MISSING, NUMBER, header_key
from priornet.runtime.errors import InputError, examples


@dataclass(frozen=True)
class Sheet:
    entry: Entry
    samples: list[str]
    series: list[str]
    """The sheet's own label, such as the donor, or "". Several time courses may share one."""
    times: np.ndarray | None
    columns: dict[str, list[str]] = field(default_factory=dict)
    """Every column that describes the samples, as typed."""
    roles: dict[str, str] = field(default_factory=dict)
    """The headings of `sample`, `series`, `time` and `perturbed`, where the sheet has them."""

    @property
    def source(self) -> str:
        return self.entry.source

    @property
    def followed_series(self) -> list[str]:
        """Blank throughout if no label is followed over time."""
        assert self.times is not None
        is_followed = len(set(zip(self.series, self.times.tolist(), strict=True))) > len(set(self.series))
        return self.series if is_followed else [""] * len(self.series)

    def heading(self, name: str, asked_by: str) -> str:
        """The column that a setting names."""
        matches = [heading for heading in self.columns if heading == name] or [
            heading for heading in self.columns if header_key(heading) == header_key(name)
        ]
        if len(matches) != 1:
            raise InputError(
                f"{asked_by}: '{name}' does not name one column of the sample sheet. "
                + (f"{self.source} has {examples(self.columns, 30)}." if self.columns else "Give `samples`.")
            )
        return matches[0]

    def take(self, rows: Sequence[int]) -> "Sheet":
        return replace(
            self,
            samples=[self.samples[i] for i in rows],
            series=[self.series[i] for i in rows],
            times=None if self.times is None else self.times[list(rows)],
            columns={heading: [cells[i] for i in rows] for heading, cells in self.columns.items()},
        )


def one_spelling(labels: list[str]) -> list[str]:
    """Labels that differ only in case, spacing or the encoding of their letters become one."""
    keys = {label: " ".join(unicodedata.normalize("NFKC", label).casefold().split()) for label in set(labels)}
    spelling = {keys[label]: label for label in sorted(keys, reverse=True)}
    return [spelling[keys[label]] for label in labels]


def is_numeric(cells: list[str]) -> bool:
    stated = {cell.casefold().replace(",", ".") for cell in set(cells)} - MISSING
    return bool(stated) and all(re.fullmatch(NUMBER, cell) for cell in stated)


def as_floats(cells: list[str]) -> np.ndarray:
    """Of cells that are numeric, with NaN for a blank."""
    return np.array([np.nan if one.casefold() in MISSING else float(one.replace(",", ".")) for one in cells])
