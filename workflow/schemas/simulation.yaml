description: The market of a study whose source is `simulated`.
type: object
properties:
  coins:
    description: How many coins.
    type: integer
    minimum: 2
    maximum: 5000
    default: 261
  hours:
    description: How many hourly prices.
    type: integer
    minimum: 20
    maximum: 1000000
    default: 8760
