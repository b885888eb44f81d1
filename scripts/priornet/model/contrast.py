"""A comparison of two conditions."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Contrast:
    """In the sheet's own spellings. An effect is case minus control."""

    column: str
    case: str
    control: str
