"""What one run works on: the user's config, or else the bundled example."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from priornet.benchmark.runs import Run
from priornet.benchmark.tasks import plan_runs
from priornet.configuration.config import Config, parse_config
from priornet.configuration.dataset import BUILT_PRIORS, DatasetConfig
from priornet.configuration.tables import RESOURCE, RESOURCE_TABLE
from priornet.runtime.errors import refuse, suggest, without_password
from priornet.runtime.files import read_yaml
from priornet.sources.organisms import usable_edition
from priornet.sources.tables import TABLES

PAPER_RUNS = "paper/runs/"
PAPER_DRAWS = 200
BENCHMARK_SECTION = "benchmark/leaderboard"
"""No data set can have this name, though one may be called `benchmark`."""
EXAMPLE_FILE = re.compile(r"resources/example/.*")


@dataclass(frozen=True)
class Settings:
    config: Config
    datasets: dict[str, DatasetConfig]
    """The user's, and the runs of the papers and of the benchmark."""
    owners: dict[str, Config]
    """The config that each data set is run under."""
    descriptions: dict[str, dict[str, str]]
    groups: dict[str, list[str]]
    """Data sets whose inputs are all checked before any of them runs."""
    runs: dict[str, Run]
    """The benchmark's data sets."""

    @classmethod
    def of(cls, given: Mapping[str, Any], files: Iterable[Path], root: Path) -> "Settings":
        """`root` is the workflow's folder, which need not be the working directory."""
        refuse(
            [text for path in files for text in _repeated_keys(yaml.compose(Path(path).read_bytes()), path)]
        )
        if "datasets" not in given:
            example = _anchored(read_yaml(root / "config/config.yaml"), root)
            given = {**example, **given, "methods": example.get("methods", {}) | (given.get("methods") or {})}
        config = parse_config(given)
        if not config.datasets:
            refuse(["`datasets` is empty. Name a data set under it, with at least its `expression` file."])
        refuse(list(_file_problems(config)))
        owners, descriptions = dict.fromkeys(config.datasets, config), {}
        for name, run in read_yaml(root / "config/paper.yaml").items():
            owners[PAPER_RUNS + name] = _paper_config(name, run, config)
            descriptions[PAPER_RUNS + name] = {"name": name, "data": run["data"], "note": run["note"]}
            if config.paper.reduced:
                descriptions[PAPER_RUNS + name]["note"] += " This reduced run is only a test of the workflow."
        papers = {
            "lo2012": ["e-mtab-412" if config.paper.full_rapamycin else "rapamycin100", "brem"],
            "gao2011": ["syntren", "cell-cycle", "pancreas"],
        }
        groups = {"datasets": list(config.datasets)}
        groups |= {paper: [PAPER_RUNS + name for name in names] for paper, names in papers.items()}
        datasets = {name: owner.datasets[name.removeprefix(PAPER_RUNS)] for name, owner in owners.items()}
        runs = {}
        for planned in plan_runs(config, root / "config/benchmark.yaml"):
            name = planned.run.dataset
            runs[name], datasets[name], owners[name] = planned.run, planned.dataset, planned.config
        groups["benchmark"] = list(runs)
        settings = cls(config, datasets, owners, descriptions, groups, runs)
        resolved = {name: dataset.in_edition(settings.edition_of(name)) for name, dataset in datasets.items()}
        return replace(settings, datasets=resolved)

    def edition_of(self, dataset: str) -> str:
        wanted = self.owners[dataset].edition
        return (
            usable_edition(wanted, self.config.mirror, self.config.resources)
            if self.datasets[dataset].species()
            else wanted
        )

    def group_of(self, dataset: str) -> str:
        return next(group for group, members in self.groups.items() if dataset in members)

    def methods_of(self, dataset: str) -> dict[str, tuple[str, dict[str, Any]]]:
        return {name: self.owners[dataset].recipe(name) for name in self.datasets[dataset].all_methods()}

    def as_run(self, shown: Collection[str]) -> dict[str, Any]:
        """The config with every default filled in, fit to be shared, for the data sets shown."""
        config = self.config.model_dump(exclude_none=True)
        config["datasets"] = {name: one for name, one in config["datasets"].items() if name in shown}
        config["methods"] = {}
        for dataset in config["datasets"]:
            for name, (use, _) in self.methods_of(dataset).items():
                config["methods"][name] = {"use": use, **self.config.method(name).options.model_dump()}
        if BENCHMARK_SECTION in shown:
            for name in self.config.methods:
                use, options = self.config.recipe(name)
                config["methods"].setdefault(name, {"use": use, **options})
        else:
            del config["benchmark"]
        if not config["datasets"]:
            del config["datasets"]  # an empty one would be refused
        if self.config.mirror:
            config["mirror"] = without_password(self.config.mirror)
        return config


def _file_problems(config: Config) -> Iterator[str]:
    paths = {f"datasets.{name}": one.files() for name, one in config.datasets.items()}
    paths |= {f"benchmark.datasets.{name}": one.files() for name, one in config.benchmark.datasets.items()}
    written = {Path(RESOURCE_TABLE.format(table=name)).absolute(): RESOURCE + name for name in TABLES}
    for key, files in (paths | {"resources": list(config.resources.values())}).items():
        for path in (one for one in files if not one.startswith(RESOURCE)):
            file = Path(path).expanduser().absolute()
            if file in written:
                yield f"{key}: priornet writes '{path}' itself. Write `{written[file]}`, or move your own file."
            elif not file.is_file():
                is_prior = re.fullmatch(r"(?i)p.?link|regulatory.?potentials?", path)
                hint = f" {suggest(path, BUILT_PRIORS)}" if is_prior else ""
                yield f"{key}: there is no file '{path}'. Relative paths start at {Path.cwd()}.{hint}"


def _repeated_keys(node: yaml.Node | None, path: Path) -> Iterator[str]:
    """YAML readers silently keep only the last."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if str(key.value) in seen:
            yield f"{path}, line {key.start_mark.line + 1}: the key '{key.value}' is repeated. Merge or rename it."
        seen.add(str(key.value))
        yield from _repeated_keys(value, path)


def _paper_config(name: str, run: dict[str, Any], user: Config) -> Config:
    """The user's seed and job sizes apply; the user's methods and edition do not."""
    changes = run["reduced"] if user.paper.reduced else {}
    methods = changes.get("methods", run["methods"])
    dataset = run["dataset"] | {"bootstrap": PAPER_DRAWS} | changes | {"methods": list(methods)}
    shared = user.model_dump(include={"seed", "genes_per_job", "chains_per_job"})
    return parse_config(shared | {"edition": "pinned", "datasets": {name: dataset}, "methods": methods})


def _anchored(value: Any, root: Path) -> Any:
    if isinstance(value, dict):
        return {key: _anchored(item, root) for key, item in value.items()}
    if isinstance(value, str) and EXAMPLE_FILE.fullmatch(value) and root != Path.cwd():
        return str(root / value)
    return value
