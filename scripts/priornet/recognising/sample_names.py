"""Where the sheet's samples stand in the expression table."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import takewhile

from priornet.model.names import fold
from priornet.model.sheet import Sheet
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

FILE_NAME = re.compile(r".*[._](bam|sam|cram|tab|sf|txt|tsv|results|counts?|tpm|fpkm|out|h5)")
NAMES_REMEMBERED = 1 << 16
"""Every column of a sheet is tried against the same names."""


def repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


@lru_cache(NAMES_REMEMBERED)
def _as_in_r(name: str) -> str:
    return re.sub(r"^x(?=\d)", "", re.sub(r"\W", ".", fold(name)))


def match_samples(wanted: list[str], present: list[str]) -> list[list[int]]:
    """Each wanted name's places, allowing for case, R's renaming, and the paths of the samples' files."""
    files = [name for name in map(fold, present) if FILE_NAME.fullmatch(name)]
    files = files or [name for name in map(fold, wanted) if FILE_NAME.fullmatch(name)]
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*map(reversed, files), strict=False))
    shared_end = "".join(letters[0] for letters in alike)[::-1]

    def stem(name: str, cut: int, folder_mark: str) -> str:
        """Without its folders, and without so much of the end that all the files share."""
        name = fold(name)
        return _as_in_r(re.split(folder_mark, name.removesuffix(shared_end[-cut:]) if cut else name)[-1])

    stems = [partial(stem, cut=cut, folder_mark=r"[/\\]") for cut in range(len(shared_end) + 1)]
    # R makes dots of the slashes.
    stems += [partial(stem, cut=len(shared_end), folder_mark=r"\.")] if files else []
    spellings: list[Callable[[str], str]] = [str, fold, _as_in_r, *stems]
    places: list[list[int]] = [[] for _ in wanted]
    for spelling in spellings:
        taken = {i for found in places for i in found}
        index = defaultdict(list)
        for i, name in enumerate(present):
            if i not in taken:
                index[spelling(name)].append(i)
        places = [found or index.get(spelling(name), []) for name, found in zip(wanted, places, strict=True)]
        if all(places):
            break
    return places


def count_matches(wanted: list[str], present: list[str]) -> int:
    return sum(map(bool, match_samples(sorted(set(wanted) - {""}), present)))


def picked_samples(
    sheet: Sheet, present: list[str], samples: Iterable[int], source: str, audit: Audit
) -> tuple[Sheet, list[int]]:
    """A sheet row for each place that is picked, so that a repeated column shows as a repeated sample."""
    places = _places(sheet, present, source)
    picked = [i for found in places for i in found]
    if rest := [present[i] for i in sorted(set(samples) - set(picked))]:
        audit.warn(
            f"{source}: {len(rest)} samples are not in the sample sheet, so not used: {examples(rest, 50)}."
        )
    return sheet.take([row for row, found in enumerate(places) for _ in found]), picked


def _places(sheet: Sheet, present: list[str], source: str) -> list[list[int]]:
    """Where each sample stands among the names of the expression table."""
    places = match_samples(sheet.samples, present)
    if absent := [name for name, found in zip(sheet.samples, places, strict=True) if not found]:
        raise InputError(
            f"{sheet.source}: {len(absent)} of its {len(places)} samples are not in {source}: "
            f"{examples(absent)}. That table has {examples(present)}. Use the same names in both."
        )
    picked = [i for found in places for i in found]
    if len(set(picked)) < len(picked):
        rivals = repeated([present[i] for i in picked])
        raise InputError(f"{sheet.source}: several rows match the sample {examples(rivals)}. Keep one.")
    if rivals := [present[i] for found in places if len({present[i] for i in found}) > 1 for i in found]:
        raise InputError(
            f"{sheet.source}: {examples(rivals)} of {source} match one sample. Use the exact names."
        )
    return places
