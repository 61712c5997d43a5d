description: How raw data is fetched when the `data` folder lacks it. A change here reruns nothing.
type: object
properties:
  binance_url:
    description: The base address of Binance's public archive.
    type: string
    default: https://data.binance.vision
  listing_url:
    description: The address that lists the archive's pairs.
    type: string
    default: https://s3-ap-northeast-1.amazonaws.com/data.binance.vision
  coinmetrics_url:
    description: The base address of Coin Metrics' community API.
    type: string
    default: https://community-api.coinmetrics.io/v4
  github_url:
    description: The base address of GitHub's raw files, for the authors' networks.
    type: string
    default: https://raw.githubusercontent.com
  workers:
    description: Requests under way at once.
    type: integer
    minimum: 1
    maximum: 64
    default: 8
  attempts:
    description: Tries of each request, with pauses that double from half a second.
    type: integer
    minimum: 1
    maximum: 20
    default: 6
