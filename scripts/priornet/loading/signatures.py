"""Comparisons that were made elsewhere: the results of DESeq2, edgeR, limma, scanpy or Seurat, or bare statistics."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import ndtri

from priornet.loading.expression import numbers_of
from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE, q_values
from priornet.model.names import Aliases
from priornet.model.request import Duplicates
from priornet.model.signature import Signature
from priornet.preparing.repeats import merge_repeats
from priornet.reading.table import Table
from priornet.reading.table_files import open_table
from priornet.recognising.gene_rows import check_gene_names
from priornet.recognising.result_columns import result_columns
from priornet.recognising.roles import roles_note
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples
from priornet.runtime.limits import MOST_SIGNATURE_VALUES

UNCHECKED = "The replicates could not be checked, as only results were given. "
WITH_P_VALUES = UNCHECKED + "A call needs some gene to pass by the table's own p-values."
WITHOUT = (
    UNCHECKED + "A call says only that its targets moved more than other genes, which noise can also cause."
)
MOSTLY = 0.75
LEAST_COUNT = 10
"""A gene whose mean count is lower is taken as not expressed."""


@dataclass(frozen=True)
class ReadSignatures:
    source: str
    genes: list[str]
    symbols: dict[str, str]
    signatures: dict[str, Signature]
    listed: np.ndarray
    silent: list[str]
    """Genes that the tables show not to be expressed."""


@dataclass(frozen=True)
class _Result:
    genes: list[str]
    """Distinct. The results of one table share this list."""
    statistics: np.ndarray
    changes: np.ndarray | None = None
    p_values: np.ndarray | None = None
    q_values: np.ndarray | None = None
    mean_counts: np.ndarray | None = None

    @property
    def has_only_changed_genes(self) -> bool:
        """A list of hits: by its p-values, or since it holds nothing but 1 and -1."""
        if self.p_values is not None:
            return bool(np.mean(self.p_values > FALSE_DISCOVERY_RATE) < FALSE_DISCOVERY_RATE)
        return not (np.abs(np.abs(self.statistics) - 1) > 0).any()


def read_signatures(given: Any, duplicates: Duplicates, aliases: Aliases, audit: Audit) -> ReadSignatures:
    """`given` is a table, or several by name."""
    tables = given if isinstance(given, Mapping) and "path" not in given else {None: given}
    results: dict[str, _Result] = {}
    symbols: dict[str, str] = {}
    sources = []
    for name, one in tables.items():
        table = open_table(one, "signatures", audit)
        sources.append(table.source)
        own = list(_results(table, symbols, duplicates, audit))
        for label, result in own:
            stem = Path(table.source).name.partition(".")[0]
            title = (
                (name or label or stem) if len(own) == 1 else label if name is None else f"{name}: {label}"
            )
            if title in results:
                raise InputError(
                    f"{table.source} has several signatures called '{title}'. Give each its own name."
                )
            results[str(title)] = result
    return _joined(" and ".join(dict.fromkeys(sources)), results, symbols, aliases, audit)


def _results(
    table: Table, symbols: dict[str, str], duplicates: Duplicates, audit: Audit
) -> Iterator[tuple[str, _Result]]:
    if len(table.header) < 2 or not len(table):
        raise InputError(f"{table.source} needs a header, a column of gene names and a column of statistics.")
    if len(table) * len(table.header) > MOST_SIGNATURE_VALUES:
        raise InputError(f"{table.source} has over {MOST_SIGNATURE_VALUES:,} values, the limit. Split it.")
    columns, source = result_columns(table), table.source
    audit.note(roles_note(table, gene=columns.gene, symbol=columns.symbol, **columns.roles))
    names, roles = table.text(columns.gene), dict(columns.roles)
    if columns.symbol is not None:
        symbols |= zip(names, table.text(columns.symbol), strict=True)
    labels, owner = (
        table.labels(roles.pop("contrast")) if "contrast" in roles else ([""], np.zeros(len(table)))
    )
    values = numbers_of(table, columns.contrasts or list(roles.values()), names, audit)
    for number, label in enumerate(labels):
        rows = np.flatnonzero(owner == number)
        genes, own = check_gene_names([names[i] for i in rows], values[rows], source, audit)
        genes, own = merge_repeats(genes, own, duplicates, "gene", source, audit)
        if roles:
            yield label, _of_tool(genes, dict(zip(roles, own.T, strict=True)), source)
            continue
        if not (own < 0).any() and (own > 1).any():
            raise InputError(
                f"{source} has no negative value, so it holds no signed statistics. Give counts or levels as "
                "`expression`, and fold changes as logs."
            )
        audit.note(
            f"{source}: each of its {own.shape[1]} columns of numbers is a contrast's signed statistic."
        )
        for i, statistics in zip(columns.contrasts, np.ascontiguousarray(own.T), strict=True):
            yield str(table.title(i)), _Result(genes, statistics)


def _of_tool(genes: list[str], columns: dict[str, np.ndarray], source: str) -> _Result:
    changes, statistics, rates = (columns.get(role) for role in ("change", "statistic", "q_value"))
    p_values = columns.get("p_value", rates)
    if p_values is not None and ((p_values < 0) | (p_values > 1)).any():
        raise InputError(
            f"{source}: its p-values are not all between 0 and 1. Name their column as `p_value`."
        )
    if changes is not None and statistics is not None and not (statistics < 0).any() and (changes < 0).any():
        statistics = np.sign(changes) * np.sqrt(statistics)  # F, or a likelihood ratio
    elif changes is not None and statistics is None:
        statistics = changes if p_values is None else np.sign(changes) * -ndtri(p_values.clip(min=1e-300) / 2)
    elif changes is not None and statistics is not None and np.mean(changes * statistics < 0) > MOSTLY:
        raise InputError(
            f"{source}: its statistic and its fold change have opposite signs. Write `statistic: none`."
        )
    assert statistics is not None
    if rates is None and p_values is not None:
        rates = q_values(p_values)
    return _Result(genes, statistics, changes, p_values, rates, columns.get("mean_count"))


def _joined(
    source: str, results: dict[str, _Result], symbols: dict[str, str], aliases: Aliases, audit: Audit
) -> ReadSignatures:
    if empty := [name for name, one in results.items() if not np.nan_to_num(one.statistics).any()]:
        if len(empty) == len(results):
            raise InputError(f"{source} has no gene that changes: its statistics are all 0 or empty.")
        audit.warn(f"{source}: no gene changes in {examples(empty)}, so its ranking means nothing.")
    lists = {id(one.genes): one.genes for one in results.values()}
    named = {gene for genes in lists.values() for gene in genes}
    hits = {name for name, one in results.items() if one.has_only_changed_genes}
    others: set[str] = set()
    if hits:
        seen = {aliases.id(name) for gene in named for name in (gene, symbols.get(gene, gene))}
        others = {
            one for id_, one in aliases.symbols.items() if id_ not in seen and not one.startswith("LOC")
        }
        if not others and any(
            len(results[name].genes) == len(named) and not np.ptp(np.sign(results[name].statistics))
            for name in hits
        ):
            raise InputError(
                f"{source} lists only genes that changed, and a driver shows against those that did not. Give the "
                "whole table, with 0 for them in a list of 1 and -1; or set `organism`."
            )
        audit.warn(
            f"{source} lists only genes that changed, so all others count as unchanged. The whole table says more."
        )
    counted = [one for one in results.values() if one.mean_counts is not None]
    silent = named if len(counted) == len(results) and not hits else set()
    for one in counted:
        assert one.mean_counts is not None
        least = min(LEAST_COUNT, np.nansum(one.mean_counts) / 1e5)
        silent = silent.difference(np.array(one.genes, object)[~(one.mean_counts < least)])
    if silent:
        audit.note(f"{source}: set aside {len(silent)} genes as not expressed, by their mean counts.")
    genes = sorted((named | others) - silent)
    number = {gene: i for i, gene in enumerate(genes)}
    places = {key: np.array([number.get(gene, -1) for gene in own]) for key, own in lists.items()}

    def spread(result: _Result, values: np.ndarray | None, elsewhere: float = np.nan) -> np.ndarray:
        full = np.full(len(genes) + 1, elsewhere)  # the last place takes the silent genes
        if values is not None:
            full[places[id(result.genes)]] = values
        return full[:-1]

    signatures = {}
    for name, one in results.items():
        statistics = spread(one, one.statistics)
        signatures[name] = Signature(
            spread(one, one.changes),
            np.nan_to_num(statistics) if name in hits else statistics,
            None if one.q_values is None else spread(one, one.q_values),
            basis=WITHOUT if one.q_values is None else WITH_P_VALUES,
        )
    return ReadSignatures(
        source, genes, symbols, signatures, np.array([gene in named for gene in genes]), sorted(silent)
    )
