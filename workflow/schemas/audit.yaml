description: Calibrated inference, the bootstrap null and stability.
type: object
properties:
  method:
    description: The estimator of the audited edge list. It goes through the bootstrap with robust errors.
    enum: [var, correlation, transfer_entropy, weighted_var, rank_var, causation_entropy, volatility]
    default: weighted_var
  control:
    description: What the audited edge list holds at `level`, the false discovery rate or the chance of any false edge.
    enum: [fdr, fwer]
    default: fdr
  level:
    description: The level of that control, and of the tests against the null.
    type: number
    exclusiveMinimum: 0
    exclusiveMaximum: 1
    default: 0.05
  replicates:
    description: Null markets by wild bootstrap.
    type: integer
    minimum: 1
    maximum: 100000
    default: 199
  batch:
    description: Null markets a job. It changes no result.
    type: integer
    minimum: 1
    default: 100
  shuffles:
    description: Null markets by shuffling within days.
    type: integer
    minimum: 1
    default: 20
  window:
    description: Observations in a rolling window. By default a quarter of the sample, if that is twice the VAR's parameters.
    type: [integer, "null"]
    minimum: 1
    default: null
