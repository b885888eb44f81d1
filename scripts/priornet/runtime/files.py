"""Files that appear whole or not at all."""

import csv
import glob
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import joblib


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """A scratch path that takes the place of `path` once the block has succeeded."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    # A killed job leaves its scratch file, and one that outlived its run may still be writing to it.
    for stale in final.parent.glob(f".{glob.escape(final.name)}.*.partial"):
        stale.unlink(missing_ok=True)
    scratch = final.with_name(f".{final.name}.{uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(final)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: str | Path, value: Any) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")


def write_tsv(path: str | Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    """NaN becomes an empty cell."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(header)
        writer.writerows([cell if cell == cell else None for cell in row] for row in rows)


def write_records(path: str | Path, records: list[dict[str, Any]]) -> None:
    """A column for each key of any record."""
    header = list({key: None for record in records for key in record})
    write_tsv(path, header, ([record.get(key) for key in header] for record in records))


def save(path: str | Path, value: Any) -> None:
    """Hand a value to a later step."""
    with atomic(path) as scratch:
        joblib.dump(value, scratch)


def load(path: str | Path, mapped: bool = False) -> Any:
    """What `save` wrote. Mapped arrays are read only where used, and jobs share their memory."""
    return joblib.load(path, mmap_mode="c" if mapped else None)
