"""Text files, workbooks and data frames, each opened as a Table."""

import csv
import io
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from zipfile import BadZipFile

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from priornet.data.audit import Audit
from priornet.data.limits import check_shape
from priornet.data.table import Table
from priornet.runtime.errors import InputError, examples

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | Path | pd.DataFrame"
COMMENT = ("#", "!", "```")
COMPRESSION = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
LINES_TO_SAMPLE = 200  # past the longest preamble, that of a GEO series matrix


def is_annotated(source: Any) -> bool:
    """Whether it is an h5ad file or an AnnData object."""
    if isinstance(source, str | Path):
        return Path(source).suffix.lower() == ".h5ad"
    # Whoever holds such an object has imported its module, which takes a second.
    return "anndata" in sys.modules and isinstance(source, sys.modules["anndata"].AnnData)


def open_table(source: Source, role: str, audit: Audit) -> Table:
    if not isinstance(source, str | Path):
        return frame_table(source, role)
    path = Path(source)
    reader = {".xlsx": _workbook, ".xlsm": _workbook}.get(path.suffix.lower(), _delimited)
    try:
        return _without_padding(reader(path, audit))
    except UnicodeError:
        raise InputError(
            f"{path} is not UTF-8 text. Save it as 'CSV UTF-8' or as an .xlsx workbook."
        ) from None
    except (OSError, pa.ArrowInvalid, BadZipFile, csv.Error) as error:
        hint = (
            "Save it as 'CSV UTF-8'." if "UTF8" in str(error) else "Check that it is whole, and its ending."
        )
        raise InputError(f"{path} cannot be read as the {role} table: {error}. {hint}") from None


