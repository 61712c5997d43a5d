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
    description: Coins to keep even if they are pegged, leveraged, gappy or copies of another.
    type: array
    items: {type: string}
    default: []
  keep_copies:
    description: >-
      Whether series that copy another stay, such as wrapped tokens. By default they do only if the
      panel mostly consists of such pairs, as in a study of venues or of spot against futures.
    type: [boolean, "null"]
    default: null
  drop_faults:
    description: Whether frozen stretches, and large moves with evidence against them, become gaps.
    type: boolean
    default: true
  drop_moves:
    description: >-
      By series, the times of moves to remove, such as `{ABC: [2021-03-01]}` for a split. A time is
      that of the data's own bar, before any resampling.
    type: object
    additionalProperties: {type: array, items: {type: string}}
    default: {}
  percent:
    description: >-
      Whether `returns` are in per cent, and so are divided by 100. By default they are fractions,
      and are refused if they look like per cent.
    type: [boolean, "null"]
    default: null
  check_kind:
    description: Whether prices given as returns, and returns given as prices, are refused.
    type: boolean
    default: true
