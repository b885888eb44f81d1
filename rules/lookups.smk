# Functions from a job's wildcards to its files and parameters.

from dataclasses import asdict

from priornet.configuration.tables import RESOURCE, RESOURCE_TABLE
from priornet.reading.formats import companions
from priornet.model.dataset import Size
from priornet.running.jobs import job_count
from priornet.configuration.settings import BENCHMARK_SECTION
from priornet.sources.organisms import ORGANISMS, knowledge_files


def located(path):
    """The file behind a path in the config."""
    if path.startswith(RESOURCE):
        return RESOURCE_TABLE.format(table=path.removeprefix(RESOURCE))
    return os.path.expanduser(path)


def dataset_of(wildcards):
    return SETTINGS.datasets[wildcards.dataset]


def per_method(file):
    return lambda w: [file.format(dataset=w.dataset, method=name) for name in dataset_of(w).all_methods()]


def downloaded(key):
    """A file of the catalogue, or the user's own in its place."""
    return os.path.expanduser(CONFIG.resources.get(key, DOWNLOAD.format(key=key)))


def of_organism(pattern, name, **more):
    return pattern.format(
        organism=SETTINGS.datasets[name].species(), edition=SETTINGS.edition_of(name), **more
    )


def knowledge_of(name, *parts):
    """All of these parts, or none if the organism lacks one."""
    if not SETTINGS.datasets[name].knows(*parts):
        return []
    return [of_organism(KNOWLEDGE, name, part=part) for part in parts]


def knowledge_inputs(wildcards):
    earlier = {"names": {}, "links": {"aliases": "names", "go": "go"}}.get(
        wildcards.part, {"aliases": "names"}
    )
    files = {role: downloaded(key) for role, key in knowledge_files(**wildcards).items()}
    files = dict(zip(files, undated(files.values())))
    return files | {role: KNOWLEDGE.format(**dict(wildcards, part=part)) for role, part in earlier.items()}


def with_companions(paths):
    return [str(file) for path in map(located, paths) for file in (path, *companions(Path(path)))]


def entries(tables):
    """Tables of the config as the loader takes them."""

    def with_files(entry):
        inner = {key: with_files(value) for key, value in entry.items() if isinstance(value, dict)}
        return entry | inner | {"path": located(entry["path"])}

    return {name: with_files(table.entry()) for name, table in tables.items()}


def data_for(name, method):
    """The data set with the prior that this method uses."""
    kind = SETTINGS.datasets[name].built_prior(SETTINGS.owners[name].method(method))
    return WITH_PRIOR.format(dataset=name, kind=kind) if kind else f"work/{name}/data.pickle"


def source_of_targets(name):
    """The method whose edges stand in for a prior, if any."""
    dataset = SETTINGS.datasets[name]
    return [] if dataset.has_knowledge else dataset.methods[:1]


def built_priors(name):
    dataset = SETTINGS.datasets[name]
    return sorted(
        {
            dataset.built_prior(SETTINGS.owners[name].method(method))
            for method in [*dataset.all_methods(), "prior-only"]
        }
        - {None}
    )


def prior_sections(wildcards):
    name = wildcards.dataset
    return [
        (
            of_organism(rules.learn_p_link.output.section, name)
            if kind == "p-link"
            else rules.potentials.output.section.format(dataset=name, kind=kind)
        )
        for kind in built_priors(name)
    ]


def drawn_from(name):
    """The parts of a data set's figures, with the files that each shows."""
    dataset = SETTINGS.datasets[name]
    parts = {
        "networks": expand(rules.gather.output.network, dataset=name, method=dataset.all_methods()),
        "findings": expand(rules.find_drivers.output.findings, dataset=name),
    }
    if dataset.signatures:
        return {}
    if dataset.references:
        parts["assessments"] = expand(rules.assess.output.assessed, dataset=name)
    return parts


