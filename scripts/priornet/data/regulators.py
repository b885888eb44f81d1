"""A list of regulators, as the user or the organism gives it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from priornet.data.audit import Audit
from priornet.data.names import GeneIndex
from priornet.data.pairs import REGULATOR
from priornet.data.table_files import Source, open_table


@dataclass(frozen=True)
class Listed:
    source: str
    names: list[str]


def read_regulators(source: "Source | Iterable[str]", index: GeneIndex, audit: Audit) -> Listed:
    if not (isinstance(source, str | Path) or hasattr(source, "columns")):
        return Listed("regulators", [str(name).strip() for name in source])
    table = open_table(source, "regulators", audit)
    if not len(table):
        return Listed(table.source, table.header)
    columns = [[name, *table.text(i)] for i, name in enumerate(table.header)]
    column = table.find(REGULATOR)
    return Listed(table.source, max(columns, key=index.count) if column is None else columns[column][1:])
