"""One catalogue file onto disk, whole and checked, or not at all."""

import gzip
import logging
import shutil
import zlib
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import pooch

from priornet.runtime.errors import InputError, without_password
from priornet.runtime.logs import log
from priornet.sources.catalogue import Entry, mirror_folder

RETRIES = 3


def download(entry: Entry, destination: Path, mirror: str | None, retries: int = RETRIES) -> dict[str, str]:
    """Returns where the file came from, when, and its checksum."""
    folder = mirror_folder(mirror)
    remote = folder is None
    address = f"{mirror.rstrip('/')}/{quote(entry.key)}" if mirror else entry.url
    if folder:
        address = str(folder / entry.key)
    shown = without_password(address)
    log.info("Fetching %s from %s", entry.key, shown)
    pooch.get_logger().setLevel(logging.ERROR)
    fetcher = pooch.create(
        destination.parent,
        base_url="",
        registry={destination.name: entry.sha256 or None},
        urls={destination.name: address},
        retry_if_failed=retries if remote else 0,
    )
    copy = pooch.HTTPDownloader(progressbar=True, timeout=60, chunk_size=1 << 16) if remote else _copy

    def copy_and_check(source: str, scratch: str, owner: object) -> None:
        copy(source, scratch, owner)
        if not entry.sha256:
            _check_without_checksum(Path(scratch), entry, shown)

    try:
        fetcher.fetch(destination.name, downloader=copy_and_check)
    except InputError:
        raise
    except ValueError:
        raise InputError(
            f"The resource {entry.key} from {shown} has the wrong checksum, so it was cut off, altered or "
            f"replaced by an error page. Its SHA-256 should be {entry.sha256}. Try again, or another `mirror`."
        ) from None
    except OSError as error:
        pinned = "" if entry.sha256 else ", set `edition: pinned`"
        raise InputError(
            f"The resource {entry.key} could not be fetched from {shown}: {without_password(str(error))}. "
            f"Try again{pinned}, or set `mirror` to a folder that holds {entry.key}."
        ) from None
    return {
        "file": entry.key,
        "url": entry.url,
        "date": datetime.now(UTC).date().isoformat(),
        "sha256": entry.sha256 or pooch.file_hash(str(destination)),
        "credit": entry.credit,
    }


def _copy(source: str, destination: str, _: object) -> None:
    shutil.copyfile(source, destination)


def is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(200).lstrip().lower().startswith((b"<!doctype", b"<html", b"<?xml", b"<head"))


def _check_without_checksum(path: Path, entry: Entry, address: str) -> None:
    problem = f"The resource {entry.key} from {address} is"
    remedy = "Try again later, or set `edition: pinned`."
    if is_web_page(path):
        raise InputError(f"{problem} an HTML error page, not data. {remedy}")
    if entry.file.endswith(".gz"):
        try:
            with gzip.open(path) as archive:
                while archive.read(1 << 22):
                    pass
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(f"{problem} a truncated or damaged archive ({error}). {remedy}") from None
