description: Counts as trawl processes. Without `counts` or `messages`, the stage counts the coins with extreme returns at each time.
type: object
properties:
  counts:
    description: Your table of counts, one column a series, with or without a column of times.
    type: [string, "null"]
    format: path
    default: null
  series:
    description: The columns of `counts` to fit. If empty, the first four. Figures show the first two.
    type: array
    uniqueItems: true
    items: {type: string}
    default: []
  messages:
    description: A LOBSTER message file, whose submissions and deletions are counted.
    type: [string, "null"]
    format: path
    default: null
  start:
    description: The time of day from which `messages` are counted.
    type: string
    pattern: '^([01]?\d|2[0-3]):[0-5]\d$'
    default: "11:00"
  end:
    description: The time of day up to which `messages` are counted.
    type: string
    pattern: '^(([01]?\d|2[0-3]):[0-5]\d|24:00)$'
    default: "12:00"
  seconds:
    description: The length of a bin of `messages`.
    type: integer
    minimum: 1
    default: 5
  quantile:
    description: A return net of the market is extreme when its size is above this quantile of its coin's.
    type: number
    minimum: 0.5
    exclusiveMaximum: 1
    default: 0.95
  trawl:
    description: The trawl function. `auto` fits all four and takes the lowest BIC.
    enum: [auto, exp, double_exp, sup_ig, long_memory]
    default: auto
  marginal:
    description: The law of each count.
    enum: [negbin, poisson]
    default: negbin
  dependence:
    description: Which factors drive the series.
    enum: [independent, common, common_plus_own]
    default: common_plus_own
  method:
    description: Moments, or the pairwise likelihood.
    enum: [moments, pairwise]
    default: moments
  lags:
    description: The lags that the fit uses, from 1 to this. It is also the longer forecast horizon.
    type: integer
    minimum: 3
    maximum: 500
    default: 10
  draws:
    description: Bootstrap replicates for the intervals.
    type: integer
    minimum: 39
    default: 99