def download_records(wildcards):
    """Where each public file behind a data set came from, and when."""
    name, dataset = wildcards.dataset, dataset_of(wildcards)
    keys = [
        key
        for path in dataset.files()
        if path.startswith(RESOURCE)
        for key in TABLES[path.removeprefix(RESOURCE)].files
    ]
    parts = ["names"] + [
        part
        for kind in built_priors(name)
        for part in ("go", "links" if kind == "p-link" else "regulation")
        if not dataset.uses_atlas
    ]
    for part in parts if dataset.species() else []:
        keys += knowledge_files(dataset.species(), SETTINGS.edition_of(name), part).values()
    return [downloaded(key) + ("" if key in CONFIG.resources else ".json") for key in sorted(set(keys))]


def checked(wildcards):
    return f"work/{SETTINGS.group_of(wildcards.dataset)}.checked.json"


def checked_size(wildcards):
    """None until the inputs have been checked."""
    path = Path(checked(wildcards))
    size = json.loads(path.read_bytes()).get(wildcards.dataset) if path.exists() else None
    return size and Size(**size)


def saved_references(name):
    return [f"work/{name}/references.pickle"] if SETTINGS.datasets[name].references else []


def method_of(wildcards):
    return SETTINGS.owners[wildcards.dataset].method(wildcards.method)


def recipe(wildcards):
    return SETTINGS.owners[wildcards.dataset].recipe(wildcards.method)


def batches(wildcards):
    checkpoints.check_inputs.get(group=SETTINGS.group_of(wildcards.dataset))  # no batch is known before this
    method = method_of(wildcards)
    count = job_count(CONFIG, method, checked_size(wildcards))
    return expand(BATCH, tasks=method.tasks, batch=range(1, count + 1), batches=count, **wildcards)


def paper_runs(paper):
    return [
        SETTINGS.descriptions[name]
        | {
            "assessed": rules.assess.output.assessed.format(dataset=name),
            "networks": {
                method: rules.gather.output.network.format(dataset=name, method=method)
                for method in SETTINGS.methods_of(name)
            },
        }
        for name in SETTINGS.groups[paper]
    ]


def paper_inputs(paper):
    return [path for run in paper_runs(paper) for path in (run["assessed"], *run["networks"].values())]


def outside_tables(name):
    return SETTINGS.runs[name].outside if name in SETTINGS.runs else {}


def benchmark_runs():
    """A run without references has nothing to assess, so its networks are counted."""
    runs = []
    for name, run in SETTINGS.runs.items():
        one = {"run": asdict(run), "assessed": None, "unjudged": {}}
        if SETTINGS.datasets[name].references:
            one["assessed"] = rules.assess.output.assessed.format(dataset=name)
        else:
            for method in SETTINGS.methods_of(name):
                one["unjudged"][method] = rules.gather.output.network.format(dataset=name, method=method)
        runs.append(one)
    return runs


def task_inputs(run):
    dataset = SETTINGS.datasets[run.dataset]
    files = {role: located(table.path) for role, table in dataset.tables().items()}
    roles = ("expression", "samples", "regulators", "prior", "known")
    return {"task": run.task, "fold": run.fold, "scale": dataset.scale or "log"} | {
        role: files.get(role) for role in roles
    }


def sections(requested):
    """The report's sections that this run is asked for, or else those that earlier runs left."""
    targets = set(workflow.dag_settings.targets)
    papers = [name for name in ("lo2012", "gao2011") if targets & {name, "paper"}]
    own = not (papers or "benchmark" in targets) or "all" in targets
    wanted = {name: own for name in CONFIG.datasets} | {
        f"paper/{name}": name in papers for name in ("lo2012", "gao2011")
    }
    wanted[BENCHMARK_SECTION] = "benchmark" in targets
    paths = {name: f"work/{name}/section.html" for name, asked in wanted.items() if asked == requested}
    return {name: path for name, path in paths.items() if requested or Path(path).exists()}
