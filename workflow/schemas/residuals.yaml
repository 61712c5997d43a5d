description: Returns net of the market. The first two are for the study's own panel, and the next seven for minute bars.
type: object
properties:
  panel_weights:
    description: The market's weights in the panel, which are `equal`, `capitalisation`, `competition` (G-Research's) or a file of symbols and weights.
    type: string
    default: equal
  panel_window:
    description: Steps of the panel behind each beta. By default 720, or a fifth of the panel if that is less.
    type: [integer, "null"]
    minimum: 2
    default: null
  bars:
    description: Minute bars, such as G-Research's train.csv, or `none`. `auto` simulates some in a simulated study, takes six weeks of 2021 of 13 coins in a Binance study that includes them, and takes `prices` if that is G-Research's file.
    type: string
    default: auto
  assets:
    description: The assets of the bars that make up the market. By default all.
    type: array
    uniqueItems: true
    items: {type: string}
    default: []
  pair:
    description: Two assets to study as a market of their own. By default BTC and ETH, or else the two heaviest.
    type: array
    uniqueItems: true
    maxItems: 2
    items: {type: string}
    default: []
  weights:
    description: The market's weights in the bars, as for `panel_weights`. `auto` takes asset_details.csv if it lies beside the bars, the competition's weights for the downloaded bars, and else equal weights.
    type: string
    default: auto
  horizon:
    description: A forward return runs from step t + 1 to step t + horizon.
    type: integer
    minimum: 2
    default: 16
  window:
    description: Steps of the bars behind each beta.
    type: integer
    minimum: 2
    default: 3750
  lags:
    description: Earlier targets, a horizon apart, that the forecasts from bars use.
    type: integer
    minimum: 1
    maximum: 24
    default: 3
  replicates:
    description: Bootstrap draws behind each forecast score's interval.
    type: integer
    minimum: 39
    maximum: 100000
    default: 999
