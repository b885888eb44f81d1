# In: a data set's own files.
# Out: work/<dataset>/data.pickle, and work/<group>.checked.json once every input has passed its checks.

from priornet.configuration.reading import Reading


rule prepare:
    """Problems are stored, not raised, so that check_inputs can list those of all data sets at once."""
    input:
        files=lambda w: undated(with_companions(dataset_of(w).data_files())),
        started=STARTED,
        aliases=lambda w: knowledge_of(w.dataset, "names"),
    output:
        data="work/{dataset}/data.pickle",
        reading="work/{dataset}/reading.pickle",
    log:
        "logs/{dataset}/prepare.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 10),
        runtime=minutes(5, 0.02),
    params:
        tables=lambda w: entries(dataset_of(w).tables())
        | {key: entries(tables) for key, tables in dataset_of(w).named_tables().items()},
        notes=lambda w: dataset_of(w).notes(),
        reading=lambda w: dataset_of(w).model_dump(include=set(Reading.model_fields)),
        origin=lambda w: data_origin(w.dataset),
        code=code("prepare"),
    script:
        "../scripts/prepare.py"


rule read_references:
    """Apart from the other inputs, so that a new reference reruns no inference."""
    input:
        files=lambda w: undated(with_companions(dataset_of(w).reference_files())),
        reading=rules.prepare.output.reading,
    output:
        "work/{dataset}/references.pickle",
    log:
        "logs/{dataset}/read_references.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 10),
        runtime=minutes(5, 0.02),
    params:
        references=lambda w: entries(dataset_of(w).references),
        origin=lambda w: references_origin(w.dataset),
        code=code("read_references"),
    script:
        "../scripts/read_references.py"


checkpoint check_inputs:
    input:
        data=lambda w: expand("work/{dataset}/data.pickle", dataset=SETTINGS.groups[w.group]),
        reading=lambda w: expand("work/{dataset}/reading.pickle", dataset=SETTINGS.groups[w.group]),
        references=lambda w: [file for name in SETTINGS.groups[w.group] for file in saved_references(name)],
    output:
        "work/{group}.checked.json",
    log:
        "logs/{group}.check_inputs.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500, 10),
        runtime=minutes(5, 0.01),
    params:
        datasets=lambda w: {
            name: {
                "references": saved_references(name),
                "methods": SETTINGS.methods_of(name),
                "asked_for": SETTINGS.datasets[name].methods,
                "built_priors": built_priors(name),
                "is_sparse": SETTINGS.datasets[name].uses_atlas,
            }
            for name in SETTINGS.groups[w.group]
        },
        origin=lambda w: [references_origin(name) for name in SETTINGS.groups[w.group]],
        code=code("check_inputs"),
    script:
        "../scripts/check_inputs.py"
