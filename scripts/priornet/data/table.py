"""A grid of cells as the user supplied it: names stay text until a reader asks for numbers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from priornet.runtime.errors import InputError

MISSING = pa.array(["", "na", "n/a", "#n/a", "nan", "null", "none", "<na>"])
NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$"
THOUSANDS = r"^-?[1-9]\d{0,2}(,\d{3})+$"
NAME_HEADING = re.compile(r"^$|gene|id$|^id|entrez|name|orf|probe|^samples?$|regulator")
CELLS_AT_ONCE = 2_000_000


def header_key(name: str) -> str:
    """'Sample ID' and 'sample_id' are one heading, as are 'time' and 'Time (min)'."""
    return "".join(filter(str.isalnum, name.split("(")[0].split("[")[0])).casefold()


@dataclass(frozen=True)
class Table:
    source: str
    header: list[str]
    columns: list[pa.ChunkedArray]
    semicolons: bool = False

    def __len__(self) -> int:
        return len(self.columns[0])

    def find(self, headings: Collection[str]) -> int | None:
        """The column under the first of these headings that is present."""
        keys = [header_key(name) for name in self.header]
        return next((keys.index(heading) for heading in headings if heading in keys), None)

    def text(self, column: int) -> list[str]:
        distinct, codes = self.labels(column)
        return [distinct[code] for code in codes.tolist()]

    def labels(self, column: int) -> tuple[list[str], np.ndarray]:
        """The distinct texts of a column, and each row's index into them."""
        cells = self.columns[column].cast(pa.string()).fill_null("").dictionary_encode().combine_chunks()
        return [name.strip() for name in cells.dictionary.to_pylist()], cells.indices.to_numpy()

    def is_text(self, column: int) -> bool:
        """Judged by its first cells."""
        values, bad, _ = _parse(self.columns[column][:100].cast(pa.string()))
        return bool(bad.any() and np.isnan(values).all())

    def with_names_first(self) -> "Table":
        """If the first column holds measurements, the first column of text takes its place."""
        if NAME_HEADING.search(header_key(self.header[0])) or self.is_text(0):
            return self
        first = next((i for i in range(len(self.header)) if self.is_text(i)), 0)
        order = [first, *(i for i in range(len(self.header)) if i != first)]
        return replace(self, header=[self.header[i] for i in order], columns=[self.columns[i] for i in order])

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
        decimal_comma = False
        only_thousands = True
        step = max(1, CELLS_AT_ONCE // max(1, len(self)))
        for start in range(0, len(textual), step):
            places = textual[start : start + step]
            chunks = [chunk for place in places for chunk in self.columns[columns[place]].chunks]
            parsed, failed, commas = _parse(pa.chunked_array(chunks, pa.string()))
            values[places], bad[places] = parsed.reshape(len(places), -1), failed.reshape(len(places), -1)
            if len(commas):
                decimal_comma, example = True, commas[0].as_py()
                only_thousands &= pc.all(pc.match_substring_regex(commas, THOUSANDS)).as_py()
        if decimal_comma and only_thousands and not self.semicolons:
            raise InputError(
                f"{self.source}: the comma in '{example}' could mark decimals or thousands. "
                "Save the numbers with a decimal point and no thousands separator."
            )
        return values.T, (bad | np.isinf(values)).T

    def describe_cells(self, bad: np.ndarray, columns: Sequence[int], row_names: Sequence[str]) -> str:
        """The first few marked cells, by row name, column heading and content."""
        places = np.argwhere(bad)
        shown = [
            f"'{self.columns[columns[column]][row].as_py()}' in row '{row_names[row]}', "
            f"column '{self.header[columns[column]]}'"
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
    bad = pc.invert(pc.or_(valid, pc.is_in(cells, MISSING)))
    commas = cells.filter(pc.and_(valid, pc.match_substring(cells, ",")))
    return pc.if_else(valid, pointed, None).cast(pa.float64()).to_numpy(), bad.to_numpy(), commas
