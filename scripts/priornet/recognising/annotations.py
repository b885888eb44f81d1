"""What an h5ad's obs says of its cells, and its var of its genes."""

from dataclasses import replace

import numpy as np

from priornet.model.sheet import Sheet
from priornet.reading.columns import without_ignored
from priornet.reading.h5ad import Annotated, text_table
from priornet.recognising.roles import choose, first_headed, headed
from priornet.recognising.samples import sheet_with_roles
from priornet.recognising.times import FEWEST_TIMES, parse_times
from priornet.recognising.vocabulary import DONOR, LIBRARY, PERTURBED, ROLES, SERIES, SYMBOLS, TIME
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError


def obs_sheet(annotated: Annotated, audit: Audit) -> Sheet:
    """Nobody wrote obs for priornet, so a time that cannot be used is passed over with a warning."""
    names, table = annotated.names, without_ignored(text_table(annotated.obs, annotated.entry))
    # Cells are told apart by their donor first, since tests between conditions count donors.
    order = (*SERIES[:2], *DONOR, *SERIES[2:], *LIBRARY) if annotated.is_single_cell else (*SERIES, *DONOR)
    fitting = first_headed(table, order), headed(table, TIME), headed(table, PERTURBED)
    found = {role: choose(table, role, one) for role, one in zip(ROLES, fitting, strict=True)}
    sheet = sheet_with_roles(table, names, range(len(table.header)), found, audit)
    roles, columns = sheet.roles, sheet.columns
    if time := roles.get("time"):
        try:
            times = parse_times(columns[time], names, sheet.source)
        except InputError:
            audit.warn(f"{sheet.source}: '{time}' does not hold a time such as 10 or 10 min in every row.")
        else:
            if len(np.unique(times)) >= FEWEST_TIMES:
                return replace(sheet, times=times)
            audit.warn(f"{sheet.source}: '{time}' has under {FEWEST_TIMES} times, so it is not read as time.")
    return replace(sheet, roles={role: heading for role, heading in roles.items() if role != "time"})


def var_symbols(annotated: Annotated) -> dict[str, str]:
    symbol = choose(annotated.var, "symbol", first_headed(annotated.var, SYMBOLS))
    return {} if symbol is None else dict(zip(annotated.genes, annotated.var.text(symbol), strict=True))
