description: The estimators. The paper's three always run, with both kinds of errors.
type: object
properties:
  extra_methods:
    description: Further estimators to pass through the statistics, the figures and the false-discovery control.
    type: array
    uniqueItems: true
    items: {enum: [weighted_var, rank_var, causation_entropy, volatility]}
    default: []
  lags:
    description: Lags of each source. Above 1, an edge is a joint Granger test.
    type: integer
    minimum: 1
    maximum: 24
    default: 1
  controls:
    description: A table of control series by time, which enter every equation at the response's time.
    type: [string, "null"]
    format: path
    default: null
