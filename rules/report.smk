# In: networks and assessments.
# Out: results/<dataset>/figures/, and results/report.html, which needs no other file.

TEMPLATES = sorted(module_file("priornet.report.page").with_name("templates").iterdir())


rule describe:
    """A data set's figures, and its section of the report."""
    input:
        networks=rules.assess.input.networks,
        assessed=rules.assess.output.assessed,
        files=lambda w: [located(path) for path in dataset_of(w).files()],
        priors=prior_sections,
        downloads=download_records,
    output:
        figures=directory("results/{dataset}/figures"),
        section="work/{dataset}/section.html",
    log:
        "logs/{dataset}/describe.log",
    conda:
        ENVIRONMENT
    params:
        methods=rules.assess.params.methods,
        code=code("describe") + fingerprint(*TEMPLATES),
    script:
        "../scripts/describe.py"


rule report:
    input:
        lambda w: list(sections(requested=True).values()),
    output:
        page="results/report.html",
        config="results/config.yaml",
    log:
        "logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        sections=lambda w: sections(requested=True) | sections(requested=False),
        config=lambda w: SETTINGS.as_run(),
        code=code("write_report") + fingerprint(*TEMPLATES),
    script:
        "../scripts/write_report.py"
