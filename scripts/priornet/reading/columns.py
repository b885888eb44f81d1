"""The columns that the user names."""

from priornet.reading.table import Table, header_key
from priornet.runtime.errors import InputError, examples

NO_COLUMN = "none"


def named_column(table: Table, name: str | int, role: str) -> int | None:
    """By its heading, or by its number from 1."""
    for spelling in (str, header_key):
        found = [i for i, one in enumerate(table.header) if spelling(one) == spelling(str(name))]
        if len(found) == 1:
            return found[0]
    if str(name).casefold() == NO_COLUMN:
        return None
    if str(name).isdecimal() and int(name) in table.numbering:
        return table.numbering.index(int(name))
    raise InputError(
        f"{table.source}: `{role}: {name}` does not name one of its columns, {examples(table.header, 30)}."
    )


def without_ignored(table: Table) -> Table:
    return table.without([named_column(table, name, "ignore") for name in table.entry.says.get("ignore", ())])
