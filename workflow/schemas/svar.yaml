description: The structural VAR of the leading coins. With no restrictions given, it is Cholesky's model in the coins' order.
type: object
properties:
  coins:
    description: The coins by name, in their assumed causal order. Empty takes the `leading` largest.
    type: array
    uniqueItems: true
    maxItems: 12
    not: {minItems: 1, maxItems: 1}
    items: {type: string}
    default: []
  leading:
    description: How many coins to take by capitalisation. Those of unknown size follow, by their correlation with the mean return.
    type: integer
    minimum: 2
    maximum: 12
    default: 4
  lags:
    description: The VAR's lag order.
    type: integer
    minimum: 1
    maximum: 48
    default: 2
  A:
    description: "Entries of A by row and column, each a number or `free`, as in `{ETH: {BTC: free}}`. The rest are the identity's."
    type: object
    additionalProperties: &row
      type: object
      additionalProperties: {type: [number, string], pattern: "^free$"}
    default: {}
  B:
    description: Entries of B, in the same form. The rest are free on the diagonal and zero off it.
    type: object
    additionalProperties: *row
    default: {}
  long_run:
    description: In place of A and B, let no shock have a lasting effect on the price of an earlier coin (Blanchard and Quah).
    type: boolean
    default: false
  errors:
    description: Standard errors and the test of the restrictions. `classical` is the normal theory of R's `vars`; `auto` takes it only for a long sample with neither heavy tails nor changing volatility.
    enum: [auto, classical, robust]
    default: auto
  iterations:
    description: The most steps of the likelihood's maximisation.
    type: integer
    minimum: 1
    default: 200
  steps:
    description: The horizon of responses and variance decompositions, in bars.
    type: integer
    minimum: 2
    maximum: 200
    default: 6
  draws:
    description: Bootstrap draws behind the 90% bands.
    type: integer
    minimum: 50
    maximum: 20000
    default: 499
  block:
    description: The bootstrap's block length in bars. Null takes n to the power 2/3, and at most n/8, for n observations.
    type: [integer, "null"]
    minimum: 1
    default: null
  market_coins:
    description: The most coins, largest first, whose connectedness is compared with their out-degrees. Each needs five rows.
    type: integer
    minimum: 2
    default: 300
