from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/lookups.smk"
include: "rules/resources.smk"
include: "rules/prepare.smk"
include: "rules/priors.smk"
include: "rules/infer.smk"
include: "rules/assess.smk"
include: "rules/report.smk"


rule all:
    """Every data set in the config, or the bundled example."""
    default_target: True
    input:
        "results/report.html",
