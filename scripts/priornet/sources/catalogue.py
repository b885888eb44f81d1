"""Every file that priornet can download: its address, checksum and credit."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    resource: str
    file: str
    sha256: str
    """Empty for a provider's current file, which changes."""
    bytes: str
    url: str
    credit: str

    @property
    def key(self) -> str:
        return f"{self.resource}/{self.file}"


with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as _rows:
    CATALOGUE = {
        entry.key: entry for entry in (Entry(**row) for row in csv.DictReader(_rows, delimiter="\t"))
    }


def files_of(resource: str) -> list[str]:
    return [key for key, entry in CATALOGUE.items() if entry.resource == resource]
