"""A list of regulators, as the user or the organism gives it."""

from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import Any

from priornet.model.names import GeneIndex
from priornet.reading.entry import Entry
from priornet.reading.table import Table, text_column
from priornet.reading.table_files import open_table
from priornet.recognising.pair_columns import gene_columns
from priornet.recognising.pair_values import as_numbers, check_words, is_verdict
from priornet.recognising.roles import choose, headed, roles_note, unsettled
from priornet.recognising.vocabulary import NOTES, REGULATOR, VERDICT
from priornet.runtime.audit import Audit

HEADING = f"{REGULATOR}|(hgnc)?(gene)?(s|id|name|symbol)?"


def open_regulators(given: Any, key: str, audit: Audit) -> Table:
    _, names = Entry.split(key, given)
    if isinstance(names, Iterable) and not (isinstance(names, str | Path) or hasattr(names, "columns")):
        return Table(Entry(key), ["regulator"], [text_column(map(str, names))])
    table = open_table(given, key, audit)
    return table if len(table) else Table(table.entry, [""], [text_column(table.header)])  # names in one row


def read_regulators(table: Table, index: GeneIndex, audit: Audit) -> list[str]:
    if not headed(table, HEADING) and (any(map(index.knows, table.header)) or len(table.header) == 1):
        table = table.with_header_as_row()
    genes = gene_columns(table, index)
    fitting = headed(table, REGULATOR, genes) or genes or headed(table, HEADING)[:1]
    column = choose(table, "regulator", fitting, f"(?=.)({HEADING})") or 0
    others = [i for i in range(len(table.header)) if i != column and not headed(table, NOTES, [i])]
    numbers = {i: values for i in others if (values := as_numbers(table, i)) is not None}
    verdicts = [i for i, values in numbers.items() if is_verdict(values)]
    value = choose(
        table, "value", headed(table, VERDICT, verdicts) or headed(table, f"is({VERDICT})", numbers)
    )
    if "value" not in table.entry.says and value is None:
        check_words(table, others)
        if verdicts:
            title = table.title(verdicts[0])
            doubt = f"the column {title!r} may say which of its genes are regulators"
            raise unsettled(table, doubt, {"value": title}, {"value": "none"})
    if len(table.header) > 1:
        audit.note(roles_note(table, regulator=column, value=value))
    if value is None:
        return table.text(column)
    if (marks := as_numbers(table, value)) is None:
        raise unsettled(table, f"the column {table.title(value)!r} does not say yes or no", {"value": "none"})
    audit.note(f"{table.source}: left out {len(table) - (marks > 0).sum()} rows that it does not mark yes.")
    return list(compress(table.text(column), marks > 0))
