# Brem & Kruglyak's 112 yeast segregants, with regulatory potentials built from public evidence.
edition: pinned
datasets:
  brem:
    expression: resource:brem2005/expression # 3152 genes; resource:brem2005/all-genes has them all
    organism: yeast
    regulators: resource:yeast-tfs
    prior: regulatory-potential
    known: resource:ypd
    references:
      yeastract: resource:yeastract2013
      knock-outs: resource:hu2007
    methods: [bma-adaptive, ibma-prior]
