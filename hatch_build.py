"""Puts the workflow inside the wheel. An editable install finds it in the clone."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

WORKFLOW = ("Snakefile", "scripts/*.py", "rules", "config", "envs", "profiles", "resources/example")


class WorkflowHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for pattern in WORKFLOW if version != "editable" else ():
            for path in Path(self.root).glob(pattern):
                build_data["force_include"][str(path)] = f"priornet/workflow/{path.relative_to(self.root)}"
