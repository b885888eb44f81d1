# snakemake --profile profiles/cluster --configfile my.yaml
# For any scheduler with a submit command that prints the job's id. This one is for PBS; edit it for yours.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  qsub -V -N priornet -j oe -o logs/
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
cluster-generic-cancel-cmd: qdel
jobs: 100
local-cores: 2 # for downloads and the input checks, which run where you start Snakemake
retries: 2 # each retry doubles a job's memory and time
keep-going: true
latency-wait: 30
