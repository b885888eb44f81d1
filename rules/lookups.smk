# Functions from a job's wildcards to its files and parameters.

from priornet.config import RESOURCE
from priornet.data.dataset import Size
from priornet.jobs import job_count


def code(script, *modules):
    """A parameter that changes with the library code that a rule runs, and so reruns it."""
    return fingerprint(ROOT / "scripts" / f"{script}.py", *map(module_file, modules))


def located(path):
    """The file behind a path in the config."""
    if path.startswith(RESOURCE):
        return f"resources/tables/{path.removeprefix(RESOURCE)}.tsv"
    return os.path.expanduser(path)


def dataset_of(wildcards):
    return SETTINGS.datasets[wildcards.dataset]


def per_method(file):
    return lambda w: [file.format(dataset=w.dataset, method=name) for name in dataset_of(w).all_methods()]


def downloaded(key):
    return f"resources/downloads/{key}"


def checked(wildcards):
    return f"work/{SETTINGS.group_of(wildcards.dataset)}.checked.json"


def size_of(wildcards):
    """Known once the inputs are checked; whatever asks for it waits until then."""
    done = checkpoints.check_inputs.get(group=SETTINGS.group_of(wildcards.dataset))
    return Size(**json.loads(Path(done.output[0]).read_text())[wildcards.dataset])


def reference_files(name):
    return [located(path) for path in SETTINGS.datasets[name].reference_files()]


def references(name):
    return {
        label: one.model_dump()
        | {"path": located(one.path), "negatives": one.negatives and located(one.negatives)}
        for label, one in SETTINGS.datasets[name].references.items()
    }


def method_of(wildcards):
    return CONFIG.method(wildcards.method)


def recipe(wildcards):
    return CONFIG.recipe(wildcards.method)


def batches(wildcards):
    method = method_of(wildcards)
    count = job_count(CONFIG, method, size_of(wildcards))
    return expand(BATCH, tasks=method.tasks, batch=range(1, count + 1), batches=count, **wildcards)


def dataset_files(wildcards):
    dataset = dataset_of(wildcards)
    return [located(path) for path in [*dataset.data_files().values(), *dataset.reference_files()]]
