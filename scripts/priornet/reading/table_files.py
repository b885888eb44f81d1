"""Text files, workbooks and data frames, each opened as a Table."""

import csv
import io
from itertools import islice, zip_longest
from pathlib import Path
from statistics import mode
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from priornet.reading.columns import without_ignored
from priornet.reading.entry import Entry
from priornet.reading.formats import BY_ENDING, NOT_READ, Rows
from priornet.reading.table import Table, header_key, text_column
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples
from priornet.runtime.files import decode
from priornet.runtime.limits import check_shape

COMMENT = ("#", "!", "```")
COMPRESSION = {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
LINES_TO_SAMPLE = 200  # past the longest preamble, that of a GEO series matrix
CHARACTERS_TO_SAMPLE = 10_000


def ending(path: str | None) -> str:
    """Of what a compressed file holds."""
    file = Path((path or "").lower())
    return (file.with_suffix("") if file.suffix in COMPRESSION else file).suffix


def open_table(given: Any, key: str, audit: Audit) -> Table:
    """From a path or a DataFrame, or a mapping that has one under `path`."""
    entry, content = Entry.split(key, given)
    table = _without_padding(_file(entry, audit)) if entry.path else frame_table(content, entry)
    table = without_ignored(table)
    table = table.without([0]) if has_row_numbers(table) and table.text_columns else table
    if not table.columns:
        raise InputError(f"{entry.source} has no columns to read.")
    return table


def _file(entry: Entry, audit: Audit) -> Table:
    path, kind = Path(entry.source), ending(entry.path)
    if kind in NOT_READ:
        raise InputError(f"{path} is {NOT_READ[kind]}.")
    try:
        if kind in WORKBOOKS:
            return _of_rows(_worksheet(entry, audit), entry, audit)
        text = decode(pa.input_stream(path, COMPRESSION.get(path.suffix.lower())).read())
        if "\0" in text:
            raise ValueError("it is no text")
        if kind in BY_ENDING:
            return _of_rows(BY_ENDING[kind](list(filter(str.strip, text.splitlines()))), entry, audit)
        content = text.encode()
        del text  # a genome-size prior has hundreds of megabytes
        return _delimited(content, entry, audit)
    except InputError:
        raise
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(f"{path} cannot be read: {error}. Check that it is whole, and its ending.") from None


def frame_table(frame: Any, entry: Entry) -> Table:
    """A labelled index becomes the first column."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{entry.key} must be a pandas DataFrame or a path, not {type(frame).__name__}.")
    if entry.key == "expression":
        check_shape(entry.source, *frame.shape)
    if frame.index.nlevels > 1:
        frame = frame.reset_index(allow_duplicates=True)
    header = [str(name).strip() for name in frame.columns]
    if all(dtype == "float64" for dtype in frame.dtypes):
        columns = [pa.chunked_array([values]) for values in frame.to_numpy().T]
    else:
        columns = [_frame_column(values) for _, values in frame.items()]
    # Whole numbers count the rows, unless the columns are numbered too, as in a matrix of Entrez ids.
    is_count = frame.index.dtype.kind in "iu" and (frame.columns.dtype.kind not in "iu" or 0 in frame.columns)
    if entry.key == "expression" or frame.index.name or not is_count:
        header.insert(0, str(frame.index.name or ""))
        columns.insert(0, _frame_column(frame.index.to_series()))
    return Table(entry, header, columns)


def _frame_column(values: Any) -> pa.ChunkedArray:
    values = values.sparse.to_dense() if hasattr(values, "sparse") else values
    if values.dtype.kind in "fiu":
        return pa.chunked_array([pa.array(values)])
    if values.dtype.kind == "b":
        return pa.chunked_array([values.to_numpy(float)])
    return pa.table({"text": values.astype("string[pyarrow]").array})["text"].cast(pa.string())


def _worksheet(entry: Entry, audit: Audit) -> Rows:
    """The sheet that is named, or is called as the table's key, or has no rival in size or headings."""
    from python_calamine import CalamineError, load_workbook

    try:
        with load_workbook(entry.source) as book:
            sheets = {title: book.get_sheet_by_name(title).to_python() for title in book.sheet_names}
    except CalamineError as error:
        raise ValueError(f"it is a damaged or locked workbook ({error})") from None
    sizes = {title: sum(len(row) - row.count("") for row in rows) for title, rows in sheets.items()}
    largest = max(sizes, key=sizes.__getitem__)
    wanted = header_key(entry.says.get("sheet", entry.key))
    fitting = [title for title in sheets if header_key(title) == wanted]
    if not fitting and "sheet" not in entry.says:
        alike = [title for title in sheets if sheets[title][:1] == sheets[largest][:1]]
        fitting = [title for title in sheets if 2 * sizes[title] > sizes[largest] or title in alike]
    if len(fitting) != 1:
        raise InputError(
            f"{entry.source} has the sheets {examples(sheets, 30)}. Name one: {entry.line(sheet=largest)}."
        )
    if len(sheets) > 1:
        say = audit.note if "sheet" in entry.says else audit.warn
        say(f"{entry.source}: read '{fitting[0]}' of its sheets {examples(sheets)}.")
    # Every number of a workbook is a float, also an Entrez id or a replicate's label.
    return [
        [str(c).removesuffix(".0") if isinstance(c, float) else str(c) for c in row]
        for row in sheets[fitting[0]]
    ]


def _of_rows(rows: Rows, entry: Entry, audit: Audit) -> Table:
    columns = list(zip_longest(*rows[_header_row(rows, entry, audit) :], fillvalue=""))
    header = [cells[0].strip() for cells in columns]
    return Table(entry, header, [text_column(cells[1:]) for cells in columns])


def _delimited(content: bytes, entry: Entry, audit: Audit) -> Table:
    import clevercsv

    with io.TextIOWrapper(io.BytesIO(content), "utf-8") as text:
        lines = [line.rstrip("\n") for line in islice(text, LINES_TO_SAMPLE)]
    body = [line for line in reversed(lines) if line.strip() and not line.startswith(COMMENT)][:30]
    dialect = clevercsv.Detector().detect("\n".join(body)[:CHARACTERS_TO_SAMPLE], delimiters=list("\t;, "))
    delimiter = (dialect and dialect.delimiter) or "\t"
    width = mode([len(_split(line, delimiter)) for line in body] or [1])
    delimiter = delimiter if width > 1 else "\t"  # in a list of names, a comma or space is part of one
    rows = [_split(line, delimiter) for line in lines]
    start = _header_row(rows, entry, audit)
    header = [name.strip() for name in rows[start]]
    if len(header) == width - 1:
        header.insert(0, "")  # R leaves out the heading of the row names
    ragged = [] if len(header) == width else [lines[start]]

    def on_odd_row(row: Any) -> str:
        if row.text.strip(f" \t{delimiter}") and not row.text.startswith(COMMENT):
            ragged.append(row.text)
        return "skip"

    names = [str(i) for i in range(width)]
    columns = [text_column([])] * width
    if any(line.strip() for line in lines[start + 1 :]):
        columns = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(
                skip_rows=start + 1, column_names=names, block_size=1 << 24, use_threads=False
            ),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, invalid_row_handler=on_odd_row
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        ).columns
    if ragged:
        raise InputError(
            f"{entry.source}: most rows have {width} fields, but not the rows that start "
            f"{examples(line[:40] for line in ragged)}. Give every row the same fields."
        )
    return Table(entry, header, columns, semicolons=delimiter == ";")


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter), [])


