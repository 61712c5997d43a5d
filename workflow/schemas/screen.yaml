description: Which coins, times and returns enter the study.
type: object
properties:
  start:
    description: The first day or time to use, in UTC.
    type: [string, "null"]
    pattern: &time ^\d{4}-\d\d-\d\d([T ]\d\d:\d\d)?$
    default: null
  end:
    description: The last day or time to use, which is included.
    type: [string, "null"]
    pattern: *time
    default: null
  resample:
    description: Longer bars to make from the last price in each, such as 5m, 4h, 1d, 1w or 1mo.
    type: [string, "null"]
    pattern: ^([1-9]\d{0,3}[smhd]|1w|1mo)$
    default: null
  min_coverage:
    description: >-
      The share of bars for which a coin must have a return. By default the gappiest coins are left
      out as long as that adds to the complete data, counted as coins times bars.
    type: [number, "null"]
    minimum: 0
    maximum: 1
    default: null
  exclude:
    description: Coins to leave out.
    type: array
    items: {type: string}
    default: []
  keep:
    description: Coins to keep even if they are pegged, leveraged or gappy.
    type: array
    items: {type: string}
    default: []
  drop_faults:
    description: Whether frozen stretches, redenominations, splits and bad ticks become gaps.
    type: boolean
    default: true
