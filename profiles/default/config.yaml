# Snakemake reads this on every run, beside any --profile; the command line overrides it.
scheduler: greedy # the default solver costs five times as much for each job
rerun-incomplete: true
nolock: true # Snakemake's lock outlives a killed run, so the workflow holds one that does not
