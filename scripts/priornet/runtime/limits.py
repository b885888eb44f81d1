"""The largest expression table and built prior that priornet takes."""

from priornet.runtime.errors import InputError

MOST_GENES, MOST_SAMPLES = 60_000, 20_000
MOST_ROWS = 250_000
"""Of a table as it comes, before the genes that are not expressed are set aside. GENCODE has 78,000."""
MOST_CELLS = 500_000
MOST_UNPOOLED = 2000
"""Up to this many cells, each is a sample."""
MOST_BUILT_PAIRS = 200_000_000
MOST_SIGNATURE_VALUES = 100_000_000


def check_size(source: str, genes: int, samples: int) -> None:
    if genes > MOST_GENES or samples > MOST_SAMPLES:
        raise InputError(
            f"{source} has {genes:,} genes and {samples:,} samples; the limit is {MOST_GENES:,} genes and "
            f"{MOST_SAMPLES:,} samples. The expression values and gene correlations would take an estimated "
            f"{genes * (4 * samples + genes) * 8e-9:,.1f} GB. Restrict the table to the genes that vary, "
            "and pool or subsample the samples."
        )


def check_shape(source: str, rows: int, columns: int) -> None:
    """Before a table is copied or read whole, when it could still run either way."""
    if max(rows, columns) > MOST_ROWS or min(rows, columns) > MOST_SAMPLES + 10:  # with room for annotations
        check_size(source, rows, columns)


def check_cells(source: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(
            f"{source} has {cells:,} cells; the limit is {MOST_CELLS:,}. At 2000 genes seen in each, they would "
            f"take an estimated {cells * 2000 * 8e-9:,.0f} GB. Subsample the cells, or run each tissue on its own."
        )


def built_prior_problems(pairs: int) -> list[str]:
    if pairs <= MOST_BUILT_PAIRS:
        return []
    return [
        f"A built prior is limited to {MOST_BUILT_PAIRS:,} pairs; these {pairs:,} would take an estimated "
        f"{pairs * 1e-8:.1f} GB in every job. Restrict `regulators`, or the genes."
    ]
