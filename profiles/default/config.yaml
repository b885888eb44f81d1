# Snakemake reads this on every run; the command line overrides it.
scheduler: greedy # the default solver costs five times as much for each job
rerun-incomplete: true
