"""A grid of cells as the user supplied it: names stay text until a reader asks for numbers."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from priornet.reading.entry import Entry
from priornet.runtime.errors import InputError

MISSING = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"])
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$"
SPOILT_NUMBER = r"^(-?\d{1,3}([\p{Zs}',.]\d{3})+([.,]\d+)?|#(DIV/0|VALUE|NUM|REF)!)$"
"""Grouped digits and Excel's errors: they are refused by cell, and must not make a sample look like text."""
CELLS_AT_ONCE = 2_000_000
WRAPPING = re.compile(r"^(characteristics|factor ?value) ?\[|[:.]ch1$")
"""What ArrayExpress and GEO put around a heading."""


def header_key(name: str) -> str:
    """'Sample ID' and 'sample_id' are one heading, as are 'time' and 'Time (min)'."""
    return "".join(filter(str.isalnum, WRAPPING.sub("", name.casefold()).split("(")[0].split("[")[0]))


def text_column(cells: Iterable[str]) -> pa.ChunkedArray:
    return pa.chunked_array([list(cells)], pa.string())


@dataclass(frozen=True)
class Table:
    entry: Entry
    header: list[str]
    columns: list[pa.ChunkedArray]
    semicolons: bool = False
    places: Sequence[int] = ()
    """The columns' numbers as the user counts them, once some are dropped."""
    _labels: dict[int, tuple[list[str], np.ndarray]] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def source(self) -> str:
        return self.entry.source

    @cached_property
    def keys(self) -> list[str]:
        return [header_key(name) for name in self.header]

    def title(self, column: int) -> str | int:
        """How a user would name a column."""
        return self.header[column] or self.numbering[column]

    @property
    def numbering(self) -> Sequence[int]:
        return self.places or range(1, len(self.header) + 1)

    def find(self, headings: Collection[str]) -> int | None:
        """The column under the first of these headings that is present."""
        return next((self.keys.index(heading) for heading in headings if heading in self.keys), None)

    def text(self, column: int) -> list[str]:
        distinct, codes = self.labels(column)
        return [distinct[code] for code in codes.tolist()]

    def labels(self, column: int) -> tuple[list[str], np.ndarray]:
        """The distinct texts of a column, and each row's index into them."""
        if column not in self._labels:
            cells = self.columns[column].cast(pa.string()).fill_null("").dictionary_encode().combine_chunks()
            names = [name.strip() for name in cells.dictionary.to_pylist()]
            self._labels[column] = names, cells.indices.to_numpy()
        return self._labels[column]

    @cached_property
    def text_columns(self) -> list[int]:
        return list(filter(self.is_text, range(len(self.header))))

    def is_text(self, column: int) -> bool:
        """Whether it has more words than numbers among its first cells."""
        if not pa.types.is_string(self.columns[column].type):
            return False
        cells = self.columns[column][:1000]
        values, bad, _ = _parse(cells)
        if bad.any():
            bad = bad & ~pc.match_substring_regex(cells.fill_null(""), SPOILT_NUMBER).to_numpy()
        return bool(bad.sum() > np.isfinite(values).sum())

    def without(self, dropped: Collection[int | None]) -> "Table":
        kept = [i for i in range(len(self.header)) if i not in dropped]
        header, columns = [self.header[i] for i in kept], [self.columns[i] for i in kept]
        return replace(self, header=header, columns=columns, places=[self.numbering[i] for i in kept])

    def only_rows(self, kept: Any) -> "Table":
        return replace(self, columns=[column.filter(kept) for column in self.columns])

    def with_header_as_row(self) -> "Table":
        columns = [
            pa.chunked_array([[name], *column.cast(pa.string()).chunks], pa.string())
            for name, column in zip(self.header, self.columns, strict=True)
        ]
        return replace(self, header=[""] * len(columns), columns=columns)

    def numbers(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Values (rows, columns) with NaN for gaps, and a mask of the cells that hold no finite number."""
        values = np.empty((len(columns), len(self)))
        bad = np.zeros(values.shape, bool)
        textual = []
        for place, column in enumerate(columns):
            if pa.types.is_string(self.columns[column].type):
                textual.append(place)
            else:
                values[place] = self.columns[column].to_numpy()
        commas = []
        step = max(1, CELLS_AT_ONCE // max(1, len(self)))
        for start in range(0, len(textual), step):
            places = textual[start : start + step]
            parsed, failed, with_comma = _parse(self._cells([columns[place] for place in places]))
            values[places], bad[places] = parsed.reshape(len(places), -1), failed.reshape(len(places), -1)
            commas += with_comma.chunks
        # Counts with a mark for thousands: none reads as over 1000, and they stand beside plain whole numbers.
        like_counts = not (values >= 1000).any() and (values[values >= 10] % 1 == 0).any()
        if like_counts or not self.semicolons:
            self._check_separator(pa.chunked_array(commas, pa.string()), ",")
        if like_counts:
            cells = pc.utf8_trim_whitespace(self._cells([columns[place] for place in textual]))
            self._check_separator(cells.filter(pc.match_substring(cells, ".")), ".")
        return values.T, (bad | np.isinf(values)).T

    def _cells(self, columns: list[int]) -> pa.ChunkedArray:
        return pa.chunked_array([chunk for i in columns for chunk in self.columns[i].chunks], pa.string())

    def _check_separator(self, cells: pa.ChunkedArray, mark: str) -> None:
        grouped = pc.match_substring_regex(cells, rf"^-?[1-9]\d{{0,2}}(\{mark}\d{{3}})+$")
        if pc.all(grouped).as_py():
            raise InputError(
                f"{self.source}: the '{mark}' in '{cells[0]}' could mark decimals or thousands. "
                "Save the numbers with a decimal point and no thousands separator."
            )

    def describe_cells(self, bad: np.ndarray, columns: Sequence[int], row_names: Sequence[str]) -> str:
        """The first few marked cells, by row name, column heading and content."""
        places = np.argwhere(bad)
        shown = [
            f"'{self.columns[columns[column]][row].as_py()}' in row '{row_names[row]}', "
            f"column '{self.title(columns[column])}'"
            for row, column in places[:10].tolist()
        ]
        return "; ".join(shown) + (f"; and {len(places) - 10} more" if len(places) > 10 else "")


def _parse(cells: pa.ChunkedArray) -> tuple[np.ndarray, np.ndarray, pa.ChunkedArray]:
    """Values, the cells that are not numbers, and the cells that were read with a decimal comma."""
    try:
        return cells.cast(pa.float64()).to_numpy(), np.zeros(len(cells), bool), cells[:0]
    except pa.ArrowInvalid:
        pass
    cells = pc.replace_substring(pc.ascii_lower(pc.utf8_trim_whitespace(cells)), "\u2212", "-").fill_null("")
    pointed = pc.replace_substring(cells, ",", ".")
    valid = pc.match_substring_regex(pointed, NUMBER)
    bad = pc.invert(pc.or_(valid, pc.is_in(cells, pa.array(MISSING))))
    commas = cells.filter(pc.and_(valid, pc.match_substring(cells, ",")))
    return pc.if_else(valid, pointed, None).cast(pa.float64()).to_numpy(), bad.to_numpy(), commas
