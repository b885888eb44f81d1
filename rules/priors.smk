# In: an organism's downloads, and a checked data set.
# Out: the data set with a built prior, and that prior's tables in results/<dataset>/prior/ or results/priors/.

KNOWLEDGE = "work/priors/{organism}-{edition}/{part}.pickle"
P_LINK = "priors/{organism}-{edition}"
ATLAS_SOURCES = module_file("priornet.sources.library").with_name("atlas_sources.tsv")
WITH_PRIOR = "work/{dataset}/prior/{kind}.pickle"
POTENTIALS = {
    "data": WITH_PRIOR,
    "section": "work/{dataset}/prior/{kind}.html",
    "summary": "results/{dataset}/prior/{kind}/summary.json",
    "coefficients": "results/{dataset}/prior/{kind}/coefficients.tsv",
}


wildcard_constraints:
    organism="|".join(ORGANISMS),
    edition="current|pinned",


rule knowledge:
    input:
        unpack(knowledge_inputs),
    output:
        KNOWLEDGE,
    log:
        "logs/priors/{organism}-{edition}/{part}.log",
    wildcard_constraints:
        part="names|go|links|regulation",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, 1),
        runtime=minutes(10, 0.01),
    params:
        origin=lambda w: own_resources(),
        code=code("knowledge"),
    script:
        "../scripts/knowledge.py"


rule potentials:
    input:
        data=rules.prepare.output.data,
        reading=rules.prepare.output.reading,
        public=lambda w: knowledge_of(w.dataset, "names", "go", "regulation"),
        checked=lambda w: ancient(checked(w)),
    output:
        **POTENTIALS,
        training="results/{dataset}/prior/{kind}/training_pairs.tsv",
    log:
        "logs/{dataset}/prior/{kind}.log",
    wildcard_constraints:
        kind="regulatory-potential(-2011)?",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, 2, pair_bytes=24),
        runtime=minutes(15, 0.1),
    params:
        seed=CONFIG.seed,
        origin=lambda w: data_origin(w.dataset),
        code=code("potentials"),
    script:
        "../scripts/potentials.py"


rule learn_atlas:
    """Its downloads and its result go into the shared cache, so only the first folder has anything to do."""
    input:
        STARTED,
    output:
        "work/priors/atlas.json",
    log:
        "logs/priors/atlas.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500),
        runtime=minutes(30),
    params:
        own_files=CONFIG.resources,
        origin=lambda w: own_resources(),
        code=code("learn_atlas") + fingerprint(ATLAS_SOURCES),
    script:
        "../scripts/learn_atlas.py"


rule apply_atlas:
    input:
        data=rules.prepare.output.data,
        reading=rules.prepare.output.reading,
        atlas=rules.learn_atlas.output,
        checked=lambda w: ancient(checked(w)),
    output:
        **POTENTIALS,
    log:
        "logs/{dataset}/prior/{kind}.log",
    wildcard_constraints:
        dataset="|".join(re.escape(name) for name, one in SETTINGS.datasets.items() if one.uses_atlas) or "$^",
        kind="regulatory-potential",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500, 2),
        runtime=minutes(10, 0.1),
    params:
        organism=lambda w: dataset_of(w).organism,
        own_files=CONFIG.resources,
        origin=lambda w: data_origin(w.dataset),
        code=code("apply_atlas"),
    script:
        "../scripts/apply_atlas.py"


ruleorder: apply_atlas > potentials


rule learn_p_link:
    input:
        public=expand(KNOWLEDGE, part=["names", "go", "links"], allow_missing=True),
        benchmarks=lambda w: [located(RESOURCE + name) for name in ORGANISMS[w.organism].p_link_checks],
    output:
        model=f"work/{P_LINK}/p_link.pickle",
        section=f"work/{P_LINK}/p_link.html",
        summary=f"results/{P_LINK}/summary.json",
        scores=f"results/{P_LINK}/log_likelihood_scores.tsv",
        distribution=f"results/{P_LINK}/distribution.tsv",
        figure=multiext(f"results/{P_LINK}/p_link", ".png", ".pdf"),
    log:
        f"logs/{P_LINK}/p_link.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(1500, 10),
        runtime=minutes(15, 0.1),
    params:
        seed=CONFIG.seed,
        origin=lambda w: own_resources(),
        code=code("learn_p_link"),
    script:
        "../scripts/learn_p_link.py"


rule apply_p_link:
    input:
        data=rules.prepare.output.data,
        model=lambda w: of_organism(rules.learn_p_link.output.model, w.dataset),
        checked=lambda w: ancient(checked(w)),
    output:
        WITH_PRIOR,
    log:
        "logs/{dataset}/prior/{kind}.log",
    wildcard_constraints:
        kind="p-link",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(700, 4, pair_bytes=24),
        runtime=minutes(10, 0.1),
    params:
        origin=lambda w: data_origin(w.dataset),
        code=code("apply_p_link"),
    script:
        "../scripts/apply_p_link.py"
