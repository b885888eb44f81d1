"""A table as the config or a call gives it: where it is, and what the user says of its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml


@dataclass(frozen=True)
class Entry:
    key: str
    path: str | None = None
    """None for a table in memory."""
    says: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def split(cls, key: str, given: Any) -> tuple["Entry", Any]:
        """The entry, and its path or object."""
        says = dict(given) if isinstance(given, Mapping) else {"path": given}
        content = says.pop("path")
        return cls(key, str(content) if isinstance(content, str | Path) else None, says), content

    @property
    def source(self) -> str:
        return self.path or self.key

    def line(self, **added: Any) -> str:
        """What to write in the config, or in the call, to settle a doubt."""
        says = {**self.says, **added}
        if self.path is None:
            return f"`{self.key}={{'path': table, {repr(says)[1:]}`"
        entry = {"path": self.path, **says}
        typed = yaml.safe_dump(
            entry, default_flow_style=True, sort_keys=False, allow_unicode=True, width=10**6
        )
        return f"`{self.key}: {typed.strip()}`"
