# The ten DREAM4 time-series networks (Marbach et al. 2010): the default method against the baselines.
datasets:
  dream4-10-1:
    expression: resource:dream4/10-1/expression
    samples: resource:dream4/10-1/samples
    references: {truth: {path: "resource:dream4/10-1/reference", complete: true}}
    methods: &methods [bma-adaptive, ibma-size, genie3, correlation]
  dream4-10-2:
    expression: resource:dream4/10-2/expression
    samples: resource:dream4/10-2/samples
    references: {truth: {path: "resource:dream4/10-2/reference", complete: true}}
    methods: *methods
  dream4-10-3:
    expression: resource:dream4/10-3/expression
    samples: resource:dream4/10-3/samples
    references: {truth: {path: "resource:dream4/10-3/reference", complete: true}}
    methods: *methods
  dream4-10-4:
    expression: resource:dream4/10-4/expression
    samples: resource:dream4/10-4/samples
    references: {truth: {path: "resource:dream4/10-4/reference", complete: true}}
    methods: *methods
  dream4-10-5:
    expression: resource:dream4/10-5/expression
    samples: resource:dream4/10-5/samples
    references: {truth: {path: "resource:dream4/10-5/reference", complete: true}}
    methods: *methods
  dream4-100-1:
    expression: resource:dream4/100-1/expression
    samples: resource:dream4/100-1/samples
    references: {truth: {path: "resource:dream4/100-1/reference", complete: true}}
    methods: *methods
  dream4-100-2:
    expression: resource:dream4/100-2/expression
    samples: resource:dream4/100-2/samples
    references: {truth: {path: "resource:dream4/100-2/reference", complete: true}}
    methods: *methods
  dream4-100-3:
    expression: resource:dream4/100-3/expression
    samples: resource:dream4/100-3/samples
    references: {truth: {path: "resource:dream4/100-3/reference", complete: true}}
    methods: *methods
  dream4-100-4:
    expression: resource:dream4/100-4/expression
    samples: resource:dream4/100-4/samples
    references: {truth: {path: "resource:dream4/100-4/reference", complete: true}}
    methods: *methods
  dream4-100-5:
    expression: resource:dream4/100-5/expression
    samples: resource:dream4/100-5/samples
    references: {truth: {path: "resource:dream4/100-5/reference", complete: true}}
    methods: *methods
