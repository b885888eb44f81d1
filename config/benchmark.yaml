# The tasks behind `snakemake benchmark`. This file is read by the workflow itself; it is not a --configfile.
# Each task is a data set as in any config. With `folds`, it runs once for each value of {fold}. With `target_folds`,
# it runs once, and is judged by those parts of its reference as well as by the whole.
methods:
  genie3: {trees: 100} # its default of 500 would take as long as all the rest

tasks:
  bsubtilis:
    kind: curated
    note: B. subtilis arrays. SubtiWiki's edges to a fifth of the genes, from its edges to the others.
    folds: 5
    dataset:
      expression: resource:bsubtilis/expression
      regulators: resource:bsubtilis/regulators
      prior: resource:bsubtilis/prior-{fold}
      references: {held-out: "resource:bsubtilis/reference-{fold}"}
      methods: &large [bma-adaptive, correlation]
  ecoli:
    kind: curated
    note: E. coli RNA-seq. RegulonDB's signed edges to a fifth of the genes, from its edges to the others.
    folds: 5
    dataset:
      expression: resource:ecoli/expression
      regulators: resource:ecoli/regulators
      prior: resource:ecoli/prior-{fold}
      references: {held-out: "resource:ecoli/reference-{fold}"}
      methods: *large
  yeast-curated:
    kind: curated
    note: Yeast under stress. YEASTRACT's best-supported edges to a fifth of the genes, from those to the others.
    folds: 5
    dataset:
      expression: resource:yeast-curated/expression
      regulators: resource:yeast-curated/regulators
      prior: resource:yeast-curated/prior-{fold}
      references: {held-out: "resource:yeast-curated/reference-{fold}"}
      methods: *large

  yeast-motifs:
    kind: real
    note: Yeast under stress, with motif scores as the prior, judged by YEASTRACT's best-supported edges.
    target_folds: resource:yeast-motifs/reference-{fold}
    dataset:
      expression: resource:yeast-motifs/expression
      regulators: resource:yeast-motifs/regulators
      prior: resource:yeast-motifs/prior
      references: {yeastract: "resource:yeast-motifs/reference"}
      methods: *large
  arabidopsis:
    kind: real
    note: Arabidopsis roots given nitrogen, with promoter motifs as the prior, judged by DAP-seq.
    target_folds: resource:arabidopsis/reference-{fold}
    dataset:
      expression: resource:arabidopsis/expression
      regulators: resource:arabidopsis/regulators
      prior: resource:arabidopsis/prior
      references: {dap-seq: "resource:arabidopsis/reference"}
      methods: &with-prior [bma-adaptive, ibma-prior, correlation]
  dendritic-cells:
    kind: real
    note: Single mouse dendritic cells, with CollecTRI as the prior, judged by ChIP-seq.
    target_folds: resource:dendritic-cells/reference-{fold}
    dataset:
      expression: resource:dendritic-cells/expression
      regulators: resource:dendritic-cells/regulators
      prior: resource:dendritic-cells/prior
      references: {chip: "resource:dendritic-cells/reference"}
      methods: *with-prior
  rapamycin100:
    kind: real
    note: 100 yeast genes after rapamycin, with the potentials of Lo et al. 2012, judged by YEASTRACT.
    dataset:
      expression: resource:rapamycin100/expression
      samples: resource:rapamycin100/samples
      prior: resource:rapamycin100/prior
      known: resource:rapamycin100/known
      references: {yeastract: "resource:rapamycin100/reference"}
      methods: *with-prior
  brem:
    kind: real
    note: Brem's yeast segregants, with regulatory potentials built from public evidence, judged by YEASTRACT.
    dataset:
      expression: resource:brem2005/expression
      organism: yeast
      regulators: resource:yeast-tfs
      prior: regulatory-potential
      known: resource:ypd
      references: {yeastract: "resource:yeastract2013"}
      methods: *with-prior
  bsubtilis-no-prior:
    kind: real
    note: The B. subtilis arrays alone, judged by the whole curated network.
    dataset:
      expression: resource:bsubtilis/expression
      regulators: resource:bsubtilis/regulators
      references: {curated: "resource:bsubtilis/reference"}
      methods: *large
  ecoli-no-prior:
    kind: real
    note: The E. coli RNA-seq alone, judged by the whole curated network.
    dataset:
      expression: resource:ecoli/expression
      regulators: resource:ecoli/regulators
      references: {curated: "resource:ecoli/reference"}
      methods: *large

  dream4-10:
    kind: simulated
    note: DREAM4's time series of 10 genes. Its five networks are the folds.
    folds: 5
    dataset:
      expression: resource:dream4/10-{fold}/expression
      samples: resource:dream4/10-{fold}/samples
      references: {truth: {path: "resource:dream4/10-{fold}/reference", complete: true}}
      methods: &small [bma-adaptive, ibma-size, genie3, correlation]
  dream4-100:
    kind: simulated
    note: DREAM4's time series of 100 genes. Its five networks are the folds.
    folds: 5
    dataset:
      expression: resource:dream4/100-{fold}/expression
      samples: resource:dream4/100-{fold}/samples
      references: {truth: {path: "resource:dream4/100-{fold}/reference", complete: true}}
      methods: *small
  syntren:
    kind: simulated
    note: 100 steady states of 100 genes from SynTReN's yeast network.
    dataset:
      expression: resource:syntren/expression
      references: {truth: {path: "resource:syntren/reference", complete: true}}
      methods: *small

  # `simulation` names one of simulate/nuisances.py, whose tables become the data set's files.
  four-hidden-factors:
    kind: simulated
    note: 1000 genes x 485 transitions, with four hidden factors that move all genes.
    simulation: four-hidden-factors
    dataset: {methods: [bma-adaptive, ibma-size, correlation]}

  # A method that only ranks selects the same number of edges from any data, so these leave out correlation.
  null-batches:
    kind: no-regulation
    note: Two batches, named in the sheet; 100 samples.
    simulation: batches
    dataset: &selecting {methods: [bma-adaptive, ibma-size]}
  null-hidden-factor:
    kind: no-regulation
    note: One hidden factor; 100 samples.
    simulation: hidden-factor
    dataset: *selecting
  null-noisy-sample:
    kind: no-regulation
    note: One sample 8 times as noisy; 30 samples.
    simulation: noisy-sample
    dataset: *selecting
  null-heavy-tails:
    kind: no-regulation
    note: Heavy tails; 30 samples.
    simulation: heavy-tails
    dataset: *selecting
  null-repeated-samples:
    kind: no-regulation
    note: 10 samples, each measured three times.
    simulation: repeated-samples
    dataset: *selecting
  null-unfiltered-counts:
    kind: no-regulation
    note: Unfiltered counts, with many genes seen in 1 to 3 samples; 24 samples.
    simulation: unfiltered-counts
    dataset: {<<: *selecting, scale: counts}
  null-single-cells:
    kind: no-regulation
    note: Sparse single-cell counts of varying depth; 300 cells.
    simulation: single-cells
    dataset: {<<: *selecting, scale: counts}
  null-smooth-curves:
    kind: no-regulation
    note: Each gene its own smooth curve; one series of 12 times.
    simulation: smooth-curves
    dataset: *selecting
