description: The comparison of estimators on planted networks.
type: object
properties:
  replicates:
    description: Planted markets of each variant. Each has at most 200 of the study's coins and its last 8,760 observations.
    type: integer
    minimum: 1
    maximum: 1000
    default: 3
