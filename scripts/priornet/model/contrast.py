"""A comparison of two conditions."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Contrast:
    """In the sheet's own spellings. An effect is case minus control."""

    column: str
    case: str
    control: str
    within: dict[str, str] = field(default_factory=dict)
    """The label that a sample must have in each of these columns."""
    between: "Contrast | None" = None
    """If set, the effect is that in its case minus that in its control: an interaction."""

    @property
    def headings(self) -> list[str]:
        return [self.column, *self.within, *(self.between.headings if self.between else ())]

    def __str__(self) -> str:
        text = f"{self.case} against {self.control}"
        if self.between:
            text += f", in {self.between.case} as compared with {self.between.control}"
        return text + "".join(f", where {heading} is {label}" for heading, label in self.within.items())
