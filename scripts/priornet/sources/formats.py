"""What the readers of public files share."""

import io
import lzma
import tarfile
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile

import pandas as pd
import pyarrow as pa

from priornet.runtime.errors import InputError
from priornet.sources.web_page import is_web_page


@contextmanager
def reading(path: Path, expected: str) -> Iterator[None]:
    """Name the file and the cause when a provider, or a user, supplied something else."""
    if is_web_page(path):
        raise InputError(
            f"{path} is an HTML page, not {expected}. Replace it, or delete it to download it again."
        )
    try:
        yield
    except InputError:
        raise
    except (EOFError, OSError, zlib.error, lzma.LZMAError, tarfile.TarError, BadZipFile) as error:
        raise InputError(
            f"{path} is a truncated or damaged archive ({error}). Replace it, or delete it to download it again."
        ) from None
    except (ValueError, KeyError, IndexError, NotImplementedError) as error:
        raise InputError(f"{path} is not {expected}: {error}") from None


def open_bytes(path: Path) -> pa.NativeFile:
    return pa.input_stream(path, "gzip" if path.suffix.lower() == ".gz" else None)


def open_text(path: Path) -> io.TextIOWrapper:
    return io.TextIOWrapper(open_bytes(path), encoding="utf-8")


def read_text_table(path: Path | str | IO[str], **options: Any) -> pd.DataFrame:
    """Tab-separated text in which every cell stays as typed: NA and NAN1 are genes."""
    return pd.read_csv(path, **({"sep": "\t", "dtype": str, "na_filter": False, "quoting": 3} | options))


def read_rda(path: Path, encoding: str | None = None) -> dict[str, Any]:
    import rdata

    with reading(path, "an R data file"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unknown encoding")
        warnings.filterwarnings("ignore", 'Missing constructor for R class "tbl')  # read as a data frame
        return rdata.read_rda(path, default_encoding=encoding, force_default_encoding=bool(encoding))


def edge_list(regulators: Any, targets: Any) -> pd.DataFrame:
    edges = pd.DataFrame({"regulator": list(regulators), "target": list(targets)}, dtype=str)
    return edges.drop_duplicates()


def gene_rows(matrix: pd.DataFrame) -> pd.DataFrame:
    """A genes x samples matrix as a table whose first column names the genes."""
    return matrix.rename_axis(index="gene", columns=None).reset_index()


def csv_table(path: Path) -> pd.DataFrame:
    with reading(path, "a comma-separated table"):
        return read_text_table(path, sep=",")
