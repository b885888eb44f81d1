# In: the networks and assessments of the tasks in config/benchmark.yaml, which the other rules make.
# Out: results/benchmark/{leaderboard,drivers,folds,inputs}.tsv, the plots, and a section of the report.

from priornet.benchmark.tasks import driver_tasks


rule simulate_task:
    input:
        STARTED,
    output:
        **{
            table: SIMULATED.replace("{table}", table)
            for table in ("expression", "samples", "regulators", "reference")
        },
    log:
        "logs/benchmark/simulated/{simulation}.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(5),
    params:
        seed=CONFIG.seed,
        code=code("simulate_task"),
    script:
        "../scripts/simulate_task.py"


rule list_inputs:
    input:
        lambda w: [located(path) for name in SETTINGS.runs for path in SETTINGS.datasets[name].data_files()],
    output:
        "results/benchmark/inputs.tsv",
    log:
        "logs/benchmark/list_inputs.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        rows=lambda w: [task_inputs(run) for run in SETTINGS.runs.values()],
    script:
        "../scripts/list_inputs.py"


rule judge_drivers:
    input:
        rules.learn_atlas.output,
    output:
        table="results/benchmark/drivers.tsv",
        rows="work/benchmark/drivers.pickle",
    log:
        "logs/benchmark/judge_drivers.log",
    localrule: True
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(3500),
        runtime=minutes(20),
    params:
        tasks=driver_tasks(CONFIG),
        own_files=CONFIG.resources,
        code=code("judge_drivers"),
    script:
        "../scripts/judge_drivers.py"


rule leaderboard:
    input:
        drivers=[rules.judge_drivers.output.rows] if driver_tasks(CONFIG) else [],
        runs=lambda w: [
            path for one in benchmark_runs() for path in (one["assessed"], *one["unjudged"].values()) if path
        ],
    output:
        leaderboard=report(
            "results/benchmark/leaderboard.tsv", caption="captions/leaderboard.rst", category="Benchmark"
        ),
        folds="results/benchmark/folds.tsv",
        plots=directory("work/benchmark/leaderboard/plots"),
        section="work/benchmark/leaderboard/section.html",
    log:
        "logs/benchmark/leaderboard.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory(700, 2),
        runtime=minutes(5),
    params:
        runs=lambda w: benchmark_runs(),
        code=code("leaderboard") + fingerprint(*TEMPLATES),
    script:
        "../scripts/leaderboard.py"