def _header_row(rows: Rows, entry: Entry, audit: Audit) -> int:
    """The first row below any title, comment or export details."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows[:LINES_TO_SAMPLE]]
    uncommented = [n for row, n in zip(rows, filled, strict=False) if n and not row[0].startswith(COMMENT)]
    widest = max(uncommented, default=0)
    for number, (row, count) in enumerate(zip(rows, filled, strict=False)):
        first = row[0] if row else ""
        hashed_header = first.startswith("#") and count == widest > 1
        comment = first.startswith(COMMENT) and not hashed_header
        title = count == 1 < widest and bool(first.strip())
        after_details = next((later for later in filled[number:] if not 0 < later < min(3, widest)), None)
        if count and not (comment or title or after_details == 0):
            if any(filled[:number]):
                audit.note(
                    f"{entry.source}: the table starts on line {number + 1}; the lines above were skipped."
                )
            return number
    raise InputError(f"{entry.source} holds no table. Check that the export finished.")


def _without_padding(table: Table) -> Table:
    """Drop the empty rows and columns that spreadsheets leave around a table."""

    def blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
        return pc.equal(pc.utf8_trim_whitespace(column), "")

    unnamed = [i for i, name in enumerate(table.header) if not name]
    table = table.without([i for i in unnamed if pc.all(blank(table.columns[i])).as_py()])
    empty = blank(table.columns[0])
    for column in table.columns[1:]:
        if not pc.any(empty).as_py():
            break
        empty = pc.and_(empty, blank(column))
    return table.only_rows(pc.invert(empty)) if pc.any(empty).as_py() else table


def has_row_numbers(table: Table) -> bool:
    """pandas and R write an unnamed first column that counts the rows, from 0 or 1, and sort it with them."""
    if table.header[:1] != [""] or table.is_text(0):
        return False
    cells = set(table.labels(0)[0])
    return any(cells == set(map(str, range(start, start + len(table)))) for start in (0, 1))
