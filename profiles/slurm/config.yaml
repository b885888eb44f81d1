# snakemake --profile profiles/slurm --configfile my.yaml
executor: slurm
jobs: 100
local-cores: 2 # for downloads and the input checks, which run where you start Snakemake
retries: 2 # each retry doubles a job's memory and time
keep-going: true
latency-wait: 30
slurm-status-command: squeue # works without an accounting database
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
# Most clusters want these:
# default-resources:
#   slurm_partition: my-partition
#   slurm_account: my-account
