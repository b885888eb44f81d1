# In: a data set's own files.
# Out: work/<dataset>/data.pickle, and work/<group>.checked.json once every input has passed its checks.

from priornet.configuration.config import Reading


rule prepare:
    """Problems are stored, not raised, so that check_inputs can list those of all data sets at once."""
    input:
        unpack(own_inputs),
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
        reading=lambda w: dataset_of(w).model_dump(include=set(Reading.model_fields)),
        code=code("prepare"),
    script:
        "../scripts/prepare.py"


checkpoint check_inputs:
    input:
        data=lambda w: expand("work/{dataset}/data.pickle", dataset=SETTINGS.groups[w.group]),
        reading=lambda w: expand("work/{dataset}/reading.pickle", dataset=SETTINGS.groups[w.group]),
        references=lambda w: [file for name in SETTINGS.groups[w.group] for file in reference_files(name)],
        evidence=lambda w: [file for name in SETTINGS.groups[w.group] for file in evidence(name).values()],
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
                "references": references(name),
                "methods": SETTINGS.methods_of(name),
                "asked_for": SETTINGS.datasets[name].methods,
                "evidence": evidence(name),
                "built_priors": built_priors(name),
            }
            for name in SETTINGS.groups[w.group]
        },
        code=code("check_inputs"),
    script:
        "../scripts/check_inputs.py"
