# The runs behind `snakemake paper`. This file is read by the workflow itself; it is not a --configfile.
# Each run is a data set as in any config, with its methods' options, and says what its data stand for.
# Under `reduced` is what `paper.reduced` puts in place of a run's methods and keys: the least that fills every table.
rapamycin100:
  data: subset
  note: The authors' own 100 genes and potentials. Shortlists hold 10 genes, since 100 would be all.
  dataset:
    expression: resource:rapamycin100/expression
    samples: resource:rapamycin100/samples
    organism: yeast
    regulators: all
    prior: resource:rapamycin100/prior
    known: resource:rapamycin100/known
    references: {yeastract: "resource:rapamycin100/reference", knock-outs: "resource:hu2007"}
  methods:
    ibma-prior: {shortlist: 10}
    ibma-shortlist: {shortlist: 10}
    network-a: {shortlist: 10}
    lasso-shortlist: {shortlist: 10}
    lar-shortlist: {shortlist: 10}
    ibma-size: {shortlist: 10, size_prior: &paper-rate 0.00046} # 2.76 / 6000
    ibma-noprior: {shortlist: 10}
    lasso-noprior: {}
    lar-noprior: {}
    prior-only: {}
    bma-adaptive: {}
    bn-adaptive: {}
  reduced:
    references: {yeastract: "resource:rapamycin100/reference"}
    bootstrap: 20
    methods: {ibma-prior: {shortlist: 10}, network-a: {shortlist: 10}}

e-mtab-412:
  data: paper
  note: The full time series, with our filter to 3556 changing genes and our own potentials.
  dataset:
    expression: resource:e-mtab-412/expression
    samples: resource:e-mtab-412/samples
    organism: yeast
    regulators: all
    prior: regulatory-potential
    references: &yeast-references {yeastract: "resource:yeastract2013", knock-outs: "resource:hu2007"}
  methods: &at-full-size # too many genes for bn-adaptive
    ibma-prior: {}
    ibma-shortlist: {}
    network-a: {}
    lasso-shortlist: {}
    lar-shortlist: {}
    ibma-size: {size_prior: *paper-rate}
    ibma-noprior: {}
    lasso-noprior: {}
    lar-noprior: {}
    prior-only: {}
    bma-adaptive: {}
  reduced:
    bootstrap: 20
    methods: {ibma-prior: {shortlist: 10}}

brem:
  data: stand-in
  note: Brem's 112 segregants, with our choice of 332 TFs and 2820 other genes, and our own potentials.
  dataset:
    expression: resource:brem2005/expression
    genotypes: resource:brem2005/genotypes # for lirnet
    regulators: resource:yeast-tfs
    organism: yeast
    prior: regulatory-potential
    references: *yeast-references
  methods:
    <<: *at-full-size
    lirnet: {}
  reduced:
    expression: resource:brem2005/small
    references: {yeastract: "resource:yeastract2013"}
    bootstrap: 20
    methods: {ibma-prior: {shortlist: 10}, lirnet: {modules: 8}}

syntren:
  data: stand-in
  note: 100 genes x 100 samples from SynTReN's yeast network, in place of the paper's 76 x 50.
  dataset:
    expression: resource:syntren/expression
    organism: yeast
    regulators: all
    prior: p-link
    references: {truth: {path: "resource:syntren/reference", complete: true}}
  methods: &samplers
    bn-reservoir: {remove_cycles: false}
    bn-plain: {remove_cycles: false}
    bn-werhli: {remove_cycles: false}
    bn-adaptive: {remove_cycles: false, dynamic: false}
    bma-adaptive: {remove_cycles: false}
    prior-only: {remove_cycles: false}
  reduced:
    bootstrap: 20
    methods:
      bn-reservoir: &brief {remove_cycles: false, chains: 2, steps: 10000}
      bn-plain: *brief
      bma-adaptive: {remove_cycles: false}

cell-cycle:
  data: stand-in
  note: The paper's cdc15 arrays, with Spellman's 103 genes and the nine TFs in place of its 107 genes.
  dataset:
    expression: resource:spellman1998/expression
    samples: resource:spellman1998/samples
    organism: yeast
    regulators: all
    prior: p-link
    references:
      bind: {path: "resource:bind", directed: false}
      chip: {path: "resource:lee2002", negatives: "resource:lee2002/negatives"}
      knock-outs: resource:hu2007
  methods: *samplers
  reduced: &brief-samplers
    bootstrap: 20
    methods: {bn-reservoir: *brief, bn-plain: *brief}

pancreas:
  data: stand-in
  note: Mouse pancreas cells in 25 bins of pseudotime, judged by TRRUST; p_link has GO alone.
  dataset:
    expression: resource:pancreas/expression
    organism: mouse
    regulators: all
    prior: p-link
    references: {trrust: {path: "resource:trrust", complete: true}}
  methods: *samplers
  reduced:
    <<: *brief-samplers
    organism: null # a second p_link would take the same rules again
    prior: resource:trrust
