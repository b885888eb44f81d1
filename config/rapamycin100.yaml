# 100 genes of the yeast rapamycin time series (97 strains x 6 times), with the regulatory potentials of Lo et al. 2012.
datasets:
  rapamycin100:
    expression: resource:rapamycin100/expression
    samples: resource:rapamycin100/samples
    prior: resource:rapamycin100/prior
    known: resource:rapamycin100/known
    references:
      yeastract: resource:rapamycin100/reference
    methods:
      - bma-adaptive
      - ibma-exact
      - ibma-prior
      - ibma-shortlist
      - ibma-size
      - ibma-noprior
      - prior-only
      - correlation
      - random
