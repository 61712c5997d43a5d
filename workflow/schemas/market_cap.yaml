description: Which capitalisations are used. Your own file is the top-level `capitalisation`.
type: object
properties:
  date:
    description: The date to use. By default the last at or before the sample's start, else the earliest.
    type: [string, "null"]
    pattern: &day ^\d{4}-\d\d-\d\d$
    default: null
  download:
    description: Whether to take capitalisations from Coin Metrics. By default only for Binance's prices.
    type: [boolean, "null"]
    default: null
  dates:
    description: The dates to download. By default the sample's first day.
    type: array
    uniqueItems: true
    items: {type: string, pattern: *day}
    default: []
  aliases:
    description: By ticker, Coin Metrics' id for the coin, where that is not the ticker in lower case.
    type: object
    additionalProperties: {type: string}
    default: {}
