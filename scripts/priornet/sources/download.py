"""One catalogue file onto disk, whole and checked, or not at all."""

import logging
import shutil
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import pooch

from priornet.runtime.errors import InputError, without_password
from priornet.runtime.logs import log
from priornet.sources.catalogue import Entry

RETRIES = 3


def download(entry: Entry, destination: Path, mirror: str | None, retries: int = RETRIES) -> dict[str, str]:
    """Returns where the file came from, when, and its checksum."""
    remote = mirror is None or mirror.startswith(("http://", "https://"))
    if mirror is None:
        address = entry.url
    elif remote:
        address = f"{mirror.rstrip('/')}/{quote(entry.key)}"
    else:
        address = str(Path(mirror.removeprefix("file://")).expanduser() / entry.key)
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
    try:
        fetcher.fetch(destination.name, downloader=copy)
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
