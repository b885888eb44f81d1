"""The one rule by which a column gets its role: the user names it, or it alone fits; else the run is refused."""

import re
from collections.abc import Iterable, Mapping, Sequence

from priornet.reading.columns import named_column
from priornet.reading.table import Table
from priornet.runtime.errors import InputError, examples


def headed(table: Table, pattern: str, among: Iterable[int] | None = None) -> list[int]:
    columns = range(len(table.header)) if among is None else among
    return [i for i in columns if re.fullmatch(pattern, table.keys[i])]


def first_headed(table: Table, patterns: Iterable[str], among: Sequence[int] | None = None) -> list[int]:
    """At most one column: that of the earliest pattern that fits any, whatever the order of the columns."""
    fitting = (sorted(headed(table, pattern, among), key=table.keys.__getitem__) for pattern in patterns)
    return next(filter(None, fitting), [])[:1]


def choose(table: Table, role: str, fitting: Sequence[int], own_heading: str | None = None) -> int | None:
    """Of the columns that fit, one that is headed by the role's own name outranks the rest."""
    if role in table.entry.says:
        return named_column(table, table.entry.says[role], role)
    fitting = headed(table, own_heading or role, fitting) or fitting
    if any(not table.columns[i].equals(table.columns[fitting[0]]) for i in fitting[1:]):
        doubt = f"{examples(table.title(i) for i in fitting)} could each be the {role} column"
        raise unsettled(table, doubt, {role: table.title(fitting[0])})
    return fitting[0] if fitting else None


def unsettled(table: Table, doubt: str, *remedies: Mapping[str, object]) -> InputError:
    lines = " or ".join(table.entry.line(**remedy) for remedy in remedies)
    return InputError(
        f"{table.source}: {doubt}. Its columns are {examples(table.header, 30)}. Say so: {lines}."
    )


def roles_note(table: Table, **roles: int | None) -> str:
    used = [f"{role} from column {table.title(i)!r}" for role, i in roles.items() if i is not None]
    return f"{table.source}: read the {', '.join(used)}."
