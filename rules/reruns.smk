# What decides that a job runs again: the contents of the user's files, the settings and the code. Dates do not.

from hashlib import sha256

from priornet.benchmark.tasks import SIMULATED


def code(script, *modules):
    """A parameter that changes with the library code that a rule runs, and so reruns it."""
    return fingerprint(ROOT / "scripts" / f"{script}.py", *map(module_file, modules))


def is_users(path):
    return path not in PUBLIC_FILES and not path.startswith(SIMULATED.partition("{")[0])


def undated(paths):
    return [ancient(path) if is_users(path) else path for path in paths]


def contents(paths):
    try:
        return [checksum(path) for path in paths if is_users(path)]
    except OSError as error:
        raise WorkflowError(f"{error.filename} cannot be read: {error.strerror}.") from None


def own_resources():
    return contents(map(os.path.expanduser, CONFIG.resources.values()))


def digest(*parts):
    return sha256(repr(parts).encode()).hexdigest()[:16]


def data_origin(name):
    """Later steps carry their origin too, so that each is judged right after a run that stopped half way."""
    dataset = SETTINGS.datasets[name]
    settings = dataset.model_dump(exclude={"references", "bootstrap", "methods"})
    public = own_resources(), dataset.species() and SETTINGS.edition_of(name)
    return digest(settings, contents(with_companions(dataset.data_files())), public)


def network_origin(name, method):
    return digest(data_origin(name), SETTINGS.owners[name].recipe(method), CONFIG.seed)


def references_origin(name):
    dataset = SETTINGS.datasets[name]
    return digest(data_origin(name), dataset.references, contents(with_companions(dataset.reference_files())))


def results_origin(name):
    dataset = SETTINGS.datasets[name]
    networks = [network_origin(name, method) for method in dataset.all_methods()]
    outside = contents(map(located, outside_tables(name).values()))
    return digest(networks, references_origin(name), dataset.bootstrap, outside)


def results_of(name):
    """Snakemake makes a deleted file again only if a target asks for it."""
    section, parts = f"work/{name}/section.html", expand(
        rules.draw.output[0], dataset=name, part=list(drawn_from(name))
    )
    published = [
        Path("results", name, "figures", one.name) for part in parts for one in Path(part).glob("*.p??")
    ]
    if workflow.is_main_process and not all(map(Path.exists, published)):
        Path(section).unlink(missing_ok=True)
    potentials = rules.apply_atlas if SETTINGS.datasets[name].uses_atlas else rules.potentials
    return [
        section,
        *parts,
        *expand([*rules.assess.output, *rules.find_drivers.output], dataset=name),
        *expand(rules.gather.output, dataset=name, method=SETTINGS.datasets[name].all_methods()),
        *expand(potentials.output, dataset=name, kind=sorted(set(built_priors(name)) - {"p-link"})),
    ]