def frame_table(frame: Any, source: str) -> Table:
    """A labelled index becomes the first column."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{source} must be a pandas DataFrame, not {type(frame).__name__}.")
    if frame.empty and source in ("expression", "samples"):
        raise InputError(f"{source} is empty.")
    if source == "expression":
        check_shape(source, *frame.shape)
    header = [str(name).strip() for name in frame.columns]
    if all(dtype == "float64" for dtype in frame.dtypes):
        columns = [pa.chunked_array([values]) for values in frame.to_numpy().T]
    else:
        columns = [_frame_column(values) for _, values in frame.items()]
    if source == "expression" or frame.index.name or not pd.api.types.is_integer_dtype(frame.index):
        header.insert(0, str(frame.index.name or ""))
        columns.insert(0, _frame_column(frame.index.to_series()))
    return _without_row_numbers(Table(source, header, columns))


def _frame_column(values: "pd.Series") -> pa.ChunkedArray:
    if values.dtype.kind in "fiu":
        return pa.chunked_array([pa.array(values)])
    if values.dtype.kind == "b":
        return pa.chunked_array([values.to_numpy(float)])
    return pa.table({"text": values.astype("string[pyarrow]").array})["text"].cast(pa.string())


def _workbook(path: Path, audit: Audit) -> Table:
    import openpyxl

    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    sheets = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs store a wrong size, which would cut the table short
        sheets[sheet.title] = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    book.close()
    title = max(sheets, key=lambda name: sum(len(row) - row.count("") for row in sheets[name]))
    rows = sheets[title]
    if len(sheets) > 1:
        audit.warn(f"{path}: read the largest of its {len(sheets)} sheets, '{title}'.")
    start = _header_row(rows, path, audit)
    width = max(map(len, rows[start:]))
    header, *body = (row + [""] * (width - len(row)) for row in rows[start:])
    columns = [pa.chunked_array([[row[i] for row in body]], pa.string()) for i in range(width)]
    return Table(str(path), [name.strip() for name in header], columns)


def _delimited(path: Path, audit: Audit) -> Table:
    compression = COMPRESSION.get(path.suffix.lower())
    with io.TextIOWrapper(pa.input_stream(path, compression), encoding="utf-8-sig") as text:
        lines = [line.rstrip("\n") for line in islice(text, LINES_TO_SAMPLE)]
    delimiter, width = _dialect(lines)
    rows = [_split(line, delimiter) for line in lines]
    start = _header_row(rows, path, audit)
    header = [name.strip() for name in rows[start]]
    if len(header) == width - 1:
        header.insert(0, "")  # R leaves out the heading of the row names
    ragged = [] if len(header) == width else [lines[start]]

    def on_odd_row(row: Any) -> str:
        if row.text.strip(f" \t{delimiter}") and not row.text.startswith(COMMENT):
            ragged.append(row.text)
        return "skip"

    names = [str(i) for i in range(width)]
    columns = [pa.chunked_array([], pa.string())] * width
    if any(line.strip() for line in lines[start + 1 :]):
        columns = pyarrow.csv.read_csv(
            pa.input_stream(path, compression),
            pyarrow.csv.ReadOptions(
                skip_rows=start + 1, column_names=names, block_size=1 << 24, use_threads=False
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter, invalid_row_handler=on_odd_row),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    if ragged:
        raise InputError(
            f"{path}: most rows have {width} fields, but not the rows that start "
            f"{examples(line[:40] for line in ragged)}. Give every row the same fields."
        )
    return Table(str(path), header, columns, semicolons=delimiter == ";")


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter), [])


def _dialect(lines: list[str]) -> tuple[str, int]:
    """The separator that splits most lines, and into how many fields."""
    content = [line for line in lines if line.strip() and not line.startswith(COMMENT)][-30:]
    for delimiter in "\t;, ":
        widths = Counter(len(_split(line, delimiter)) for line in reversed(content))
        if widths[1] * 2 < len(content):
            del widths[1]
            return delimiter, widths.most_common(1)[0][0]
    return "\t", 1


def _header_row(rows: list[list[str]], path: Path, audit: Audit) -> int:
    """The first row below any title, comment or export details."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:LINES_TO_SAMPLE]]
    widest = max(filled, default=0)
    for number, (row, count) in enumerate(zip(rows, filled, strict=False)):
        first = row[0] if row else ""
        hashed_header = first.startswith("#") and count == widest > 1
        comment = first.startswith(COMMENT) and not hashed_header
        title = count == 1 < widest and bool(first.strip())
        after_details = next((later for later in filled[number:] if not 0 < later < min(3, widest)), None)
        if count and not (comment or title or after_details == 0):
            if any(filled[:number]):
                audit.note(f"{path}: the table starts on line {number + 1}; the lines above were skipped.")
            return number
    raise InputError(f"{path} holds no table. Check that the export finished.")


def _without_padding(table: Table) -> Table:
    """Drop the empty rows and columns that spreadsheets leave around a table."""

    def blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.equal(pc.utf8_trim_whitespace(column.cast(pa.string())), "")

    kept = [i for i, name in enumerate(table.header) if name or not pc.all(blank(table.columns[i])).as_py()]
    columns = [table.columns[i] for i in kept]
    empty = blank(columns[0])
    for column in columns[1:]:
        if not pc.any(empty).as_py():
            break
        empty = pc.and_(empty, blank(column))
    if pc.any(empty).as_py():
        columns = [column.filter(pc.invert(empty)) for column in columns]
    header = [table.header[i] for i in kept]
    return _without_row_numbers(Table(table.source, header, columns, table.semicolons))


def _without_row_numbers(table: Table) -> Table:
    """pandas and R write an unnamed count 0, 1, 2... before the column of names."""
    if len(table.header) < 2 or table.header[0] or not len(table):
        return table
    first, second = table.columns[0][:50].to_pylist(), table.columns[1][:50]
    counts = [[str(start + i) for i in range(len(first))] for start in (0, 1)]
    if [str(cell) for cell in first] in counts and Table("", [""], [second], True).numbers([0])[1].all():
        return Table(table.source, table.header[1:], table.columns[1:], table.semicolons)
    return table
