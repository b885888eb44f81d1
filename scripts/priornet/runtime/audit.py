"""The record of how the inputs were read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from priornet.runtime.errors import InputError
from priornet.runtime.logs import log


@dataclass
class Audit:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    names: list[tuple[str, str, str, str]] = field(default_factory=list)
    """A row per gene name met: source, name, status, detail."""

    def note(self, text: str) -> None:
        self.notes.append(text)

    def warn(self, text: str) -> None:
        self.warnings.append(text)

    def extend(self, other: "Audit") -> None:
        for part, lines in vars(other).items():
            getattr(self, part).extend(lines)

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Note a refusal and carry on, so that the user hears of every problem at once."""
        try:
            yield
        except InputError as error:
            self.problems.append(str(error))

    def text(self) -> str:
        return "".join(f"{line}\n" for line in [*(f"Warning: {text}" for text in self.warnings), *self.notes])

    def announce(self, prefix: str = "") -> None:
        for text in self.notes:
            log.info("%s%s", prefix, text)
        for text in self.warnings:
            log.warning("%sWarning: %s", prefix, text)
