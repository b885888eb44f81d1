# Spellman's cdc15 series of the yeast cell cycle, with p_link as the prior (Gao & Wang 2011).
edition: pinned
datasets:
  cell-cycle:
    expression: resource:spellman1998/expression
    samples: resource:spellman1998/samples
    organism: yeast
    regulators: all
    prior: p-link
    references:
      bind: {path: "resource:bind", directed: false}
      chip: {path: "resource:lee2002", negatives: "resource:lee2002/negatives"}
    methods: [bn-adaptive, bn-reservoir, bn-plain, bn-werhli]
methods:
  bn-adaptive: {dynamic: false} # as in the paper, the samples count as independent
