# In: a data set's networks and its references.
# Out: results/<dataset>/assessment.tsv, the audit of its inputs, and the curves for the report.


rule assess:
    input:
        networks=per_method(rules.gather.output.network),
        data=lambda w: sorted({data_for(w.dataset, method) for method in dataset_of(w).all_methods()}),
        reading=rules.prepare.output.reading,
        references=lambda w: reference_files(w.dataset),
    output:
        table=report(
            "results/{dataset}/assessment.tsv",
            caption="captions/assessment.rst",
            category="{dataset}",
            labels={"result": "assessment"},
        ),
        audit="results/{dataset}/audit.txt",
        names="results/{dataset}/gene_names.tsv",
        assessed="work/{dataset}/assessed.pickle",
    log:
        "logs/{dataset}/assess.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(700, 3),
        runtime=minutes(10, 0.02),
    params:
        methods=lambda w: dataset_of(w).all_methods(),
        references=lambda w: references(w.dataset),
        evidence=lambda w: evidence(w.dataset),
        draws=lambda w: dataset_of(w).bootstrap,
        seed=CONFIG.seed,
        code=code("assess"),
    script:
        "../scripts/assess.py"
