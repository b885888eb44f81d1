"""From config/benchmark.yaml and the user's `benchmark` key to the data sets that are run."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from priornet.benchmark.runs import Kind, Run
from priornet.configuration.config import Config, parse_config
from priornet.configuration.dataset import NO_PRIOR, DatasetConfig
from priornet.methods.options import Strict
from priornet.methods.registry import METHODS
from priornet.runtime.errors import refuse, suggest
from priornet.runtime.files import read_yaml
from priornet.sources.tables import FOLDS

FOLD = "{fold}"
SIMULATED = "work/benchmark/simulated/{simulation}/{table}.tsv"
DRIVER_TASKS = ("tf-perturbations", "dexamethasone", "airway", "lcl")
"""These judge the vertebrates' potentials and drivers, and run no method."""
WITHOUT_PRIOR = "correlation"
"""The baseline that every task can run."""


class Task(Strict):
    kind: Kind
    note: str
    dataset: dict[str, Any]
    folds: int | None = None
    target_folds: str | None = None
    simulation: str | None = None


@dataclass(frozen=True)
class Planned:
    run: Run
    config: Config
    """Its one data set has the task's name."""

    @property
    def dataset(self) -> DatasetConfig:
        return self.config.datasets[self.run.task]


def plan_runs(user: Config, path: Path) -> list[Planned]:
    """The user's seed, job sizes and methods' options apply to all tasks; the user's edition to their own."""
    bundled = read_yaml(path)
    tasks = {name: Task(**task) for name, task in bundled["tasks"].items()}
    wanted = user.benchmark
    refuse(
        [
            f"benchmark.datasets: '{name}' is a bundled task. Choose another name."
            for name in wanted.datasets
            if name in tasks
        ]
    )
    for name, own in wanted.datasets.items():
        dataset = own.model_dump() | {"methods": [*own.methods, WITHOUT_PRIOR]}
        tasks[name] = Task(kind="own", note="A task from the config.", dataset=dataset)
    refuse(_problems(user, tasks))
    shared = user.model_dump(include={"seed", "genes_per_job", "chains_per_job", "methods"})
    shared["methods"] = bundled["methods"] | shared["methods"]
    planned = []
    for name, task in tasks.items():
        if wanted.tasks is None or name in wanted.tasks or task.kind == "own":
            edition = user.edition if task.kind == "own" else "pinned"
            for fold in range(1, task.folds + 1) if task.folds else [None]:
                planned.append(_plan(name, task, fold, user, shared | {"edition": edition}))
    if not planned and not driver_tasks(user):
        refuse(
            ["benchmark.tasks is empty. Name a task, add one under benchmark.datasets, or remove the key."]
        )
    return planned


def driver_tasks(user: Config) -> list[str]:
    return [name for name in DRIVER_TASKS if user.benchmark.tasks is None or name in user.benchmark.tasks]


def _plan(name: str, task: Task, fold: int | None, user: Config, shared: dict[str, Any]) -> Planned:
    dataset = _in_fold(task.dataset, fold) | _simulated_files(task)
    target_folds = {f"fold-{number}": number for number in range(1, FOLDS + 1) if task.target_folds}
    for label, number in target_folds.items():
        dataset["references"][label] = _in_fold(task.target_folds, number)
    if user.benchmark.methods:
        usable = [
            one
            for one in user.benchmark.methods
            if dataset.get("prior") not in (None, NO_PRIOR) or not _needs_prior(user, one)
        ]
        dataset["methods"] = usable or [WITHOUT_PRIOR]
    outside = {
        tool: _in_fold(tables[name], fold)
        for tool, tables in user.benchmark.outside.items()
        if name in tables
    }
    run = Run(name, task.kind, task.note, fold, target_folds, outside)
    return Planned(run, parse_config(shared | {"datasets": {name: dataset}}))


def _needs_prior(user: Config, name: str) -> bool:
    method = user.method(name)
    return method.without_prior is not None or method.options.control == "shuffled-prior"


def _in_fold(value: Any, fold: int | None) -> Any:
    """A copy, with the fold's number in its paths."""
    if isinstance(value, dict):
        return {key: _in_fold(item, fold) for key, item in value.items()}
    if isinstance(value, str) and fold is not None:
        return value.replace(FOLD, str(fold))
    return value


def _simulated_files(task: Task) -> dict[str, Any]:
    if task.simulation is None:
        return {}
    files: dict[str, Any] = {
        table: SIMULATED.format(simulation=task.simulation, table=table)
        for table in ("expression", "samples", "regulators")
    }
    if task.kind != "no-regulation":
        truth = SIMULATED.format(simulation=task.simulation, table="reference")
        files["references"] = {"truth": truth}
    return files


def _problems(user: Config, tasks: dict[str, Task]) -> list[str]:
    wanted = user.benchmark
    problems = [
        f"benchmark.tasks: there is no task '{name}'. {suggest(name, [*tasks, *DRIVER_TASKS])}"
        for name in wanted.tasks or []
        if name not in (*tasks, *DRIVER_TASKS)
    ]
    problems += [
        f"benchmark.datasets.{name} needs `references` to be judged by."
        for name, own in wanted.datasets.items()
        if not own.references
    ]
    for tool, tables in wanted.outside.items():
        key = f"benchmark.outside.{tool}"
        if tool in METHODS or tool in user.methods:
            problems.append(f"{key}: a method has this name. Choose another.")
        for name, path in tables.items():
            if name not in tasks:
                problems.append(f"{key}: there is no task '{name}'. {suggest(name, tasks)}")
            elif tasks[name].kind == "no-regulation":
                problems.append(f"{key}: {name} has no true edges to judge a ranking by. Leave it out.")
            elif FOLD in path and not tasks[name].folds:
                problems.append(f"{key}: {name} is run only once. Give one table, without {FOLD}.")
            elif FOLD not in path and FOLD in str(tasks[name].dataset.get("expression")):
                problems.append(f"{key}: each fold of {name} has its own data. Put {FOLD} in the path.")
    return problems
