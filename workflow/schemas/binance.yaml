description: The prices of a study whose source is `binance`.
type: object
properties:
  symbols:
    description: The coins, such as BTC. With none, every pair of the quote currency is taken.
    type: array
    items: {type: string}
    default: []
  quote:
    description: The currency that prices are quoted in.
    type: string
    pattern: ^[A-Z0-9]+$
    default: USDT
  interval:
    description: The length of a bar.
    enum: [1s, 1m, 3m, 5m, 15m, 30m, 1h, 2h, 4h, 6h, 8h, 12h, 1d, 3d, 1w, 1mo]
    default: 1h
  start:
    description: The first day, in UTC.
    type: string
    pattern: &day ^\d{4}-\d\d-\d\d$
    default: "2021-01-01"
  end:
    description: The last day, which is included.
    type: string
    pattern: *day
    default: "2021-12-31"
  until:
    description: By symbol, the last bar to use, such as the one before a ticker passed to another coin.
    type: object
    additionalProperties: {type: string, pattern: '^\d{4}-\d\d-\d\d([T ]\d\d:\d\d)?$'}
    default: {}
