description: The top level of a study file. The first four are also flags of `lagnet run`.
type: object
properties:
  data:
    description: The folder of raw inputs. What is there is used and never changed; what is missing is downloaded.
    type: string
    format: path
    default: data
  prices:
    description: Your prices, a file or a folder.
    type: [string, "null"]
    format: path
    default: null
  returns:
    description: Your log returns, in place of prices.
    type: [string, "null"]
    format: path
    default: null
  capitalisation:
    description: Your capitalisations.
    type: [string, "null"]
    format: path
    default: null
  source:
    description: Where prices come from when neither `prices` nor `returns` is set.
    enum: [files, simulated, binance, published]
    default: files
  seed:
    description: The seed of every random step.
    type: integer
    minimum: 0
    default: 0
  threshold:
    description: A pair is an edge when its |t| is above this.
    type: number
    exclusiveMinimum: 0
    default: 2.57
  leave_out:
    description: Optional stages to skip.
    type: array
    items: {enum: [audit, estimators, residuals, search, svar, trawl]}
    default: []
  engine:
    description: What compiles the paper. `auto` takes LaTeX where it is installed, else Typst.
    enum: [auto, latex, typst]
    default: auto
