description: The search for the lags, coins and links that belong in the VAR.
type: object
properties:
  max_lags:
    description: The longest lag that a candidate may use.
    type: integer
    minimum: 1
    maximum: 24
    default: 2
  max_order:
    description: Criteria by lag go up to this order, or to the highest that leaves two rows a parameter.
    type: integer
    minimum: 1
    maximum: 48
    default: 6
  criterion:
    description: What the search minimises.
    enum: [aic, bic, hqc, fpe]
    default: bic
  max_coins:
    description: The most coins searched. Of a wider panel the largest are taken, or the first if their sizes are unknown.
    type: integer
    minimum: 2
    default: 300
  evaluations:
    description: Each search's budget, in candidates fitted for every equation. Scoring all of a candidate's neighbours counts as five.
    type: integer
    minimum: 100
    default: 1000
  starts:
    description: Independent starts. Each is a job that runs all five methods from its own seed.
    type: integer
    minimum: 1
    maximum: 1000
    default: 3
  replicates:
    description: Null markets that are searched in the same way, to count the links that chance gives.
    type: integer
    minimum: 1
    default: 3
  threads:
    description: BLAS threads in each job, which Snakemake takes from its cores. Above 1, the last digits may depend on the core count.
    type: integer
    minimum: 1
    default: 1
