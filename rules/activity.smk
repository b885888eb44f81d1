# In: a checked data set; and where nothing was known before, the network of its first method.
# Out: results/<dataset>/{activities,regulators,contrasts,groups,signatures,driver_targets}.tsv


rule find_drivers:
    input:
        data=lambda w: data_for(w.dataset, "prior-only"),
        network=lambda w: expand(rules.gather.output.network, method=source_of_targets(w.dataset), **w),
        checked=lambda w: ancient(checked(w)),
    output:
        activities="results/{dataset}/activities.tsv",
        regulators=report(
            "results/{dataset}/regulators.tsv",
            caption="captions/drivers.rst",
            category="{dataset}",
            labels={"result": "drivers"},
        ),
        contrasts="results/{dataset}/contrasts.tsv",
        groups="results/{dataset}/groups.tsv",
        signatures="results/{dataset}/signatures.tsv",
        driver_targets="results/{dataset}/driver_targets.tsv",
        findings="work/{dataset}/findings.pickle",
    log:
        "logs/{dataset}/find_drivers.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1000, 4),
        runtime=minutes(5, 0.01),
    params:
        origin=lambda w: [
            network_origin(w.dataset, one) for one in ["prior-only", *source_of_targets(w.dataset)]
        ],
        code=code("find_drivers"),
    script:
        "../scripts/find_drivers.py"
