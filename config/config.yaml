# The bundled example, which runs when no config names a data set. config/README.md lists every key.
seed: 0
# genes_per_job: auto # or a number; results are the same
# mirror: /path/or/url # serves public resources in place of the internet
datasets:
  time-course:
    expression: resources/example/expression.tsv # genes x samples; the only required key
    samples: resources/example/samples.tsv # sample, series, time
    # organism: yeast # or mouse, human and others: matches gene aliases, and allows public priors
    regulators: resources/example/regulators.txt # the genes that may regulate; by default the organism's TFs, or all
    prior: resources/example/prior.tsv # regulator, target, probability; or a matrix
    known: resources/example/known.tsv # trusted edges, to learn from; never scored
    references: # networks to judge the results by
      truth: {path: resources/example/reference.tsv, complete: true}
    methods: [bma-adaptive, ibma-prior] # the report describes the first; prior-only is added
  steady-state:
    expression: resources/example/counts.csv # without a sample sheet, the data are steady-state
    scale: counts # log | linear | counts
    regulators: resources/example/regulators.txt
    prior: regulatory-potential # learned here from your own evidence and known edges; or p-link
    known: resources/example/known.tsv
    evidence:
      binding: resources/example/binding.tsv # a matrix in which row regulates column, or an edge list
    references:
      truth: {path: resources/example/reference.tsv, complete: true}
    methods: [bma-adaptive, bn-quick]
methods:
  bn-quick: {use: bn-adaptive, chains: 4} # a method under your own name, with your own options
